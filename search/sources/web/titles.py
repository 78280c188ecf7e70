"""Names a find by a provider's title, where its page leaves the name in doubt."""

from dataclasses import replace
from html import escape

from extractors.extract import renamed
from extractors.names import Clues, rank_names
from extractors.names.site import is_doubtful
from extractors.names.text import core_name_key
from extractors.page import Page
from extractors.results import Function
from search.sources.web.listings import PageReport


def needs_title(report: PageReport, title: str) -> bool:
    """Mostly the title is the page's own, which has had its say."""
    found = report.extraction
    is_news = core_name_key(title.rstrip(". …")) not in core_name_key(report.title)
    is_one_place = found.function is Function.SINGLE and bool(found.services)
    return is_news and is_one_place and is_doubtful(found.names) and not found.is_third_party


def named_by_title(task: tuple[PageReport, str]) -> PageReport:
    """The title is read as a page's would be: "Home | Forno - Pizza in Oulu" gives "Forno"."""
    report, title = task
    found = report.extraction
    page = Page.parse(
        f"<title>{escape(title)}</title>".encode(), found.url, "text/html; charset=utf-8"
    )
    address = found.services[0].address
    names = rank_names(
        page, Clues(localities=[one for one in (address.street, address.city) if one])
    )
    if not names or (found.names and names[0].score <= found.names[0].score):
        return report
    found = renamed(found, names)
    services = tuple(replace(one, name=one.name or found.name) for one in found.services)
    return replace(report, extraction=replace(found, services=services))
