"""The evidence that weights.json weighs. A field that a layout lacks counts neither way."""

from collections.abc import Sequence
from functools import cache, lru_cache

from extractors.terms import words
from search.models import Listing
from search.places.findings import JUDGED_SOURCE, Finding
from search.places.identity.names import LEGAL_FORMS
from search.query.kinds import Kind, kinds_tagged
from search.query.languages import text_languages
from search.query.named_kinds import kinds_named
from search.query.names import literal_name_key
from search.query.reference import brands

USUAL_CONFIDENCE = 0.77
"""Suppliers that state no confidence get this one, so it is where the evidence turns."""
HIGH_CONFIDENCE = 0.95
MAX_PLAIN_NAME_WORDS = 5
OUTDOOR_TAGS = tuple(
    """natural= route= waterway= landuse= man_made= historic= leisure=park leisure=garden
    leisure=nature_reserve leisure=playground leisure=dog_park leisure=pitch leisure=stadium
    tourism=attraction tourism=viewpoint tourism=artwork""".split()
)
"""Tags that begin so are of places that often have no address."""
_LEARNT_FINDINGS = [
    finding.value for finding in (Finding.MOVED, Finding.PILED, Finding.STRAY, Finding.CROWDED)
]

Features = dict[str, float]


def existence_features(record: Listing, listings: Sequence[Listing]) -> Features:
    """Tells whether there is such a place there. `listings` are all those of its place."""
    main_tag = record.categories.partition(" ")[0]
    named = _kinds_in_name(record)
    name_words = words(record.name)
    is_outdoors = main_tag.startswith(OUTDOOR_TAGS)
    features: Features = {
        "prior": 1,
        "second record": len(listings) > 1,
        "no house number": not (record.housenumber or is_outdoors),
        "no street": not (record.street or is_outdoors),
        "outdoors with no house number": is_outdoors and not record.housenumber,
        "chain": "brand" in record.facts or bool(_chain_tags(record.name, record.country_code)),
        "name says its kind": _says(named, main_tag),
        "name says no kind": not named,
        "name has a legal form": not LEGAL_FORMS.isdisjoint(name_words[1:]),
        "long name": len(name_words) > MAX_PLAIN_NAME_WORDS,
        main_kind_feature(record): 1,
    }
    findings = record.findings.split()
    for finding in _LEARNT_FINDINGS:
        features[finding] = finding in findings
    features.update(_stated_features(record.confidence, record.supplier))
    return features


def main_kind_feature(record: Listing) -> str:
    return f"is {record.categories.partition(' ')[0]}"


def kind_features(tag: str, record: Listing, listings: Sequence[Listing]) -> Features:
    """Tells whether the record, which has this tag, is such a place."""
    named = _kinds_in_name(record)
    is_said = _says(named, tag)
    is_main = tag not in record.alternate_tags.split()
    chain_tags = _chain_tags(record.name, record.country_code)
    is_seconded = is_mapped = False
    for other in listings:
        if other is not record and other.categories:
            is_seconded |= tag in other.categories.split()
            is_mapped |= other.source != JUDGED_SOURCE
    is_unsupported = not (is_said or tag in chain_tags)
    features: Features = {
        "prior": 1,
        "alternate": not is_main,
        "alternate of another family": not is_main and not _is_akin(tag, record.categories),
        "name says it": is_said,
        "name ends with it": _says(named[:1], tag),
        "name says another family": bool(named) and not _has_family(tag, named),
        "chain of the kind": tag in chain_tags,
        "chain of another kind": bool(chain_tags) and tag not in chain_tags,
        "second record agrees": is_seconded,
        "the map differs": is_mapped and not is_seconded,
        f"as {tag}": 1,
        f"unsupported as {tag}": is_unsupported,
    }
    features.update(_stated_features(record.confidence, record.supplier))
    return features


@lru_cache(maxsize=2_000)
def _stated_features(confidence: float | None, supplier: str) -> Features:
    """Returns what Overture says of a record, which some layouts leave out."""
    if confidence is None:
        return {}
    lack = max(USUAL_CONFIDENCE - confidence, 0) / USUAL_CONFIDENCE
    excess = max(confidence - USUAL_CONFIDENCE, 0) / (1 - USUAL_CONFIDENCE)
    features: Features = {
        "low confidence": 2 * lack,
        "high confidence": excess,
        "very high confidence": confidence >= HIGH_CONFIDENCE,
    }
    if supplier:
        features[f"from {supplier}"] = 1
        features[f"low confidence from {supplier}"] = 2 * lack
    return features


def _kinds_in_name(record: Listing) -> tuple[Kind, ...]:
    return kinds_named(record.name, text_languages(record.country_code, None))


@lru_cache(maxsize=5_000)
def _says(kinds: tuple[Kind, ...], tag: str) -> bool:
    """Tells whether any of the kinds has this tag."""
    return any(tag in _tags_of(kind) for kind in kinds)


@cache
def _tags_of(kind: Kind) -> frozenset[str]:
    tags: set[str] = set()
    for rule in kind.rules:
        tags.update(rule.required)
    return frozenset(tags)


@lru_cache(maxsize=5_000)
def _has_family(tag: str, kinds: tuple[Kind, ...]) -> bool:
    families = {kind.family for kind in kinds_tagged(tag)}
    return _says(kinds, tag) or any(kind.family in families for kind in kinds)


def _is_akin(tag: str, categories: str) -> bool:
    """Tells whether the tag is of the same family as the record's main kind."""
    return _has_family(tag, kinds_tagged(categories)[:1])


@lru_cache(maxsize=2_000)
def _chain_tags(name: str, country_code: str) -> frozenset[str]:
    tags: set[str] = set()
    for chain in brands(literal_name_key(name), country_code):
        tags.update(chain.tags.split())
    return frozenset(tags)
