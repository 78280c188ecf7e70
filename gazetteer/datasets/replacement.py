"""Decides which data sets a new one replaces, and lists the reasons to doubt that it should."""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from gazetteer.datasets.catalogue import FINGERPRINTS, Dataset
from gazetteer.datasets.formats.base import OVERTURE_ADDRESSES, OVERTURE_PLACES
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box

AREA_MARGIN_DEGREES = 0.01
# Replacing is doubtful if the new data set has a smaller share of the old records than this.
MIN_SHARE = 0.5
# It is surely the same data if it has this share, of a sample that is at least this large.
MIN_SURE_SHARE = 0.85
MIN_SURE_RECORDS = 20

_DATE = re.compile(r"([-_ ](latest|\d{6}|\d{8}|\d{4}-\d\d(-\d\d(\.\d)?)?))+$")
_COPY_NUMBER = re.compile(r"( ?\(\d+\))+$")

ShareOf = Callable[[Sequence[int]], float]
"""Such a function returns the share of the given fingerprints that the new data set has."""


class Replacing(StrEnum):
    """Says whether a load replaces the data sets that look like earlier editions of it."""

    ALWAYS = "always"
    IF_SURE = "if_sure"
    """If there is a doubt, the load raises DoubtfulReplacementError."""
    KEEP_DOUBTED = "keep_doubted"
    """If there is a doubt about a data set, that one is kept beside the new one."""
    NEVER = "never"


class DoubtfulReplacementError(GazetteerError):
    """The load changed nothing, because the operator must decide whether to replace."""


@dataclass(frozen=True, slots=True)
class Replacement:
    old: Dataset
    doubts: tuple[str, ...] = ()
    """Each doubt is a sentence for the operator."""


def fingerprint(text: str) -> int:
    """Returns a checksum of what identifies a record, such as its id or street address."""
    return zlib.crc32(text.casefold().encode(errors="replace"))


def replacements(
    root: Path, new: Dataset, share_of: ShareOf, loaded: Sequence[Dataset], chosen: str, guess: bool
) -> Iterator[Replacement]:
    """Yields the data sets to replace: the one with id `chosen` and, with `guess`, old editions."""
    for old in loaded:
        sample = _sample(old.path(root, FINGERPRINTS))
        share = share_of(sample) if sample else None
        is_same_data = len(sample) >= MIN_SURE_RECORDS and (share or 0) >= MIN_SURE_SHARE
        if old.id == chosen:
            yield Replacement(old, tuple(_losses(new, old, share)))
        elif guess and _is_edition(new, old, share, is_same_data):
            doubts = tuple(_losses(new, old, share))
            if not doubts and new.name != old.name and (share or 0) < MIN_SURE_SHARE:
                doubts = (f"{new.file_name} and {old.file_name} may only be named alike.",)
            yield Replacement(old, doubts)


def _sample(path: Path) -> list[int]:
    """Returns a data set's stored fingerprints. One that an earlier release loaded has none."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return [int(each) for each in json.loads(path.read_bytes())["fingerprints"]]
    return []


def _is_edition(new: Dataset, old: Dataset, share: float | None, is_same_data: bool) -> bool:
    """Tells whether the two are editions of the same data.

    They must have the same region, or the same file name and area, so that the "export.osm" files
    of two towns are both kept.
    """
    if new.kind != old.kind:
        return False
    if _stem(new.name) != _stem(old.name):  # Overture's files have a new name in each release.
        is_overture = new.kind in (OVERTURE_PLACES, OVERTURE_ADDRESSES)
        return is_same_data and is_overture and _overlap(new.area, old.area)
    if new.region and new.region == old.region:
        return True
    # A browser numbers any download whose name is taken.
    is_numbered = new.name != old.name and any(_COPY_NUMBER.search(d.name) for d in (new, old))
    if is_numbered and share is not None and share < MIN_SHARE:
        return False
    return _overlap(new.area, old.area)


def _losses(new: Dataset, old: Dataset, share: float | None) -> Iterator[str]:
    """Yields a sentence for each way in which the new data set is worse than the old one."""
    if new.kind != old.kind:
        yield f"It is another kind of data than {old.name}: {new.kind} in place of {old.kind}."
    elif any(new.counts.get(kind, 0) < MIN_SHARE * n for kind, n in old.counts.items()):
        yield f"It is much smaller than {old.name}: {new.contents} in place of {old.contents}."
        if new.rejections:
            line, reason, _ = new.rejections[0]
            yield f"{new.rejected:,} of its rows cannot be used (line {line}: {reason})."
    elif share is not None and share < MIN_SHARE:
        yield f"It lacks about {1 - share:.0%} of what {old.name} holds."
    if new.edition and new.kind == old.kind and new.edition < old.edition:
        yield f"It is older than {old.name}: {new.edition} in place of {old.edition}."


def _stem(name: str) -> str:
    """Returns a name in lower case, without its date or the copy number that a browser adds."""
    return _DATE.sub("", _COPY_NUMBER.sub("", name)).lower()


def _overlap(one: Box | None, other: Box | None) -> bool:
    """Tells whether the centre of either box lies in the other."""
    if one is None or other is None:
        return one is other
    return one.centre in _with_margin(other) or other.centre in _with_margin(one)


def _with_margin(box: Box) -> Box:
    margin = AREA_MARGIN_DEGREES
    return Box(box.west - margin, box.south - margin, box.east + margin, box.north + margin)
