"""Finds clues in the text around a street and number to whether they are an address."""

import re

from extractors.addresses import evidence, rules
from extractors.addresses.evidence import Clue
from extractors.addresses.locality.phrases import Tail
from extractors.addresses.words import AddressWord, keys_of, words_before, words_between

MAX_LABEL_CHARS = 40
MAX_LABEL_WORDS = 3
MAX_CHARS_TO_CONTACT = 40
_LEADS_TO_TOWN = rules.PREPOSITIONS | rules.CONNECTORS
_PINS = "📍🏠📌"
_PART_END = re.compile(r"\.?(?:$|\n| ?[,|•·–—()/@#;] ?| - )")
_PART_START = re.compile(rf"(?:^|\n|[,|•·–—:({_PINS}-] ?)\Z")
_PHONE_OR_EMAIL = re.compile(
    r"(?:\+|\b0)\d[\d ()./-]{6,}\d|\d{3}\)?[ .-]{1,3}\d{3}[ .-]\d{4}|\w@\w"
)


def context_clues(text: str, start: int, end: int, tail: Tail, has_postcode: bool) -> list[Clue]:
    """Returns the clues in the text before `start` and after `end`."""
    clues = []
    before = text[max(0, start - MAX_LABEL_CHARS) : start]
    labels = keys_of(words_before(text, start, MAX_LABEL_CHARS)[-MAX_LABEL_WORDS:])
    has_label = not rules.LABELS.isdisjoint(labels) or not set(_PINS).isdisjoint(before[-3:])
    if has_label:
        clues.append(evidence.LABEL)
    field = before.rpartition("\n")[2].rstrip()
    if field.endswith(":") and rules.key_of(field[:-1]) in rules.LABELS:
        clues.append(evidence.LABELLED_FIELD)
    if labels and labels[-1] in rules.PREPOSITIONS and before.endswith(" "):
        clues.append(evidence.AFTER_PREPOSITION)
    is_confirmed = has_postcode or has_label or tail.has_unit
    if not is_confirmed and tail.words and _continues_sentence(tail.words[0]):
        clues.append(evidence.RUNS_ON)
    elif tail.has_unit or _PART_END.match(text, end):
        clues.append(evidence.ENDS_PART)
    if _PART_START.search(before[-3:]):
        clues.append(evidence.STARTS_PART)
    if _has_contact_details(text, end):
        clues.append(evidence.CONTACT_DETAILS)
    return clues


def _has_contact_details(text: str, start: int) -> bool:
    """Returns whether a phone number, an e-mail address or a label for one follows `start`."""
    if _PHONE_OR_EMAIL.search(text, start, start + MAX_CHARS_TO_CONTACT):
        return True
    following = list(words_between(text, start, start + MAX_CHARS_TO_CONTACT))
    return not rules.CONTACTS.isdisjoint(keys_of(following[:MAX_LABEL_WORDS]))


def _continues_sentence(word: AddressWord) -> bool:
    return (
        word.joined
        and word.text.isalpha()
        and word.text.islower()
        and word.key not in _LEADS_TO_TOWN
    )
