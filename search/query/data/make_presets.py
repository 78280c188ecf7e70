"""Makes each language's file of presets from the iD editor's translations."""

import gzip
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from babel import Locale

from extractors.scripts import is_unspaced
from gazetteer.datasets.formats.osmtags import CATEGORY_KEYS, NOT_PLACES, OTHER_CATEGORIES
from search.query.kinds import Kind, all_kinds, typical_kind
from search.query.languages import QUERY_LANGUAGES
from search.query.names import literal_name_key
from search.query.reference import FACT_PREFIX, PRESETS, brands, word_rank

GENERATED_LANGUAGES = """ar bg ca cs cy el et fa gl he hi hr hu id is ja kk ko lt lv mk no pl pt ro
    ru sk sl sr th tr uk vi zh""".split()
"""These are understood beside the languages whose own files list every kind."""
MIN_CUISINES_SHARING_WORD = 15
_TRANSLATIONS = {"pt": ("pt", "pt-BR"), "zh": ("zh-CN", "zh-TW", "zh-HK")}
_FIELDS_OF_FACTS = {
    "terrace": "outdoor_seating", "wifi": "internet_access", "wheelchair": "wheelchair",
    "takeaway": "takeaway", "delivery": "delivery", "drive_through": "drive_through",
    "changing_table": "changing_table", "air_conditioning": "air_conditioning",
    "self_service": "self_service", "organic": "organic",
}  # fmt: skip
_DIETS = ("vegan", "vegetarian", "gluten_free", "lactose_free", "halal", "kosher")
_LANDMARKS = re.compile(
    r"man_made=(lighthouse|tower|windmill|watermill|pier|observatory)|attraction="
)
_REMARK = re.compile(r"\s*[(（][^)）]*[)）]")
_ALTERNATIVES = re.compile(r"\s*(?:\n|/|／|・|、|，|،|,| - )\s*")

Texts = dict[str, Any]
Entries = dict[str, list[str]]
"""Gives each rule its names on lines, then its related terms and its synonyms, parted by commas."""


def write_presets(folder: Path, annotations: Path) -> None:
    presets = _read(folder / "presets.json")
    rules = {}
    for name, preset in presets.items():
        if _is_place(preset):
            rules[name] = "+".join(f"{key}={value}" for key, value in preset["tags"].items())
    for language in QUERY_LANGUAGES:
        _write(language, _entries(_texts(folder, language), rules))

    rules |= _rules_by_added_tags(presets)
    for language in GENERATED_LANGUAGES:
        sources = [_named_by_emoji(annotations, language)]
        for code in _TRANSLATIONS.get(language, (language,)):
            texts = _texts(folder, code)
            sources += [_with_bare_cuisines(_entries(texts, rules)), _facts(texts)]
        sources.append(_cuisines_by_language(_texts(folder, "en"), language))
        _write(language, _with_synonyms(_merged(sources)))


def _write(language: str, entries: Entries) -> None:
    packed = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
    (PRESETS / f"{language}.json.gz").write_bytes(gzip.compress(packed.encode(), mtime=0))


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _texts(folder: Path, code: str) -> Texts:
    return dict(_read(folder / f"translations/{code}.json")[code]["presets"])


def _rules_by_added_tags(presets: dict[str, Any]) -> dict[str, str]:
    """Gives a preset the everyday kind of a tag that it only adds: a bus platform is a bus stop."""
    typical = [one.own_rules[0] for one in _everyday_kinds()]
    typical.sort(key=lambda rule: -len(rule.required))
    rules = {}
    for name, preset in presets.items():
        own = {f"{key}={value}" for key, value in preset["tags"].items()}
        added = {f"{key}={value}" for key, value in preset.get("addTags", {}).items()}
        met = [rule for rule in typical if added.issuperset(rule.required)]
        if met and not any(own.issuperset(rule.required) for rule in met):
            rules[name] = met[0].text
    return rules


def _everyday_kinds() -> list[Kind]:
    """Returns the listed kinds that their first rule stands for."""
    found = []
    for one in all_kinds().values():
        if one.own_rules and not one.is_preset and typical_kind(one.own_rules[0].text) is one:
            found.append(one)
    return found


def _is_place(preset: dict[str, Any]) -> bool:
    tags = [f"{key}={value}" for key, value in preset["tags"].items()]
    is_vague = any(tag.endswith(("=*", "=yes")) for tag in tags[:1])
    if not tags or is_vague or "cuisine" in preset["tags"] or not preset.get("searchable", True):
        return False
    main = tags[0]
    is_read = main.partition("=")[0] in CATEGORY_KEYS or main in OTHER_CATEGORIES
    return (is_read or bool(_LANDMARKS.match(main))) and main not in NOT_PLACES


def _entries(texts: Texts, rules: dict[str, str]) -> Entries:
    entries = {}
    for name, rule in rules.items():
        text = texts.get("presets", {}).get(name, {})
        if "name" in text:
            names = f"{text['name']}\n{text.get('aliases', '')}".strip()
            entries[rule] = [names, text.get("terms", ""), ""]
    for cuisine, label in _options(texts, "cuisine").items():
        entries[f"cuisine={cuisine}"] = [label, "", ""]
    return entries


def _facts(texts: Texts) -> Entries:
    labels = _options(texts, "diet_multi")
    for fact, field in _FIELDS_OF_FACTS.items():
        labels[fact] = texts.get("fields", {}).get(field, {}).get("label", "")
    entries = {}
    for fact in (*_DIETS, *_FIELDS_OF_FACTS):
        if labels.get(fact):
            entries[FACT_PREFIX + fact] = [labels[fact], "", ""]
    return entries


def _with_bare_cuisines(entries: Entries) -> Entries:
    """Adds "Японская" to "Японская кухня": people leave out a word that many names share."""
    names = {rule: entry[0] for rule, entry in entries.items() if rule.startswith("cuisine=")}
    counts: Counter[str] = Counter()
    for name in names.values():
        counts.update(_affixes(name))
    for rule, name in names.items():
        for affix in sorted(_affixes(name), key=len, reverse=True):
            bare = name.replace(affix, "").strip()
            if counts[affix] >= MIN_CUISINES_SHARING_WORD and len(bare) > 1:
                entries[rule][0] += f"\n{bare}"
                break
    return entries


def _affixes(name: str) -> set[str]:
    parts = name.split()
    if len(parts) > 1 or not is_unspaced(name):
        return {parts[0], parts[-1]}
    found = set()
    for length in range(1, len(name)):
        found |= {name[:length], name[-length:]}
    return found


def _named_by_emoji(annotations: Path, language: str) -> Entries:
    """Takes a kind's name from an emoji that is called so in English. iD has "Hospital Grounds"."""
    english = _read(annotations / "en/annotations.json")["annotations"]["annotations"]
    own = _read(annotations / f"{language}/annotations.json")["annotations"]["annotations"]
    rules_by_label = {one.label("en").lower(): one.own_rules[0].text for one in _everyday_kinds()}
    entries = {}
    for symbol, texts in english.items():
        rule = rules_by_label.get(texts["tts"][0].lower())
        if rule and "tts" in own.get(symbol, {}):
            entries[rule] = [own[symbol]["tts"][0], "", ""]
    return entries


def _options(texts: Texts, field: str) -> dict[str, str]:
    labels = {}
    for value, label in texts.get("fields", {}).get(field, {}).get("options", {}).items():
        labels[value] = label["title"] if isinstance(label, dict) else label
    return labels


def _cuisines_by_language(english: Texts, language: str) -> Entries:
    """Names a cuisine like the language of its country, for where nobody has translated it."""
    cuisines = _options(english, "cuisine")
    own_names = Locale(language).languages
    entries = {}
    for code, name in Locale("en").languages.items():
        if name.lower() in cuisines and code in own_names:
            entries[f"cuisine={name.lower()}"] = [own_names[code], "", ""]
    return entries


def _merged(sources: list[Entries]) -> Entries:
    """Joins the sources of a language, and parts names such as "Supermercado / Hipermercado"."""
    merged: Entries = {}
    for entries in sources:
        for rule, (names, terms, _) in entries.items():
            old_names, old_terms, _ = merged.get(rule, ("", "", ""))
            all_names = _alternatives(f"{old_names}\n{_REMARK.sub('', names)}")
            merged[rule] = [
                "\n".join(all_names),
                ",".join(_alternatives(f"{old_terms},{terms}")),
                "",
            ]
    return merged


def _with_synonyms(entries: Entries) -> Entries:
    """Takes a term that only one preset has for a synonym. Terms in English are left to English."""
    uses: Counter[str] = Counter()
    for rule, (names, terms, _) in entries.items():
        if "+" not in rule:
            uses.update(set(map(literal_name_key, _alternatives(f"{names},{terms}"))))
    parted = {}
    for rule, (names, terms, _) in entries.items():
        related, synonyms = [], []
        for term in _alternatives(terms):
            key = literal_name_key(term)
            if "+" in rule or brands(key, None) or word_rank(key, ["en"]) is not None:
                continue
            if uses[key] == 1:
                synonyms.append(term)
            else:
                related.append(term)
        parted[rule] = [names, ",".join(related), ",".join(synonyms)]
    return parted


def _alternatives(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, _ALTERNATIVES.split(text))))
