"""The reader's views of a page: adapted, whole, filtered, or filtered with the rest of its site."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString, mark_safe

from extractors.html.urls import site_of
from extractors.page import Page
from extractors.reader.adapt import adapt
from extractors.reader.card import find_card
from extractors.reader.filtering import MAX_TOLERANCE, Filter, apply_filter, highlighted
from extractors.reader.heading import take_heading, title_of
from extractors.reader.render import html_of
from extractors.reader.simplify import simplify
from extractors.reader.tap import number_texts
from extractors.reader.tree import Node
from gazetteer.current import current_gazetteer
from search.reader.hours import week_in_words
from search.reader.links import sign
from search.reader.pages import swap_second_page
from search.reader.site_search import SEARCH_SECONDS, SiteSearch
from search.reader.visit import Visit
from search.runtime.deadline import Deadline

_FINDINGS = "<!-- findings -->"


def adapted_page(request: HttpRequest, visit: Visit, page: Page) -> HttpResponse:
    card = find_card(page, current_gazetteer())
    adapted = adapt(page, card, swap_second_page(page))
    context = _context(visit, page) | {
        "heading": take_heading(adapted.body, page),
        "kind": adapted.kind,
        "contacts": [(contact, week_in_words(contact)) for contact in card.contacts],
        "menu": [(link.label, visit.link(link.url)) for link in adapted.menu],
        "body": _html(highlighted(adapted.body, visit.highlights), visit),
    }
    return render(request, "reader/adapted.html", context)


def whole_page(request: HttpRequest, visit: Visit, page: Page) -> HttpResponse:
    body = simplify(page)
    number_texts(body)
    context = _context(visit, page)
    context |= {"is_whole": True, "body": _html(highlighted(body, visit.highlights), visit)}
    return render(request, "reader/whole.html", context)


def filtered_page(request: HttpRequest, visit: Visit, page: Page, wanted: Filter) -> HttpResponse:
    found = apply_filter(simplify(page), wanted)
    context = _context(visit, page) | _options(visit, wanted)
    context |= {"found": found, "matches": len(found.matches), "body": _html(found.body, visit)}
    return render(request, "reader/filtered.html", context)


def searched_site(
    request: HttpRequest, visit: Visit, page: Page, wanted: Filter
) -> StreamingHttpResponse:
    wanted = replace(wanted, invert=False, keep_structure=False)
    context = _context(visit, page) | _options(visit, wanted, view="site")
    context |= {"findings": mark_safe(_FINDINGS), "across_site": True}
    top, _, bottom = render_to_string("reader/site.html", context, request).partition(_FINDINGS)
    language = translation.get_language()

    def part(template: str, **values: object) -> str:
        with translation.override(language):
            return render_to_string(f"reader/{template}.html", values)

    def parts() -> Iterator[str]:
        yield top
        search = SiteSearch(page, wanted, visit.steps, Deadline(SEARCH_SECONDS))
        count = 0
        for finding in search.findings():
            count += 1
            source = visit.link(finding.url, max(finding.hops - 1, 0))
            body = _html(finding.body, visit, finding.hops)
            yield part("finding", finding=finding, source=source, body=body)
        yield part("searched", search=search, count=count) + bottom

    return StreamingHttpResponse(parts(), headers={"X-Accel-Buffering": "no"})


def _context(visit: Visit, page: Page) -> dict[str, Any]:
    return {
        "visit": visit,
        "signature": sign(visit.url, visit.steps),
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
    links = {
        name: visit.here(filter=wanted.words, tolerance=tolerance, **switches, **view)
        for name, tolerance in (
            ("less_url", wanted.tolerance - 1),
            ("more_url", wanted.tolerance + 1),
        )
        if 0 <= tolerance <= MAX_TOLERANCE
    }
    return {**links, "has_options": wanted != Filter(wanted.words, wanted.tolerance)}


def _html(node: Node, visit: Visit, hops: int = 0) -> SafeString:
    return mark_safe(html_of(node, visit.addresses(hops)))  # html_of sanitises.
