"""What a town's own people call it, where the list of towns has its English name."""

import tomllib
from functools import cache
from pathlib import Path

from gazetteer.folding import fold
from gazetteer.lookup import Town

ENDONYMS_FILE = Path(__file__).parent.parent / "data" / "endonyms.toml"


def own_name(town: Town, beside: str) -> str:
    """Returns the name to write `beside` some words. Beside Latin letters it is in Latin too."""
    name = endonyms().get(town.country_code, {}).get(town.name, town.name)
    return town.name if _is_latin(beside) and not _is_latin(name) else name


@cache
def endonyms() -> dict[str, dict[str, str]]:
    return tomllib.loads(ENDONYMS_FILE.read_text(encoding="utf-8"))


def _is_latin(text: str) -> bool:
    return all(character.isascii() for character in fold(text) if character.isalpha())
