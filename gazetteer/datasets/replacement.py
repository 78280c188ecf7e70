"""Which data sets a new one replaces, and the reasons to doubt that it should."""

import json
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from gazetteer.datasets.catalogue import FINGERPRINTS, Dataset
from gazetteer.datasets.formats.base import OVERTURE_ADDRESSES, OVERTURE_PLACES
from gazetteer.errors import GazetteerError
from gazetteer.geometry import Box

AREA_MARGIN_DEGREES = 0.01
# Shares of the old data set. The new one is no mere edition of it if it has less than the first...
LEAST_SHARE = 0.5
# ...and surely is if it has the second, of enough records to tell by.
SURE_SHARE, SURE_RECORDS = 0.85, 20

_DATE = re.compile(r"([-_ ](latest|\d{6}|\d{8}|\d{4}-\d\d(-\d\d(\.\d)?)?))+$")
_COPY_NUMBER = re.compile(r"( ?\(\d+\))+$")

Holds = Callable[[Sequence[int]], float]
"""What share of some fingerprints the new data set has."""


class Replacing(StrEnum):
    """What a load does about the data sets that it seems to be an edition of."""

    ALWAYS = "always"
    IF_SURE = "if_sure"
    """In doubt, it stops with DoubtfulReplacementError."""
    NEVER = "never"


class DoubtfulReplacementError(GazetteerError):
    """Nothing has changed, and the operator is to decide."""


@dataclass(frozen=True, slots=True)
class Replacement:
    old: Dataset
    doubts: tuple[str, ...] = ()
    """Each a sentence."""


def fingerprint(text: str) -> int:
    """Of what names a record in every edition: its id, or its street and number."""
    return zlib.crc32(text.casefold().encode(errors="replace"))


def replacements(
    root: Path, new: Dataset, holds: Holds, loaded: Sequence[Dataset], chosen: str, guess: bool
) -> Iterator[Replacement]:
    """`chosen` is the id of one to replace in any case. With `guess`, so are its older editions."""
    for old in loaded:
        sample = _sample(old.path(root, FINGERPRINTS))
        share = holds(sample) if sample else None
        is_same_data = len(sample) >= SURE_RECORDS and (share or 0) >= SURE_SHARE
        if old.id == chosen:
            yield Replacement(old, tuple(_losses(new, old, share)))
        elif guess and _is_edition(new, old, share, is_same_data):
            doubts = tuple(_losses(new, old, share))
            if not doubts and new.name != old.name and (share or 0) < SURE_SHARE:
                doubts = (f"{new.file_name} and {old.file_name} may only be named alike.",)
            yield Replacement(old, doubts)


def _sample(path: Path) -> list[int]:
    """Empty for a data set that an earlier release loaded."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return [int(each) for each in json.loads(path.read_bytes())["fingerprints"]]
    return []


def _is_edition(new: Dataset, old: Dataset, share: float | None, is_same_data: bool) -> bool:
    """The same region, or the same file name and area: two towns' "export.osm" are both kept."""
    if new.kind != old.kind:
        return False
    if _stem(new.name) != _stem(old.name):  # Overture's files have a new name in each release.
        is_overture = new.kind in (OVERTURE_PLACES, OVERTURE_ADDRESSES)
        return is_same_data and is_overture and _overlap(new.area, old.area)
    if new.region and new.region == old.region:
        return True
    # A browser numbers any download whose name is taken.
    is_numbered = new.name != old.name and any(_COPY_NUMBER.search(d.name) for d in (new, old))
    if is_numbered and share is not None and share < LEAST_SHARE:
        return False
    return _overlap(new.area, old.area)


def _losses(new: Dataset, old: Dataset, share: float | None) -> Iterator[str]:
    if new.kind != old.kind:
        yield f"It is another kind of data than {old.name}: {new.kind} in place of {old.kind}."
    elif any(new.counts.get(kind, 0) < LEAST_SHARE * n for kind, n in old.counts.items()):
        yield f"It is much smaller than {old.name}: {new.contents} in place of {old.contents}."
        if new.rejections:
            line, reason, _ = new.rejections[0]
            yield f"{new.rejected:,} of its rows cannot be used (line {line}: {reason})."
    elif share is not None and share < LEAST_SHARE:
        yield f"It lacks about {1 - share:.0%} of what {old.name} holds."
    if new.edition and new.kind == old.kind and new.edition < old.edition:
        yield f"It is older than {old.name}: {new.edition} in place of {old.edition}."


def _stem(name: str) -> str:
    return _DATE.sub("", _COPY_NUMBER.sub("", name)).lower()


def _overlap(one: Box | None, other: Box | None) -> bool:
    """Whether the middle of either lies in the other."""
    if one is None or other is None:
        return one is other
    margin = AREA_MARGIN_DEGREES
    return any(
        inner.centre
        in replace(
            box,
            west=box.west - margin,
            south=box.south - margin,
            east=box.east + margin,
            north=box.north + margin,
        )
        for inner, box in ((one, other), (other, one))
    )
