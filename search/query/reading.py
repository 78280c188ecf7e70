"""A reading: one way to understand the typed words, as a small tree of clauses with a cost."""

from dataclasses import dataclass, replace

from search.query.clauses import Naming, Query
from search.query.concepts import Concept
from search.query.sentence import Sentence
from search.query.spans import Mark, MaxPrice, Question, Span, cost_of
from search.query.when import When

_GUESSES = frozenset(
    {"chain_spelling", "cut_short", "other_language", "model_guess", "half_known_compound"}
)


@dataclass(frozen=True)
class Reading:
    sentence: Sentence
    """This is the typed text without the words that said where, and perhaps respelt."""
    spans: tuple[Span, ...]
    """They cover the sentence."""
    wanted: tuple[Query, ...]
    """A place must meet any one of these,"""
    unwanted: tuple[Query, ...] = ()
    """and none of these."""
    when: When | None = None
    when_typed: str = ""
    max_distance: float | None = None
    """It is in metres."""
    max_price: MaxPrice | None = None
    nearest: bool = False
    question: Question | None = None
    asked_facts: tuple[str, ...] = ()
    """These facts are asked about a named place, and need not hold."""
    is_emergency: bool = False
    set_aside: tuple[str, ...] = ()
    """No data can answer these words."""
    dropped: tuple[str, ...] = ()
    """Nothing met these words too, so the reading does without them."""
    corrected: bool = False
    """This is true if the sentence is spelt otherwise than it was typed."""
    doubts: tuple[str, ...] = ()
    """These name every doubtful step that led here. costs.toml prices them."""

    @property
    def cost(self) -> float:
        return cost_of(self.doubts)

    @property
    def text(self) -> str:
        """Returns the words of what is wanted."""
        return ", ".join(dict.fromkeys(clause.text for clause in self.wanted))

    @property
    def language(self) -> str:
        return self.wanted[0].language

    @property
    def concepts(self) -> list[Concept]:
        """Returns the concepts of all the wanted clauses."""
        concepts: list[Concept] = []
        for clause in self.wanted:
            concepts += clause.concepts
        return concepts

    @property
    def is_name(self) -> bool:
        """Returns whether it asks only for a name."""
        return not self.concepts

    @property
    def is_silent_guess(self) -> bool:
        """Returns whether it strays from the typed words without a notice that says so."""
        return not (self.corrected or self.dropped or _GUESSES.isdisjoint(self.doubts))

    def negated_text(self, unwanted: Query) -> str:
        """Returns the words of an exclusion with the "not" before them: "without peanuts"."""
        end = self.sentence.text.find(unwanted.text)
        for span in reversed(self.spans):
            if span.meaning is Mark.NOT and self.sentence.tokens[span.positions[0]].start < end:
                return f"{self.sentence.excerpt(span.positions)} {unwanted.text}"
        return f"-{unwanted.text}"

    def doubting(self, *doubts: str) -> "Reading":
        return replace(self, doubts=(*self.doubts, *doubts))


def any_place(sentence: Sentence) -> Reading:
    """Returns the reading of an empty sentence, which every place meets."""
    languages = sentence.languages
    return Reading(sentence, (), (Query("", languages, (), Naming.UNLIKELY, languages[0]),))
