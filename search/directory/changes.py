"""Describes what an import does to one service, so that it can be shown, stored and reversed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from search.directory.models import DETAILS, Service

State = dict[str, Any]


def state_of(service: Service) -> State:
    state = service.details
    for name in ("imported", "former", "place_id", "is_copy"):
        state[name] = getattr(service, name)
    return state


class Difference(NamedTuple):
    field: str
    old: object
    new: object


@dataclass
class Change:
    line: int
    service_id: str
    before: State | None
    """It is None if the change adds the service. `after` is None if the change removes it."""
    after: State | None
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str((self.after or self.before or {})["name"])

    @property
    def differences(self) -> list[Difference]:
        before = self.before or {}
        after = self.after or {}
        differences = []
        for name in DETAILS:
            old, new = before.get(name, ""), after.get(name, "")
            if old != new:
                differences.append(Difference(name, old, new))
        return differences

    @property
    def outcome(self) -> str:
        if self.after is None:
            return "removed"
        if self.before is None:
            return "added"
        if self.differences:
            return "changed"
        return "unchanged"

    def __str__(self) -> str:
        text = f"Line {self.line}: {self.outcome} {self.name}"
        if self.outcome == "changed":
            parts = [f"{name} “{old}” → “{new}”" for name, old, new in self.differences]
            text += ": " + ", ".join(parts)
        return " ".join(text.split())

    def reversed(self) -> "Change":
        return Change(self.line, self.service_id, self.after, self.before)


def summary_of(changes: Iterable[Change], first: str = "added") -> str:
    """Return the counts of each outcome, as in "2 added, 1 changed, 0 unchanged."."""
    counts = Counter(change.outcome for change in changes)
    parts = [f"{counts[outcome]:,} {outcome}" for outcome in (first, "changed", "unchanged")]
    return ", ".join(parts) + "."
