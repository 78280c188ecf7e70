"""Builds the reader's views of a page: adapted, whole, filtered, or filtered across its site."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import mark_safe

from extractors.html.urls import site_of
from extractors.page import Page
from extractors.reader.adapt import adapt, check_readable
from extractors.reader.card import find_card
from extractors.reader.filtering import (
    MAX_TOLERANCE,
    Filter,
    apply_filter,
    highlighted,
    words_in_text,
)
from extractors.reader.heading import take_heading, title_of
from extractors.reader.simplify import simplify
from extractors.reader.text_groups import number_texts
from gazetteer.current import current_gazetteer
from search.reader.hours import week_in_words
from search.reader.links import STEPS_TO_ANOTHER_SITE, sign
from search.reader.pages import swap_link_fingerprints
from search.reader.site_search import SEARCH_SECONDS, SiteSearch
from search.reader.visit import Visit
from search.runtime.deadline import Deadline

_FINDINGS = "<!-- findings -->"


@dataclass(frozen=True, slots=True)
class PageView:
    """Holds all that a template shows of a page. The parsed page stays in its worker."""

    template: str
    context: dict[str, Any]


def lay_out(visit: Visit, view: str, page: Page) -> PageView:
    """Builds the view that the visit asks for. It runs in a page worker."""
    check_readable(page)
    if site_of(page.url) != site_of(visit.url):  # A redirect changes site as a link does.
        visit = replace(visit, url=page.url, steps=max(0, visit.steps - STEPS_TO_ANOTHER_SITE))
    if visit.wanted and view == "site":
        return _searched_site(visit, page, visit.wanted)
    if visit.wanted:
        return _filtered_page(visit, page, visit.wanted)
    if view == "page":
        return _whole_page(visit, page)
    return _adapted_page(visit, page)


def show(request: HttpRequest, page_view: PageView) -> HttpResponse | StreamingHttpResponse:
    """Renders a view that a page worker built."""
    if "search" in page_view.context:
        return _stream_findings(request, page_view)
    contacts = [
        (contact, week_in_words(contact)) for contact in page_view.context.get("contacts", ())
    ]
    return render(request, page_view.template, page_view.context | {"contacts": contacts})


def _adapted_page(visit: Visit, page: Page) -> PageView:
    card = find_card(page, current_gazetteer(), visit.place)
    adapted = adapt(page, card, swap_link_fingerprints(page))
    context = _context(visit, page) | {
        "heading": take_heading(adapted.body, page),
        "kind": adapted.kind,
        "contacts": card.contacts,
        "menu": [(link.label, visit.link(link.url)) for link in adapted.menu],
        "body": visit.html(highlighted(adapted.body, visit.highlights)),
    }
    return PageView("reader/adapted.html", context)


def _whole_page(visit: Visit, page: Page) -> PageView:
    body = simplify(page)
    number_texts(body)
    context = _context(visit, page)
    context |= {"is_whole": True, "body": visit.html(highlighted(body, visit.highlights))}
    return PageView("reader/whole.html", context)


def _filtered_page(visit: Visit, page: Page, wanted: Filter) -> PageView:
    found = apply_filter(simplify(page), wanted)
    context = _context(visit, page) | _options(visit, wanted)
    context |= {
        "found": {"are_apart": found.are_apart, "absent": found.absent},
        "matches": len(found.matches),
        "body": visit.html(found.body),
    }
    return PageView("reader/filtered.html", context)


def _searched_site(visit: Visit, page: Page, wanted: Filter) -> PageView:
    wanted = replace(wanted, invert=False, keep_structure=False)
    context = _context(visit, page) | _options(visit, wanted, view="site")
    context |= {"findings": mark_safe(_FINDINGS), "across_site": True}
    return PageView("reader/site.html", context | {"search": SiteSearch(page, visit, wanted)})


def _stream_findings(request: HttpRequest, page_view: PageView) -> StreamingHttpResponse:
    visit, search = page_view.context["visit"], page_view.context["search"]
    top, _, bottom = render_to_string(page_view.template, page_view.context, request).partition(
        _FINDINGS
    )
    language = translation.get_language()

    def part(template: str, **values: object) -> str:
        with translation.override(language):
            return render_to_string(f"reader/{template}.html", values)

    def parts() -> Iterator[str]:
        yield top
        count = 0
        for finding in search.findings(Deadline(SEARCH_SECONDS)):
            count += 1
            source = visit.link(finding.url, max(finding.hops - 1, 0))
            yield part("finding", finding=finding, source=source, body=finding.body)
        yield part("searched", search=search, count=count) + bottom

    return StreamingHttpResponse(parts(), headers={"X-Accel-Buffering": "no"})


def _context(visit: Visit, page: Page) -> dict[str, Any]:
    return {
        "visit": visit,
        "signature": sign(visit.url, visit.steps),
        "offered_words": visit.query and words_in_text(visit.query, page.text),
        "whole_url": visit.here(view="page"),
        "original": page.url,
        "site": site_of(page.url),
        "title": title_of(page) or site_of(page.url),
        "page_language": page.language or "",
    }


def _options(visit: Visit, wanted: Filter, **view: str) -> dict[str, object]:
    switches = {
        "invert": int(wanted.invert),
        "tree": int(wanted.keep_tree),
        "structure": int(wanted.keep_structure),
        "highlight": int(wanted.highlight),
    }
    options: dict[str, object] = {"has_options": wanted != Filter(wanted.words, wanted.tolerance)}
    for name, change in (("less_url", -1), ("more_url", 1)):
        tolerance = wanted.tolerance + change
        if 0 <= tolerance <= MAX_TOLERANCE:
            options[name] = visit.here(filter=wanted.words, tolerance=tolerance, **switches, **view)
    return options
