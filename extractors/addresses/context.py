"""What the text around a street and number says about whether they are an address."""

import re

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.phrases import Tail
from extractors.addresses.words import AddressWord, words_before, words_between

LABEL_REACH = 40
LABEL_WORDS = 3
CONTACT_REACH = 40
_LEADS_TO_TOWN = rules.PREPOSITIONS | rules.CONNECTORS
_PINS = "📍🏠📌"
_PART_END = re.compile(r"\.?(?:$|\n| ?[,|•·–—()/@#;] ?| - )")
_PART_START = re.compile(rf"(?:^|\n|[,|•·–—:({_PINS}-] ?)\Z")
_PHONE_OR_EMAIL = re.compile(
    r"(?:\+|\b0)\d[\d ()./-]{6,}\d|\d{3}\)?[ .-]{1,3}\d{3}[ .-]\d{4}|\w@\w"
)


def surroundings(text: str, start: int, end: int, tail: Tail, has_postcode: bool) -> list[Clue]:
    clues = []
    head = text[max(0, start - LABEL_REACH) : start]
    labels = [word.key for word in words_before(text, start, LABEL_REACH)[-LABEL_WORDS:]]
    if not rules.LABELS.isdisjoint(labels) or any(pin in head[-3:] for pin in _PINS):
        clues.append(evidence.LABEL)
    if labels and labels[-1] in rules.PREPOSITIONS and head.endswith(" "):
        clues.append(evidence.AFTER_PREPOSITION)
    following = list(words_between(text, end, end + CONTACT_REACH))
    ends_part = tail.has_unit or _PART_END.match(text, end)
    is_announced = evidence.LABEL in clues
    if (
        not (has_postcode or is_announced or tail.has_unit)
        and tail.words
        and _runs_on(tail.words[0])
    ):
        clues.append(evidence.RUNS_ON)
    elif ends_part:
        clues.append(evidence.ENDS_PART)
    if _PART_START.search(head[-3:]):
        clues.append(evidence.STARTS_PART)
    if _PHONE_OR_EMAIL.search(text, end, end + CONTACT_REACH) or any(
        word.key in rules.CONTACTS for word in following[:LABEL_WORDS]
    ):
        clues.append(evidence.CONTACT_DETAILS)
    return clues


def _runs_on(word: AddressWord) -> bool:
    return (
        word.joined
        and word.text.isalpha()
        and word.text.islower()
        and word.key not in _LEADS_TO_TOWN
    )
