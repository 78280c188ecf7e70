"""Parses house numbers, with their letters, ranges and flat numbers."""

import re
from dataclasses import dataclass

from extractors.addresses.rules import NUMBER_ENDINGS, CountryRules

# A range covers a few houses. A wider or a descending pair is a house and a flat.
MAX_RANGE = 40
YEARS = range(1900, 2040)

_ENDINGS = "|".join(sorted(NUMBER_ENDINGS))
# Starts with a plain digit, which lets the search skip quickly over the text between numbers.
NUMBER = re.compile(
    rf"""(?P<first>[0-9](?<![0-9$€£+=_%][0-9])(?<![0-9][.,:/-][0-9])(?:(?<!0)[0-9]{{0,4}}|[1-9]))
    (?P<letter>\ ?(?i:{_ENDINGS})\b|[A-Za-z]\b|\ ?½|\ 1/2\b|[-/][A-Ha-h]\b)?
    (?:(?P<joint>\ ?[-–/+&]\ ?|,(?=[1-9][0-9]{{0,2}}\b))
      (?P<second>[0-9]{{1,5}})[A-Za-z]?\b(?![.:,][0-9])
      (?:(?<=-[0-9]|[0-9]{{2}})-[0-9]{{1,2}}(?=,?\ [A-Z][a-z]))?)?  # A block in Japan: 3-5-27
    (?![\w%€$°@]|[.:][0-9]|,[0-9]{{2,3}}\b|\ [%€])""",
    re.VERBOSE,
)
_GRID_NUMBER = re.compile(r"\b[NSEW]\d{3}")
_LETTER_APART = re.compile(r" (?:[A-Z](?![\w.'’/:]|-\d)|[A-Za-h](?=[,.;)\n]| \d| [-–|·•]|$))")
_FLAT_AFTER_STAIRCASE = re.compile(r" ?\d{1,3}\b(?! \d\d\b|\.)")
_STAIRCASE_AND_FLAT = re.compile(r"(?:[-/]\w{1,4}\b)*")


def is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and int(text) in YEARS


@dataclass(frozen=True, slots=True)
class HouseNumber:
    text: str
    start: int
    end: int
    """The end is after any staircase and flat that are attached to the number."""

    @property
    def may_be_year(self) -> bool:
        return is_year(self.text.partition("-")[0])

    @property
    def is_range(self) -> bool:
        ends = re.findall(r"\d+", self.text)
        return len(ends) == 2 and _is_range(*ends)

    def in_country(self, country: CountryRules) -> str:
        """Returns the number without the unit that some countries put first: 101-5811, 3/45."""
        unit, separator, house = self.text.partition(country.unit_separator or "\n")
        if not house[:1].isdigit() or " " in unit:
            return self.text
        if separator == "-" and _is_range(unit, house):
            return self.text
        return house


def _is_range(first: str, second: str) -> bool:
    low = int(re.sub(r"\D", "", first))
    high = int(re.sub(r"\D", "", second))
    return 0 < high - low <= MAX_RANGE


def _normalised(text: str) -> str:
    return re.sub(r" ?([-–/+&]) ?", r"\1", text).replace("–", "-")


def is_decimal(match: re.Match[str]) -> bool:
    """Returns whether the match is a decimal such as "12,50". "12,14" may be two houses."""
    return match["joint"] == "," and int(match["second"]) - int(match["first"]) != 2


def before_street(match: re.Match[str]) -> HouseNumber | None:
    """Returns the house number before a street, or None for "24/7" and codes such as "M25".

    A compass letter may come first: "N7450".
    """
    text, start = match.string, match.start()
    if match[0] == "24/7":
        return None
    if start and text[start - 1].isupper():
        if not _GRID_NUMBER.match(text, start - 1):
            return None
        start -= 1
    return HouseNumber(_normalised(text[start : match.end()]), start, match.end())


def after_street(match: re.Match[str]) -> HouseNumber:
    """Returns the house number after a street.

    Its letter may stand apart ("9 A"), and a staircase and flat may follow ("7/2/15").
    """
    text, start = match.string, match.start()
    if match["second"] and _is_range(match["first"], match["second"]):
        end = match.end()
        if not text.startswith("/", end):
            return HouseNumber(_normalised(match[0]), start, end)
    end = max(match.end("first"), match.end("letter"))
    letter = _LETTER_APART.match(text, end)
    if letter and not match["letter"]:
        flat = _FLAT_AFTER_STAIRCASE.match(text, letter.end())
        if flat and letter[0].isupper():
            return HouseNumber(match["first"], start, flat.end())
        end = letter.end()
    rest = _STAIRCASE_AND_FLAT.match(text, end)
    if rest:
        return HouseNumber(text[start:end], start, rest.end())
    return HouseNumber(text[start:end], start, end)
