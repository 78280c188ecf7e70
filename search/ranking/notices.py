"""What an answer says about its own results."""

from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from search.query.emergencies import emergency_advice, emergency_in
from search.query.reading import Reading


class NoticeKind(StrEnum):
    EMERGENCY = "emergency"
    NO_MAP_DATA = "no_map_data"
    CORRECTED = "corrected"
    SOME_WORDS = "some_words"
    SET_ASIDE = "set_aside"
    UNKNOWN_NUMBER = "unknown_number"
    NO_ITEMS = "no_items"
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


def emergency_notice(reading: Reading) -> Notice | None:
    if not reading.is_emergency:
        return None
    return Notice(NoticeKind.EMERGENCY, emergency_advice(emergency_in(reading.sentence).number))


def reading_notices(reading: Reading) -> list[Notice]:
    """Returns a notice for each way in which the results differ from what was typed."""
    notices = []
    if reading.corrected:
        message = _("Showing results for “%(words)s”.") % {"words": reading.sentence.text}
        notices.append(Notice(NoticeKind.CORRECTED, message))
    if reading.dropped:
        message = _("No place nearby matches everything. These leave out “%(words)s”.")
        words = ", ".join(reading.dropped)
        notices.append(Notice(NoticeKind.SOME_WORDS, message % {"words": words}))
    if reading.set_aside:
        message = _("Nothing is known about “%(words)s”, so these results may not meet it.")
        words = ", ".join(reading.set_aside)
        notices.append(Notice(NoticeKind.SET_ASIDE, message % {"words": words}))
    if "beyond_radius" in reading.doubts:
        message = _("Nothing matches within the radius. These are the nearest beyond it.")
        notices.append(Notice(NoticeKind.BEYOND_RADIUS, message))
    return notices
