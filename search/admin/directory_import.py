"""The admin's pages for importing a spreadsheet: upload, preview, confirm and undo."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from filelock import Timeout

from search.directory.changes import Change, summary_of
from search.directory.importing import (
    apply_import,
    import_lock,
    last_import,
    plan_undo,
    propose,
    undo,
)
from search.directory.models import Import, Service
from search.directory.planning import plan_import
from search.directory.sheets import DirectoryFileError

SERVICE_LIST_ROUTE = "admin:directory_service_changelist"
MAX_ROWS_SHOWN = 500
MAX_SKIPPED_NAMES = 20
MAX_WAIT_SECONDS = 15
_OUTCOME_ORDER = ("changed", "removed", "unchanged", "added")
"""Changes that overwrite data are shown first, and additions last."""


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
    )


def one_at_a_time(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a view wait for a running import, though not for as long as a large one may take."""

    @wraps(view)
    def locked(request: HttpRequest, **ids: int) -> HttpResponse:
        if request.method != "POST":
            return view(request, **ids)
        try:
            with import_lock(MAX_WAIT_SECONDS):
                return view(request, **ids)
        except Timeout:
            messages.warning(request, _("Another import is running. Try again when it has ended."))
            return redirect(SERVICE_LIST_ROUTE)

    return locked


@one_at_a_time
def import_file(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    problems: tuple[str, ...] = ()
    if form.is_valid():
        try:
            return _preview(request, form.cleaned_data["file"])
        except DirectoryFileError as error:
            problems = error.problems
    return _render(request, "import", _("Import a spreadsheet"), form=form, problems=problems)


def _preview(request: HttpRequest, upload: Any) -> HttpResponse:
    plan = plan_import(upload.file)
    proposal = None
    if any(change.differences for change in plan.changes):
        proposal = propose(plan, upload.name)
    return _render(
        request,
        "preview",
        _("What importing %(file)s would do") % {"file": upload.name},
        plan=plan,
        problems=sorted(plan.problems.items())[:MAX_ROWS_SHOWN],
        proposal=proposal,
        **_changes_context(plan.changes),
    )


@one_at_a_time
def confirm_import(request: HttpRequest, proposal_id: int) -> HttpResponse:
    if request.method != "POST":
        return redirect("admin:directory_service_import")
    proposal = Import.objects.filter(pk=proposal_id).first()
    if proposal is None:
        messages.warning(request, _("The directory has changed since. Choose the file again."))
        return redirect("admin:directory_service_import")
    skipped = apply_import(proposal)
    messages.success(request, proposal.summary)
    if skipped:
        message = _("These were edited meanwhile, and were left out: %(names)s.")
        names = ", ".join(change.name for change in skipped[:MAX_SKIPPED_NAMES])
        messages.warning(request, message % {"names": names})
    return redirect(SERVICE_LIST_ROUTE)


@one_at_a_time
def undo_import(request: HttpRequest, import_id: int) -> HttpResponse:
    last = last_import()
    if last is None or last.pk != import_id:
        messages.info(request, _("That import has been undone already, or is no longer the last."))
    elif request.method == "POST":
        messages.success(request, summary_of(undo(last), "removed"))
    else:
        changes = plan_undo(last)
        title = _("Undo the import of %(file)s?") % {"file": last.file_name}
        return _render(
            request,
            "undo",
            title,
            summary=summary_of(changes, "removed"),
            **_changes_context(changes),
        )
    return redirect(SERVICE_LIST_ROUTE)


def _changes_context(changes: list[Change]) -> dict[str, Any]:
    """Return the template's context for the changes that have a difference or a note."""
    notable = [change for change in changes if change.differences or change.notes]
    notable.sort(key=lambda change: (_OUTCOME_ORDER.index(change.outcome), not change.notes))
    return {"changes": notable[:MAX_ROWS_SHOWN], "more": len(notable[MAX_ROWS_SHOWN:])}


def _render(request: HttpRequest, name: str, title: object, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title, "opts": Service._meta}
    return render(request, f"admin/directory/service/{name}.html", context)
