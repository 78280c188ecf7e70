"""A loaded data set as a source."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple
from functools import lru_cache

from extractors.html.urls import web_url
from gazetteer.lines import format_lines
from gazetteer.lookup import PointOfInterest
from search.models import Authority, Listing
from search.places.bulk_writes import new_listing
from search.places.identity import digest
from search.query.facts import facts_tagged
from search.query.kinds import kind_rules, kinds_tagged
from search.sources.contract import Source

OPERATOR_TAGS = ("brand", "operator", "network")
OTHER_SEARCHED_TAGS = ("brewery",)
FREE_TEXT_PREFIXES = tuple("name addr: source wiki contact: description note website phone".split())
"""Tags that start with these say nothing about a place's kind or facts."""
_PHONE_SEPARATOR = re.compile(r"[;,|]|(?<=\d{3})(?:\s*/\s*|\s+(?:[^\W\d]+\s+)?)(?=\(?\+)")
"""A slash or a word parts two numbers only before a plus sign, as "0241 / 123456" is one."""
_REMARK = re.compile(r"\([^\d()]*\)")
_E164 = re.compile(r"\+[1-9]\d{7,14}")


class MapData(Source[Iterable[PointOfInterest]]):
    authority = Authority.MAP

    def __init__(self, dataset_id: str, name: str, credit: str, licence: str) -> None:
        self.dataset_id, self.name, self.credit, self.licence = dataset_id, name, credit, licence

    def read(self, item: Iterable[PointOfInterest]) -> Iterator[Listing]:
        return filter(None, map(self._listing, item))

    def _listing(self, point: PointOfInterest) -> Listing | None:
        """Returns None for a point with neither a name nor a kind that people look for."""
        tags = point.tags
        categories, facts = _categories_and_facts(point.categories, tuple(_pairs(tags)))
        if not (point.name or kinds_tagged(categories)):
            return None
        operators = _operators(tags)
        heading = list(operators.values())
        for key in OTHER_SEARCHED_TAGS:
            if tags.get(key):
                heading.append(tags[key])
        return new_listing(
            key=digest("map", point.id),
            dataset=self.dataset_id,
            record_id=point.id,
            name=point.name,
            other_names="\n".join(point.other_names),
            translated_names=dict(point.translated_names) or None,
            outline=astuple(point.outline) if point.outline else None,
            url=_website(tags.get("website", "")),
            phone=_phone(tags.get("phone", ""), point.address.country_code),
            opening_hours=tags.get("opening_hours", ""),
            categories=categories,
            facts=facts | operators,
            lines=format_lines(point.lines),
            heading=" ".join(heading),
            passages=" ".join(tags.get("description", "").split()),
            updated=point.updated,
            closed=point.closed,
            prominence=point.prominence,
            confidence=point.confidence,
            supplier=point.supplier,
            alternate_tags=" ".join(point.alternate_tags),
        ).at(point.point, point.address)


@lru_cache(maxsize=5_000)
def _categories_and_facts(
    kinds: tuple[str, ...], others: tuple[str, ...]
) -> tuple[str, dict[str, str]]:
    main = [tag.replace(" ", "_") for tag in kinds]
    pairs = dict.fromkeys([*main, *others])
    offers = [tag for tag in pairs if tag.startswith(("cuisine=", "sport="))]
    categories = " ".join(dict.fromkeys([*main, *offers, *kind_rules().relevant_tags(pairs)]))
    return categories, facts_tagged(pairs)


def _pairs(tags: Mapping[str, str]) -> Iterator[str]:
    """Yields "key=value" for each value of the tags, without spaces."""
    for key, values in tags.items():
        if key.startswith(FREE_TEXT_PREFIXES):
            continue
        for written in values.lower().split(";"):
            value = "_".join(written.split())
            if value:
                yield f"{key.replace(' ', '_')}={value}"


def _operators(tags: Mapping[str, str]) -> dict[str, str]:
    operators = {}
    for key in OPERATOR_TAGS:
        name = " ".join(tags.get(key, "").split())
        if name:
            operators[key] = name
    return operators


def _website(written: str) -> str:
    """Returns the first address in a website tag, or "" if that is no web address."""
    site = written.partition(";")[0]
    if not site:
        return ""
    if ":" not in site:
        site = f"https://{site}"
    return web_url(site) or ""


def _phone(written: str, country_code: str | None) -> str:
    """Returns the first number in a phone tag as E.164, or "" if it cannot be read."""
    if not written or _E164.fullmatch(written):
        return written
    import phonenumbers

    for part in _PHONE_SEPARATOR.split(_REMARK.sub("", written)):
        with suppress(phonenumbers.NumberParseException):
            number = phonenumbers.parse(part, country_code)
            if phonenumbers.is_possible_number(number):
                return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return ""
