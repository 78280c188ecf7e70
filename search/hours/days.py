"""The days on which a rule of opening hours holds, such as "Jun-Aug Sa,PH"."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache

from opening_hours import OpeningHours, validate

WEEK = timedelta(days=7)

_WEEKDAY = "(?:Mo|Tu|We|Th|Fr|Sa|Su)"
_OFFSET = r"(?: ?([+-]\d\d?) days?)?"
_HOLIDAY = re.compile(rf"\b(PH|SH){_OFFSET}")
_FIRST_WEEKDAY = re.compile(rf"\b(?:{_WEEKDAY}|PH|SH)\b", re.IGNORECASE)
_HOLIDAY_ON_WEEKDAY = re.compile(rf"\b[PS]H {_WEEKDAY}")
_SINGLE_DATE = re.compile(r"\d|easter")


@dataclass(frozen=True, slots=True)
class Days:
    dates: str = ""
    """This selects years, months, weeks or dates, and weekdays too unless holidays are named."""
    weekdays: str = ""
    holiday_offsets: tuple[int, ...] = ()
    """These count days after a public holiday: 0 for "PH", and -1 for "PH -1 day"."""
    in_school_holidays: bool = False
    needs_both: bool = False
    """In "PH Su" a day must be both, whereas in "PH,Su" it may be either."""

    def include(
        self, day: date, is_holiday: Callable[[date], bool], is_school_holiday: bool
    ) -> bool:
        if self.dates and not _matches(self.dates, day):
            return False
        if not (self.holiday_offsets or self.in_school_holidays):
            return True
        on_holiday = self.in_school_holidays and is_school_holiday
        for offset in self.holiday_offsets:
            on_holiday = on_holiday or is_holiday(day - timedelta(days=offset))
        on_weekday = bool(self.weekdays) and _matches(self.weekdays, day)
        if self.needs_both:
            return on_holiday and on_weekday
        return on_holiday or on_weekday

    def single_out(self, holiday: date) -> bool:
        """Returns whether these days name that public holiday, as "PH" or by its date."""
        if not self.include(holiday, holiday.__eq__, is_school_holiday=False):
            return False
        if 0 in self.holiday_offsets:
            return True
        if not _SINGLE_DATE.search(self.dates) or "[" in self.dates:
            return False
        return not (_matches(self.dates, holiday - WEEK) or _matches(self.dates, holiday + WEEK))


def parse_days(text: str) -> Days:
    """Raises ValueError unless the text selects days in OpenStreetMap's syntax."""
    text = re.sub(" ?, ?", ",", text).strip(" :")
    holidays = _HOLIDAY.findall(text)
    first = _FIRST_WEEKDAY.search(text)
    if not (holidays and first):
        return Days(_checked(text))
    dates, weekdays = text[: first.start()], _HOLIDAY.sub("", text[first.start() :])
    if dates.endswith(","):
        raise ValueError("A list mixes dates and holidays.")
    return Days(
        dates=_checked(dates.strip(" :")),
        weekdays=_checked(re.sub(",+", ",", weekdays).strip(" ,")),
        holiday_offsets=tuple(int(offset or 0) for kind, offset in holidays if kind == "PH"),
        in_school_holidays=any(kind == "SH" for kind, _ in holidays),
        needs_both=bool(_HOLIDAY_ON_WEEKDAY.search(text)),
    )


def _checked(selector: str) -> str:
    if selector and not validate(f"{selector} 00:00-24:00"):
        raise ValueError("The days cannot be read.")
    return selector


@lru_cache(maxsize=8192)
def _matches(selector: str, day: date) -> bool:
    return OpeningHours(f"{selector} 00:00-24:00").is_open(datetime.combine(day, time(12)))
