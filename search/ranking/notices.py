"""What an answer says about its own results."""

from dataclasses import dataclass
from enum import StrEnum


class NoticeKind(StrEnum):
    NO_MAP_DATA = "no_map_data"
    CORRECTED = "corrected"
    SOME_WORDS = "some_words"
    BEYOND_RADIUS = "beyond_radius"


@dataclass(frozen=True, slots=True)
class Notice:
    """A notice tells the user something about the results, in their language."""

    kind: NoticeKind
    message: str
    advice: str = ""
    """This is a command for the operator. The page leaves it out."""

    def __str__(self) -> str:
        return f"{self.message} {self.advice}".rstrip()
