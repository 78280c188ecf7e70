"""What an import does to one service, in a form that can be shown, stored and reversed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from search.directory.models import DETAILS, Service

State = dict[str, Any]


def state_of(service: Service) -> State:
    return service.details | {"imported": service.imported, "former": service.former}


class Difference(NamedTuple):
    field: str
    old: object
    new: object


@dataclass
class Change:
    line: int
    service_id: str
    before: State | None
    """None while the service does not exist, as for `after`."""
    after: State | None
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str((self.after or self.before or {})["name"])

    @property
    def differences(self) -> list[Difference]:
        before, after = self.before or {}, self.after or {}
        every = (Difference(name, before.get(name, ""), after.get(name, "")) for name in DETAILS)
        return [one for one in every if one.old != one.new]

    @property
    def outcome(self) -> str:
        if self.before is None or self.after is None:
            return "added" if self.after else "removed"
        return "changed" if self.differences else "unchanged"

    def __str__(self) -> str:
        parts = (f"{one.field} “{one.old}” → “{one.new}”" for one in self.differences)
        what = f": {', '.join(parts)}" if self.outcome == "changed" else ""
        return " ".join(f"Line {self.line}: {self.outcome} {self.name}{what}".split())

    def reversed(self) -> "Change":
        return Change(self.line, self.service_id, self.after, self.before)


def summary_of(changes: Iterable[Change], first: str = "added") -> str:
    counts = Counter(change.outcome for change in changes)
    return ", ".join(f"{counts[one]:,} {one}" for one in (first, "changed", "unchanged")) + "."
