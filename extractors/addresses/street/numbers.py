"""House numbers, with their letters, ranges and the flats that are written into them."""

import re
from dataclasses import dataclass

from extractors.addresses.rules import NUMBER_ENDINGS, CountryRules

# A range covers a few doors. A wider or a falling pair is a house and a flat.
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
    """After any staircase and flat that are written onto it."""

    @property
    def may_be_year(self) -> bool:
        return is_year(self.text.partition("-")[0])

    @property
    def is_range(self) -> bool:
        ends = re.findall(r"\d+", self.text)
        return len(ends) == 2 and _is_range(*ends)

    def in_country(self, country: CountryRules) -> str:
        """The number without a unit before it, where the country writes one: 101-5811, 3/45."""
        unit, separator, house = self.text.partition(country.unit_separator or "\n")
        if not house[:1].isdigit() or " " in unit:
            return self.text
        return self.text if separator == "-" and _is_range(unit, house) else house


def _is_range(first: str, second: str) -> bool:
    low, high = (int(re.sub(r"\D", "", number)) for number in (first, second))
    return 0 < high - low <= MAX_RANGE


def _tidy(text: str) -> str:
    return re.sub(r" ?([-–/+&]) ?", r"\1", text).replace("–", "-")


def is_decimal(match: re.Match[str]) -> bool:
    """A pair such as "12,50" is a price or a measure, but "12,14" may be two doors."""
    return match["joint"] == "," and int(match["second"]) - int(match["first"]) != 2


def before_street(match: re.Match[str]) -> HouseNumber | None:
    """None for "24/7" and the digits of a code, as in "M25". A compass letter may lead: "N7450"."""
    text, start = match.string, match.start()
    if match[0] == "24/7":
        return None
    if start and text[start - 1].isupper():
        if not _GRID_NUMBER.match(text, start - 1):
            return None
        start -= 1
    return HouseNumber(_tidy(text[start : match.end()]), start, match.end())


def after_street(match: re.Match[str]) -> HouseNumber:
    """Here a letter may stand apart ("9 A"), and a staircase and flat may follow ("7/2/15")."""
    text, start = match.string, match.start()
    if match["second"] and _is_range(match["first"], match["second"]):
        end = match.end()
        if not text.startswith("/", end):
            return HouseNumber(_tidy(match[0]), start, end)
    end = max(match.end("first"), match.end("letter"))
    if not match["letter"] and (letter := _LETTER_APART.match(text, end)):
        flat = _FLAT_AFTER_STAIRCASE.match(text, letter.end())
        if flat and letter[0].isupper():
            return HouseNumber(match["first"], start, flat.end())
        end = letter.end()
    rest = _STAIRCASE_AND_FLAT.match(text, end)
    return HouseNumber(text[start:end], start, rest.end() if rest else end)
