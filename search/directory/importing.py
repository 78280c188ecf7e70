"""Carries out a planned import, and undoes the last. Either may be repeated, or cut off."""

from dataclasses import asdict

from django.db import transaction

from gazetteer.lookup import Precision
from search.directory.changes import Change, State
from search.directory.models import DETAILS, Import, Service
from search.directory.planning import Plan

BATCH = 100
"""Each is a transaction, short enough that searches can store their finds in between."""
MOST_WAITING = 5


def propose(plan: Plan, file_name: str) -> Import:
    """Stored, so that what is confirmed later is exactly what was shown."""
    changes = [asdict(change) for change in plan.changes if change.before != change.after]
    forgotten = Import.objects.filter(is_confirmed=False)[MOST_WAITING:]
    Import.objects.filter(pk__in=list(forgotten.values_list("pk", flat=True))).delete()
    return Import.objects.create(file_name=file_name, changes=changes, summary=str(plan))


def carry_out(proposal: Import) -> list[Change]:
    """Gives the changes that were left out, because their services were edited meanwhile."""
    changes = changes_of(proposal)
    with transaction.atomic():
        if any(change.differences for change in changes):
            # Other proposals were planned without these changes, and might add the same services.
            Import.objects.exclude(pk=proposal.pk).delete()
            proposal.is_confirmed = True
            proposal.save()
        else:  # It must not take the place of the import that can be undone.
            Import.objects.filter(pk=proposal.pk).delete()
    return _apply(changes)


def last_import() -> Import | None:
    return Import.objects.filter(is_confirmed=True).first()


def reversal_of(done: Import) -> list[Change]:
    """A service that was edited or deleted since stays so, and its change has a note."""
    stored, changes = Service.objects.in_bulk(), []
    for change in (one.reversed() for one in changes_of(done)):
        service = stored.get(change.service_id)
        if _is_in(service, change.before):
            changes.append(change)
        elif change.differences and not _is_in(service, change.after):
            note = "It was edited or deleted after the import, and stays so."
            changes.append(
                Change(change.line, change.service_id, change.before, change.before, [note])
            )
    return changes


def undo(done: Import) -> list[Change]:
    changes = reversal_of(done)
    _apply([change for change in changes if change.before != change.after])
    Import.objects.all().delete()
    return changes


def changes_of(stored: Import) -> list[Change]:
    return [Change(**one) for one in stored.changes]


def _apply(changes: list[Change]) -> list[Change]:
    passed_over = []
    for start in range(0, len(changes), BATCH):
        batch = changes[start : start + BATCH]
        with transaction.atomic():
            stored = Service.objects.in_bulk([change.service_id for change in batch])
            for change in batch:
                service = stored.get(change.service_id)
                if _is_in(service, change.before):
                    _make(change, service or Service(id=change.service_id))
                elif not _is_in(service, change.after):
                    passed_over.append(change)
    return passed_over


def _make(change: Change, service: Service) -> None:
    if change.after is None:
        service.delete()
    elif change.differences:
        for name, value in change.after.items():
            setattr(service, name, value)
        service.save()
    else:  # Only the row is remembered. The service's date and listing stay as they are.
        Service.objects.filter(id=service.id).update(imported=change.after["imported"])


def _is_in(service: Service | None, state: State | None) -> bool:
    if service is None or state is None:
        return service is None and state is None
    # A rough pin moves by itself when map data comes.
    drifting = () if state["precision"] == Precision.HOUSE else ("lat", "lon", "precision")
    return all(getattr(service, name) == state[name] for name in DETAILS if name not in drifting)
