"""Makes each language's file of presets from the iD editor's translations."""

import gzip
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from babel import Locale

from gazetteer.datasets.formats.osmtags import CATEGORY_KEYS, NOT_PLACES, OTHER_CATEGORIES
from search.query.languages import QUERY_LANGUAGES
from search.query.names import literal_name_key
from search.query.reference import FACT_PREFIX, PRESETS, brands, word_rank

GENERATED_LANGUAGES = """ar bg ca cs cy el et fa gl he hi hr hu id is ja kk ko lt lv mk no pl pt ro
    ru sk sl sr th tr uk vi zh""".split()
"""These are understood beside the languages whose own files list every kind."""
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


def write_presets(folder: Path) -> None:
    rules = {}
    for name, preset in json.loads((folder / "presets.json").read_bytes()).items():
        if _is_place(preset):
            rules[name] = "+".join(f"{key}={value}" for key, value in preset["tags"].items())
    for language in (*QUERY_LANGUAGES, *GENERATED_LANGUAGES):
        translations = []
        for code in _TRANSLATIONS.get(language, (language,)):
            whole = json.loads((folder / f"translations/{code}.json").read_bytes())
            translations.append(_entries(whole[code]["presets"], rules, language))
        entries = translations[0]
        if language in GENERATED_LANGUAGES:
            entries = _with_synonyms(
                _cuisines_by_language(folder, language) | _merged(translations)
            )
        packed = json.dumps(entries, ensure_ascii=False, separators=(",", ":"))
        (PRESETS / f"{language}.json.gz").write_bytes(gzip.compress(packed.encode(), mtime=0))


def _is_place(preset: dict[str, Any]) -> bool:
    tags = [f"{key}={value}" for key, value in preset["tags"].items()]
    is_vague = any(tag.endswith(("=*", "=yes")) for tag in tags[:1])
    if not tags or is_vague or "cuisine" in preset["tags"] or not preset.get("searchable", True):
        return False
    main = tags[0]
    is_read = main.partition("=")[0] in CATEGORY_KEYS or main in OTHER_CATEGORIES
    return (is_read or bool(_LANDMARKS.match(main))) and main not in NOT_PLACES


def _entries(texts: Texts, rules: dict[str, str], language: str) -> Entries:
    entries = {}
    for name, rule in rules.items():
        text = texts.get("presets", {}).get(name, {})
        if "name" in text:
            names = f"{text['name']}\n{text.get('aliases', '')}".strip()
            entries[rule] = [names, text.get("terms", ""), ""]
    for cuisine, label in _options(texts, "cuisine").items():
        entries[f"cuisine={cuisine}"] = [label, "", ""]
    if language in GENERATED_LANGUAGES:
        labels = _options(texts, "diet_multi")
        for fact, field in _FIELDS_OF_FACTS.items():
            labels[fact] = texts.get("fields", {}).get(field, {}).get("label", "")
        for fact in (*_DIETS, *_FIELDS_OF_FACTS):
            if labels.get(fact):
                entries[FACT_PREFIX + fact] = [labels[fact], "", ""]
    return entries


def _options(texts: Texts, field: str) -> dict[str, str]:
    labels = {}
    for value, label in texts.get("fields", {}).get(field, {}).get("options", {}).items():
        labels[value] = label["title"] if isinstance(label, dict) else label
    return labels


def _cuisines_by_language(folder: Path, language: str) -> Entries:
    """Names a cuisine like the language of its country, for where nobody has translated it."""
    english = json.loads((folder / "translations/en.json").read_bytes())["en"]["presets"]
    cuisines = _options(english, "cuisine")
    own_names = Locale(language).languages
    entries = {}
    for code, name in Locale("en").languages.items():
        if name.lower() in cuisines and code in own_names:
            entries[f"cuisine={name.lower()}"] = [own_names[code], "", ""]
    return entries


def _merged(translations: list[Entries]) -> Entries:
    """Joins the variants of a language, and parts names such as "Supermercado / Hipermercado"."""
    merged: Entries = {}
    for entries in translations:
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
