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
    """All that a provider is told. The user's own position is no part of it."""

    words: str
    town: str
    country_code: str
    language: str
    region: str | None = None
    centre: Point | None = None
    """The town's."""

    @property
    def query(self) -> str:
        """What a web search engine is asked: the words and the town."""
        text = self.words
        if not set(words(self.town)) <= set(words(self.words)):
            text += f" {self.town}"
            if self.region and self.region.isupper():  # Where addresses name a state, so do pages.
                text += f", {self.region}"
        return " ".join(filter(None, (word.lstrip(_COMMAND_MARKS) for word in text.split())))


@dataclass(frozen=True, slots=True)
class Hit:
    url: str
    title: str
    snippet: str

    @property
    def page(self) -> str:
        """The address without its fragment."""
        return self.url.partition("#")[0]

    @classmethod
    def of(cls, url: object, title: object, snippet: object) -> "Hit":
        """From the fields of a reply, any of which may be missing or of another type."""
        return cls(*(value if isinstance(value, str) else "" for value in (url, title, snippet)))


class Fault(Enum):
    DENIED = auto()
    RATE_LIMITED = auto()
    CAPTCHA = auto()
    BAD_REPLY = auto()
    ENGINES_FAILED = auto()
    UNREACHABLE = auto()
    LATE = auto()
    NO_ANSWER = auto()
    """For this question or with these settings. It says nothing about the next question."""


class ProviderError(Exception):
    """The message is shown to users, and never holds a key or the query."""

    def __init__(self, fault: Fault, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.fault = fault
        self.retry_after = retry_after


class Provider(ABC):
    name: ClassVar[str]
    local: ClassVar[bool] = False
    """Whether its pages are fetched without the network."""
    texts_may_be_stored: ClassVar[bool] = True
    """Whether its terms let Mopsi keep its titles and snippets."""

    @property
    def account(self) -> str:
        """Whom it asks, and as whom. A rest ends when the operator changes this."""
        return ""

    @property
    def works_offline(self) -> bool:
        return self.local

    @property
    def is_empty(self) -> bool:
        """Whether it is known to have nothing, so that asking would be wasted."""
        return False

    @abstractmethod
    def search(self, question: Question, deadline: Deadline) -> list[Hit]:
        """The best pages first. It raises ProviderError rather than call a failure nothing."""

    def search_in_batches(self, question: Question, deadline: Deadline) -> Iterator[list[Hit]]:
        """For a provider whose hits come in parts: each is read while the next is awaited."""
        yield self.search(question, deadline)
