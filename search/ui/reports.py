"""The page on which anyone can report a place."""

from django import forms
from django.contrib import messages
from django.core.cache import cache
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from search.directory.models import POST_REASONS, Report
from search.people.limits import Rate
from search.people.viewers import viewer_of
from search.places.visibility import place_by_id
from search.runtime.ratelimit import client_of
from search.ui.accounts.access import posted, submission_key

REPORTS = Rate("report", 20, 3600)


class ReportForm(forms.ModelForm[Report]):
    reason = forms.ChoiceField(
        label=_("What is wrong?"), choices=Report.Reason.choices, widget=forms.RadioSelect
    )

    class Meta:
        model = Report
        fields = ["reason", "note"]
        labels = {"note": _("What should it say? (optional)")}
        widgets = {"note": forms.Textarea({"rows": 3})}


class PostReportForm(ReportForm):
    """A post cannot close, and nobody but its author can correct it."""

    reason = forms.ChoiceField(
        label=_("What is wrong?"), choices=POST_REASONS.items(), widget=forms.RadioSelect
    )

    class Meta(ReportForm.Meta):
        labels = {"note": _("Say more (optional)")}


@never_cache
def report(request: HttpRequest, place_id: str) -> HttpResponse:
    place = place_by_id(place_id, viewer_of(request))
    if place is None:
        raise Http404
    heading, form_class = _("Report a place"), ReportForm
    if place.is_post:
        heading, form_class = _("Report a post"), PostReportForm
    form = form_class(posted(request), label_suffix="")
    if form.is_valid():
        REPORTS.spend(client_of(request))
        name = "" if place.is_post else place.name
        with transaction.atomic():
            sent = f"report:{submission_key(request)}"
            if not cache.get(sent):
                Report.objects.create(place_id=place.id, name=name, **form.cleaned_data)
                cache.set(sent, True, REPORTS.seconds)
        messages.success(request, _("Thank you. The operator will look at your report."))
        return redirect("ui:place", place.id)
    context = {"form": form, "place": place, "heading": heading}
    return render(request, "directory/report.html", context)
