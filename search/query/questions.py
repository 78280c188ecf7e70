"""Recognises what is asked about a place: "when does X close", "phone number for X"."""

from collections.abc import Iterator
from functools import cache

from gazetteer.locales import languages
from search.query.scanner import Phrases, Scanner, scanners
from search.query.sentence import Sentence
from search.query.spans import Question, Span

_TOPICS = {
    "questions.hours": Question.HOURS,
    "questions.phone": Question.PHONE,
    "questions.address": Question.ADDRESS,
    "questions.website": Question.WEBSITE,
    "questions.prices": Question.PRICES,
    "questions.other": Question.OTHER,
}
_VERBS = {Question.HOURS: "questions.hours_verbs", Question.PRICES: "questions.prices_verbs"}


def find_questions(sentence: Sentence) -> Iterator[Span]:
    """Yields the words that ask, if others are left to name a place."""
    if not any(_may_ask(Scanner(sentence, one)) for one in sentence.languages):
        return
    seen = set()
    for scanner in scanners(sentence):
        for span in _spans_at(scanner):
            if 0 < len(span.positions) < len(sentence.words) and span not in seen:
                seen.add(span)
                yield span


def asks_whether(sentence: Sentence) -> bool:
    """Tells whether it is a question of yes or no. Its first word often counts as a small one."""
    if sentence.text.endswith("?"):
        return True
    if any(Scanner(sentence, one).sees("questions.whether") for one in sentence.languages):
        return True
    if "-" not in sentence.text:
        return False
    return any(one.take("questions.whether") and "-" in _taken(one) for one in scanners(sentence))


def asks_for_any(sentence: Sentence) -> bool:
    """Tells whether it begins as "is there a Lidl open" does. Any branch will do then."""
    return any(Scanner(sentence, one).take("questions.any") for one in sentence.languages)


def _may_ask(scanner: Scanner) -> bool:
    topics = _topics(scanner.language).beginnings
    return scanner.sees("questions.whether") or not topics.isdisjoint(scanner.texts)


def _taken(scanner: Scanner) -> str:
    """Returns the words as typed. French joins a verb to its subject anywhere: "est-il"."""
    return scanner.sentence.excerpt(scanner.positions())


def _spans_at(scanner: Scanner) -> Iterator[Span]:
    if scanner.start == 0 and scanner.take("questions.whether"):
        yield Span(scanner.positions(), Question.FACT)
    scanner.at = scanner.start
    found = scanner.choose(_topics(scanner.language))
    while found is None and scanner.take("questions.links"):
        found = scanner.choose(_topics(scanner.language))
    if found is None:
        return
    question, is_weak = found
    if is_weak:
        if question is Question.HOURS and asks_whether(scanner.sentence):  # "Is it closed today"
            yield Span(scanner.positions(), question)
        elif scanner.start == 0 or scanner.is_at_end:
            yield Span(scanner.positions(), question, ("ambiguous",))
        return
    asking = tuple(scanner.positions())
    yield Span(asking, question)
    if question in _VERBS and asking:
        verbs = _verbs_after(scanner, _VERBS[question])
        if verbs:
            yield Span(asking + verbs, question)
    if scanner.take("questions.links"):
        yield Span(tuple(scanner.positions()), question)


def _verbs_after(asking: Scanner, key: str) -> tuple[int, ...]:
    """Returns where the rest of the question stands: "close" in "when does X close"."""
    scanner = Scanner(asking.sentence, asking.language, asking.at)
    positions: set[int] = set()
    while not scanner.is_at_end:
        scanner.start = scanner.at
        if scanner.take(key):
            positions.update(scanner.positions())
        else:
            scanner.at += 1
    return tuple(sorted(positions))


@cache
def _topics(language: str) -> Phrases[tuple[Question, bool]]:
    """Returns each phrase's question, and whether the phrase often means something else."""
    topics = []
    for key, question in _TOPICS.items():
        for phrase in languages.phrases(key, language):
            topics.append((phrase, (question, phrase.startswith("|"))))
    return Phrases(topics)
