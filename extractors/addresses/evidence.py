"""The clues for and against a piece of text being an address, and their weights.

A street type and a town make an address; so do a bare name and a postcode that the gazetteer
confirms. The weights were set by hand on the tuning sites of `python -m benchmarks.accuracy`.
"""

from collections.abc import Iterable
from typing import NamedTuple

MIN_ACCEPTED_SCORE = 4.0
# A candidate that scores less is dropped before the rest of the page can confirm it.
MIN_POSSIBLE_SCORE = 2.0


class Clue(NamedTuple):
    weight: float
    reason: str


def total(clues: Iterable[Clue]) -> float:
    return sum([clue.weight for clue in clues])


# The street
COMPOUND_TYPE = Clue(2.5, "the name ends in a street type")
SURE_TYPE = Clue(2.0, "has a street type")
WEAK_TYPE = Clue(0.75, "has a word that may be a street type")
KNOWN_STREET = Clue(1.5, "the gazetteer knows the street")
BARE_NAME = Clue(1.5, "streets there are written without a type")
WHOLE_NAME = Clue(0.25, "the name ends at a separator")
COMPASS_POINT = Clue(0.75, "the name has a compass point or an ordinal")
UNIT = Clue(1.0, "a suite or floor follows")
LOWER_CASE = Clue(-1.5, "the name has no capitals")
LONG_NAME = Clue(-1.0, "the name is long")
TWO_STREETS = Clue(-1.5, "the name may be that of two streets")
COUNTED = Clue(-3.0, "the number may count something, or be a date")
CODE = Clue(-1.5, "the name may be a code, such as ISSN")
UNCONFIRMED_NAME = Clue(-2.0, "has neither a street type nor a postcode")
UNUSUAL_ORDER = Clue(-1.25, "the number is on the unusual side")
SPLIT = Clue(-0.75, "a separator parts the number from the name")
YEAR = Clue(-2.0, "the number may be a year")
UNIT_NUMBER = Clue(-1.0, "the number may be a unit's")
NO_NUMBER = Clue(-1.5, "has no house number")

# The town
POSTCODE = Clue(1.0, "has a postcode")
DISTINCTIVE_POSTCODE = Clue(2.5, "has a postcode of a distinctive shape")
POSTAL_DISTRICT = Clue(2.0, "has the code of a city's district")
KNOWN_POSTCODE = Clue(0.25, "the gazetteer knows the postcode")
POSTCODE_IN_TOWN = Clue(2.0, "the postcode is the town's")
POSTCODE_ELSEWHERE = Clue(-0.75, "the postcode is another town's")
POSTCODE_BESIDE_TOWN = Clue(0.75, "the postcode stands beside the town")
POSTCODE_PREFIX = Clue(1.0, "the postcode has its country's prefix")
KNOWN_TOWN = Clue(2.0, "the gazetteer knows the town")
SMALL_TOWN = Clue(1.0, "the gazetteer knows a small place of that name")
REGION = Clue(1.5, "names a state or province")
TOWN_IN_REGION = Clue(0.5, "the town is in that state or province")
COUNTRY = Clue(1.5, "names the country")
SITE_COUNTRY = Clue(0.125, "the site is of that country")
LOCAL_LANGUAGE = Clue(0.25, "the street is in the country's language")
FOREIGN_LANGUAGE = Clue(-1.0, "the street is not in the country's language")
STRAY_WORDS = Clue(-0.375, "other words stand between street and town")
PLACEHOLDER = Clue(-9.0, "the town is that of an example")
LINE_APART = Clue(-1.0, "a doubtful street and its town are on different lines")
LONG_TOWN = Clue(0.0625, "the town's name has several words")
NAME_GOES_ON = Clue(-2.0, "the street may be part of a longer name")
CUT_NAME = Clue(-0.25, "the town is part of a longer name")

# The surroundings
LABEL = Clue(1.0, "is announced as an address")
LABELLED_FIELD = Clue(1.75, 'follows a label and a colon that begin the line, as in "Address:"')
AFTER_PREPOSITION = Clue(0.5, 'follows a word such as "at"')
STARTS_PART = Clue(0.5, "begins a line or a part of one")
ENDS_PART = Clue(0.5, "ends a line or a part of one")
CONTACT_DETAILS = Clue(1.0, "contact details stand beside it")
RUNS_ON = Clue(-1.0, "a sentence runs on after it")
ADDRESS_ELEMENT = Clue(1.5, "is in an address element or a map link")
AMONG_ADDRESSES = Clue(1.25, "stands in a list of addresses")
KNOWN_HOUSE = Clue(1.0, "the gazetteer knows the house")
MARKUP = Clue(4.0, "the markup gives it")
