"""Answers /read: checks that a page may and can be read, and says why if not."""

from functools import partial

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from extractors.html.urls import site_of, web_url
from extractors.page import PageError
from extractors.reader.adapt import EmptyPageError
from search.fetching import Failure, FetchError
from search.reader import presentation
from search.reader.forms import ReaderForm
from search.reader.opened_place import opened_place
from search.reader.pages import PAGE_SECONDS, with_page
from search.reader.visit import Visit, permitted_steps
from search.runtime.deadline import Deadline
from search.runtime.ratelimit import RateLimitError, client_of, throttle
from search.runtime.workers import WorkerLostError

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self'; "
        "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "private",
}
# These scale MOPSI_RATE_LIMIT. Reading a page is one request to a site; searching it, up to twenty.
PAGES_PER_SEARCH = 2
SEARCHES_PER_SITE_SEARCH = 3

_TOO_LARGE = gettext_lazy("This page is too large or too deeply nested for the reader.")
_FAILURES: dict[Failure, tuple[int, str | Promise]] = {
    Failure.NOT_HTML: (200, gettext_lazy("This is a PDF or another file, not a web page.")),
    Failure.ROBOTS: (200, gettext_lazy("The site's robots.txt asks Mopsi not to read this page.")),
    Failure.TOO_LARGE: (200, _TOO_LARGE),
    Failure.GONE: (404, gettext_lazy("The site no longer has this page.")),
    Failure.REFUSED_ADDRESS: (403, gettext_lazy("Mopsi does not fetch pages from this address.")),
    Failure.OFFLINE: (503, gettext_lazy("Mopsi is offline, and has no copy of this page.")),
    Failure.TIMEOUT: (504, gettext_lazy("The site did not answer in time.")),
    Failure.OTHER: (502, gettext_lazy("The site could not be reached, or refused the request.")),
}


@require_safe
def read(request: HttpRequest) -> HttpResponseBase:
    response = _answer(request)
    for name, value in HEADERS.items():
        response[name] = value
    return response


def _answer(request: HttpRequest) -> HttpResponseBase:
    form = ReaderForm(request.GET)
    if form.is_valid() and not web_url(form.cleaned_data["url"]):
        form.add_error("url", _("Give an address that starts with http:// or https://."))
    if form.errors:
        name, errors = next(iter(form.errors.items()))
        return _message(request, 400, f"{name}: {errors[0]}")
    url, view = form.cleaned_data["url"], form.cleaned_data["view"]
    steps = permitted_steps(request, url, form.cleaned_data["sig"])
    if steps is None:
        text = _("The reader opens Mopsi's own results. Sign in to read any other page.")
        return _message(request, 403, text, url, offer_sign_in=True)
    place_id = form.cleaned_data["place"]
    place = opened_place(place_id, url)
    visit = Visit(url, steps, form.cleaned_data["q"], form.wanted(), place_id, place)
    try:
        return _show(request, visit, view)
    except RateLimitError as error:
        response = _message(request, 429, _("Too many pages at once. Try again in a minute."), url)
        response["Retry-After"] = str(error.retry_after)
        return response
    except FetchError as error:
        return _message(request, *_FAILURES.get(error.kind, _FAILURES[Failure.OTHER]), url)
    except EmptyPageError:
        return _message(request, 200, _("This page is empty without JavaScript."), url)
    except PageError:
        return _message(request, 200, _TOO_LARGE, url)
    except WorkerLostError:
        return _message(request, 503, _("The reader is busy. Try again in a moment."), url)


def _show(request: HttpRequest, visit: Visit, view: str) -> HttpResponseBase:
    limit, client = settings.MOPSI_RATE_LIMIT, client_of(request)
    throttle("read", client, limit * PAGES_PER_SEARCH)
    if visit.wanted and view == "site":
        throttle("read-site", client, limit and max(1, limit // SEARCHES_PER_SITE_SEARCH))
    page_view = with_page(
        visit.url, Deadline(PAGE_SECONDS), partial(presentation.lay_out, visit, view)
    )
    return presentation.show(request, page_view)


def _message(
    request: HttpRequest,
    status: int,
    text: str | Promise,
    original: str = "",
    offer_sign_in: bool = False,
) -> HttpResponse:
    context = {
        "text": text,
        "original": original,
        "site": site_of(original),
        "offer_sign_in": offer_sign_in,
    }
    return render(request, "reader/message.html", context, status=status)
