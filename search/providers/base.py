"""The contract between the pipeline and a source of result pages."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from extractors.terms import words
from gazetteer.geometry import Point
from search.runtime.deadline import Deadline

# Engines read these at the start of a word as commands: "!!name" redirects to another site.
_COMMAND_MARKS = "!:<\\"


@dataclass(frozen=True, slots=True)
class Question:
    """This is all that a provider is told. The user's own position is no part of it."""

    words: str
    town: str
    country_code: str
    language: str
    region: str | None = None
    centre: Point | None = None
    """This is the centre of the town."""

    @property
    def query(self) -> str:
        """Returns the text for a web search engine: the words and the town."""
        text = self.words
        if not set(words(self.town)) <= set(words(self.words)):
            text += f" {self.town}"
            if self.region and self.region.isupper():  # Where addresses name a state, so do pages.
                text += f", {self.region}"
        plain_words = [word.lstrip(_COMMAND_MARKS) for word in text.split()]
        return " ".join(filter(None, plain_words))


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str

    @property
    def page(self) -> str:
        """Returns the URL without its fragment."""
        return self.url.partition("#")[0]

    @classmethod
    def of(cls, url: object, title: object, snippet: object) -> "Hit":
        """Makes a hit from a reply's fields, which may be missing or of another type."""
        return cls(_as_text(url), _as_text(title), _as_text(snippet))


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return ""


class Fault(Enum):
    DENIED = auto()
    RATE_LIMITED = auto()
    CAPTCHA = auto()
    BAD_REPLY = auto()
    ENGINES_FAILED = auto()
    UNREACHABLE = auto()
    LATE = auto()
    NO_ANSWER = auto()
    """This question got no answer, which says nothing about the next one."""


class ProviderError(Exception):
    """The message is shown to users, and never holds a key or the query."""

    def __init__(self, fault: Fault, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after


class Provider(ABC):
    name: ClassVar[str]
    local: ClassVar[bool] = False
    """A local provider's pages are fetched without the network."""
    texts_may_be_stored: ClassVar[bool] = True
    """This is false if its terms forbid keeping its titles and snippets."""

    @property
    def account(self) -> str:
        """Identifies the server or key in use. A backoff ends when the operator changes it."""
        return ""

    @property
    def works_offline(self) -> bool:
        return self.local

    @property
    def seconds_until_ready(self) -> int:
        """Returns how long all its engines are left alone, if each has a backoff of its own."""
        return 0

    @property
    def is_empty(self) -> bool:
        """Tells whether it is known to have nothing, so that asking would be wasted."""
        return False

    @abstractmethod
    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        """Returns the hits, best first. A failure raises ProviderError, and is never empty."""

    def search_in_batches(self, question: Question, deadline: Deadline) -> Iterator[list[Hit]]:
        """Yields the hits in parts, so that each part is read while the next is awaited."""
        yield self.search(question, deadline)
