"""Names a place by a provider's title for its page, where the page leaves the name in doubt."""

from dataclasses import replace
from html import escape

from extractors.names import Clues, rank_names
from extractors.names.site import is_doubtful
from extractors.names.text import core_name_key
from extractors.page import Page
from extractors.results import Function
from search.sources.web.passages import storable
from search.sources.web.record import PageRecord


def needs_title(record: PageRecord, title: str) -> bool:
    """Returns whether the title may help. Mostly it is the page's own, which was read already."""
    if record.function is not Function.SINGLE or record.is_third_party or not record.premises:
        return False
    is_pages_own = core_name_key(title.rstrip(". …")) in core_name_key(record.title)
    return record.is_name_doubtful and not is_pages_own


def named_by_title(task: tuple[PageRecord, str]) -> PageRecord:
    """Returns the record with the title's name, if that is likelier than its own.

    The title is read as a page's would be: "Home | Forno - Pizza in Oulu" gives "Forno".
    """
    record, title = task
    html = f"<title>{escape(title)}</title>"
    page = Page.parse(html.encode(), record.url, "text/html; charset=utf-8")
    address = record.premises[0].address
    localities = list(filter(None, (address.street, address.city)))
    names = rank_names(page, Clues(localities=localities))
    if not names or (record.name_score is not None and names[0].score <= record.name_score):
        return record

    name = storable(names[0].value)
    renamed = []
    for premises in record.premises:
        if premises.name in ("", record.name):
            premises = replace(premises, name=name)
        renamed.append(premises)
    return replace(
        record,
        name=name,
        name_score=names[0].score,
        is_name_doubtful=is_doubtful(names),
        premises=renamed,
    )
