"""Importing a spreadsheet in the admin: choose it, see what it would do, confirm, and undo."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from search.directory.changes import Change, summary_of
from search.directory.importing import carry_out, last_import, propose, reversal_of, undo
from search.directory.models import Import, Service
from search.directory.planning import plan_import
from search.directory.sheets import DirectoryFileError

SERVICES = "admin:directory_service_changelist"
MOST_SHOWN = 500
_ORDER = ("changed", "removed", "unchanged", "added")
"""What overwrites is shown first, and the plain additions last."""


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Spreadsheet"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
    )


def import_file(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    problems: tuple[str, ...] = ()
    if form.is_valid():
        try:
            return _preview(request, form.cleaned_data["file"])
        except DirectoryFileError as error:
            problems = error.problems
    return _page(request, "import", _("Import a spreadsheet"), form=form, problems=problems)


def _preview(request: HttpRequest, upload: Any) -> HttpResponse:
    plan = plan_import(upload.file)
    has_effect = any(change.differences for change in plan.changes)
    return _page(
        request,
        "preview",
        _("What importing %(file)s would do") % {"file": upload.name},
        plan=plan,
        problems=sorted(plan.problems.items())[:MOST_SHOWN],
        proposal=propose(plan, upload.name) if has_effect else None,
        **_listed(plan.changes),
    )


def confirm_import(request: HttpRequest, proposal_id: int) -> HttpResponse:
    if request.method != "POST":
        return redirect("admin:directory_service_import")
    if (proposal := Import.objects.filter(pk=proposal_id).first()) is None:
        messages.warning(request, _("The directory has changed since. Choose the file again."))
        return redirect("admin:directory_service_import")
    passed_over = carry_out(proposal)
    messages.success(request, proposal.summary)
    if passed_over:
        message = _("These were edited meanwhile, and were left out: %(names)s.")
        messages.warning(request, message % {"names": ", ".join(c.name for c in passed_over[:20])})
    return redirect(SERVICES)


def undo_import(request: HttpRequest, import_id: int) -> HttpResponse:
    done = last_import()
    if done is None or done.pk != import_id:
        messages.info(request, _("That import has been undone already, or is no longer the last."))
    elif request.method == "POST":
        messages.success(request, summary_of(undo(done), "removed"))
    else:
        changes = reversal_of(done)
        title = _("Undo the import of %(file)s?") % {"file": done.file_name}
        return _page(
            request, "undo", title, summary=summary_of(changes, "removed"), **_listed(changes)
        )
    return redirect(SERVICES)


def _listed(changes: list[Change]) -> dict[str, Any]:
    telling = [change for change in changes if change.differences or change.notes]
    telling.sort(key=lambda change: (_ORDER.index(change.outcome), not change.notes))
    return {"changes": telling[:MOST_SHOWN], "more": len(telling[MOST_SHOWN:])}


def _page(request: HttpRequest, name: str, title: object, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title, "opts": Service._meta}
    return render(request, f"admin/directory/service/{name}.html", context)
