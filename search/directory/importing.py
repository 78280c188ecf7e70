"""Applies a planned import, and undoes the last one. Both are safe to repeat or interrupt."""

from collections.abc import Callable, Hashable
from dataclasses import asdict, replace

from django.conf import settings
from django.db import transaction
from filelock import FileLock

from gazetteer.lookup import Precision
from search.directory.changes import Change, State
from search.directory.matching import exact_key
from search.directory.models import DETAILS, Import, Service
from search.directory.planning import Plan
from search.directory.services import save_service

BATCH_SIZE = 100
"""Each batch is one transaction, short enough that searches can store places in between."""
MAX_UNCONFIRMED_IMPORTS = 5


def import_lock(timeout: float = -1) -> FileLock:
    """Return the lock to hold while planning, applying or undoing an import.

    A plan that was made during another import would add that one's services again.
    """
    return FileLock(settings.MOPSI_HOME / "directory.lock", timeout=timeout)


def propose(plan: Plan, file_name: str) -> Import:
    """Store the plan, so that what is confirmed later is exactly what was shown."""
    changes = [asdict(change) for change in _with_effect(plan.changes)]
    oldest = Import.objects.filter(is_confirmed=False)[MAX_UNCONFIRMED_IMPORTS:]
    Import.objects.filter(pk__in=list(oldest.values_list("pk", flat=True))).delete()
    return Import.objects.create(file_name=file_name, changes=changes, summary=str(plan))


def apply_import(proposal: Import) -> list[Change]:
    """Apply an import.

    Return the changes that were skipped, because their services were edited or added by hand
    after the plan was made.
    """
    changes = changes_of(proposal)
    with transaction.atomic():
        if any(change.differences for change in changes):
            # Other proposals were planned without these changes, and might add the same services.
            Import.objects.exclude(pk=proposal.pk).delete()
            proposal.is_confirmed = True
            proposal.save()
        else:  # An import that changes nothing must not replace the one that can be undone.
            Import.objects.filter(pk=proposal.pk).delete()
    return _apply(changes, save_service)


def last_import() -> Import | None:
    return Import.objects.filter(is_confirmed=True).first()


def plan_undo(last: Import) -> list[Change]:
    """Return the changes that would undo an import.

    A service that was edited or deleted after the import is left alone, and gets a note.
    """
    stored = Service.objects.in_bulk()
    changes = []
    for original in changes_of(last):
        change = original.reversed()
        service = stored.get(change.service_id)
        if _has_state(service, change.before):
            changes.append(change)
        elif change.differences and not _has_state(service, change.after):
            note = "It was edited or deleted after the import, and stays so."
            changes.append(replace(change, after=change.before, notes=[note]))
    return changes


def undo(last: Import) -> list[Change]:
    """Undo the last import, and return the changes, including those that only carry a note."""
    changes = plan_undo(last)
    _apply(_with_effect(changes), Service.save)
    Import.objects.all().delete()
    return changes


def changes_of(stored: Import) -> list[Change]:
    return [Change(**fields) for fields in stored.changes]


def _with_effect(changes: list[Change]) -> list[Change]:
    return [change for change in changes if change.before != change.after]


def _apply(changes: list[Change], save: Callable[[Service], None]) -> list[Change]:
    """Apply the changes in batches, and return those that had to be skipped."""
    skipped = []
    seen_ids = {change.service_id for change in changes}
    taken: set[Hashable] = set()
    for start in range(0, len(changes), BATCH_SIZE):
        batch = changes[start : start + BATCH_SIZE]
        with transaction.atomic():
            stored = Service.objects.in_bulk([change.service_id for change in batch])
            # A service may have been added by hand since the plan was made.
            unseen_ids = set(Service.objects.values_list("id", flat=True)) - seen_ids
            taken.update(map(exact_key, Service.objects.in_bulk(unseen_ids).values()))
            seen_ids |= unseen_ids
            for change in batch:
                service = stored.get(change.service_id)
                if service is None and _adds_one_of(change, taken):
                    skipped.append(change)
                elif _has_state(service, change.before):
                    _apply_change(change, service or Service(id=change.service_id), save)
                elif not _has_state(service, change.after):
                    skipped.append(change)
    return skipped


def _adds_one_of(change: Change, keys: set[Hashable]) -> bool:
    return change.after is not None and exact_key(Service(**change.after)) in keys


def _apply_change(change: Change, service: Service, save: Callable[[Service], None]) -> None:
    if change.after is None:
        service.delete()
    elif change.differences:
        for name, value in change.after.items():
            setattr(service, name, value)
        save(service)
    else:  # Store only the row's cells, so that the service's date and listing do not change.
        Service.objects.filter(id=service.id).update(imported=change.after["imported"])


def _has_state(service: Service | None, state: State | None) -> bool:
    """Return whether the service has these details. None stands for a missing service."""
    if service is None or state is None:
        return service is None and state is None
    compared = set(DETAILS)
    if state["precision"] != Precision.HOUSE:
        # An approximate pin moves by itself when map data is loaded, which is not an edit.
        compared -= {"lat", "lon", "precision"}
    return all(getattr(service, name) == state[name] for name in compared)
