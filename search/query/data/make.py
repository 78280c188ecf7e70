"""Makes the files beside it: `python -m search.query.data.make PRESETS BRANDS`.

PRESETS and BRANDS are the unpacked npm packages `@openstreetmap/id-tagging-schema` and
`name-suggestion-index`. The common words come from the Python package wordfreq. See CREDITS.md.
"""

import gzip
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import marisa_trie
import wordfreq

from gazetteer.datasets.formats.osmtags import CATEGORY_KEYS, NOT_PLACES, OTHER_CATEGORIES
from gazetteer.folding import fold
from search.query.languages import QUERY_LANGUAGES
from search.query.names import literal_name_key
from search.query.reference import BRANDS, COMMON_WORDS, PRESETS, WORDS_PER_BAND

COMMON_WORDS_EACH = 30_000
_LANDMARKS = re.compile(
    r"man_made=(lighthouse|tower|windmill|watermill|pier|observatory)|attraction="
)
_CONTINENTS = {"001", "150", "151", "154", "155", "039", "eu", "019", "021"}


def main(presets: Path, brands: Path) -> None:
    packed = json.dumps(_presets(presets / "dist"), ensure_ascii=False, separators=(",", ":"))
    PRESETS.write_bytes(gzip.compress(packed.encode(), mtime=0))
    marisa_trie.BytesTrie(set(_brands(brands / "dist/json/nsi.json"))).save(str(BRANDS))
    marisa_trie.BytesTrie(_common_words()).save(str(COMMON_WORDS))


def _presets(folder: Path) -> dict[str, Any]:
    """By each kind's tags, its names and its looser terms in each language."""
    presets = _read(folder / "presets.json")
    rules = {
        name: "+".join(f"{key}={value}" for key, value in preset["tags"].items())
        for name, preset in presets.items()
        if _is_place(preset)
    }
    words: dict[str, dict[str, list[str]]] = {}
    for language in QUERY_LANGUAGES:
        texts = _read(folder / f"translations/{language}.json")[language]["presets"]
        words[language] = {
            rule: [f"{text['name']}\n{text.get('aliases', '')}".strip(), text.get("terms", "")]
            for name, rule in rules.items()
            if "name" in (text := texts["presets"].get(name, {}))
        }
        for cuisine, label in texts["fields"]["cuisine"].get("options", {}).items():
            title = label["title"] if isinstance(label, dict) else label
            words[language][f"cuisine={cuisine}"] = [title, ""]
    return words


def _is_place(preset: dict[str, Any]) -> bool:
    tags = [f"{key}={value}" for key, value in preset["tags"].items()]
    is_vague = any(tag.endswith(("=*", "=yes")) for tag in tags[:1])
    if not tags or is_vague or "cuisine" in preset["tags"] or not preset.get("searchable", True):
        return False
    main = tags[0]
    is_read = main.partition("=")[0] in CATEGORY_KEYS or main in OTHER_CATEGORIES
    return (is_read or bool(_LANDMARKS.match(main))) and main not in NOT_PLACES


def _brands(path: Path) -> Iterator[tuple[str, bytes]]:
    """Each spelling leads to its countries (none for a chain that is in many), name and tags."""
    for group, listed in _read(path)["nsi"].items():
        for brand in listed["items"] if group.startswith("brands/") else ():
            tags = brand["tags"]
            areas = [area for area in brand["locationSet"]["include"] if isinstance(area, str)]
            countries = (
                {area[:2].upper() for area in areas} if _CONTINENTS.isdisjoint(areas) else {}
            )
            name = tags.get("name") or tags.get("brand")
            kinds = [
                f"{k}={tags[k].partition(';')[0]}" for k in (*CATEGORY_KEYS, "cuisine") if k in tags
            ]
            if not (name and kinds and areas):
                continue
            entry = "\t".join([" ".join(sorted(countries)), name, " ".join(kinds)]).encode()
            others = [tags.get(key, "") for key in ("brand", "alt_name", "short_name", "brand:en")]
            for spelling in (name, *others, *brand.get("matchNames", ())):
                if (key := literal_name_key(spelling)) and key.isascii():
                    yield key, entry


def _common_words() -> Iterator[tuple[str, bytes]]:
    for language in QUERY_LANGUAGES:
        ranks: dict[str, int] = {}
        for rank, word in enumerate(wordfreq.top_n_list(language, COMMON_WORDS_EACH)):
            if word.isalpha():
                ranks.setdefault(fold(word), rank)
        for word, rank in ranks.items():
            yield f"{language} {word}", bytes([rank // WORDS_PER_BAND])


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
