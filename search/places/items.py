"""Stores a listing's items: the days on which each holds, and the terms that it is found by."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from extractors.items.item import Item
from search.models import ListedItem, Listing
from search.query.facts import all_facts
from search.query.glossary import GENRES, entry_term, glosses
from search.query.languages import query_languages, text_languages
from search.query.terms import index_terms

MAX_LISTING_ITEMS = 600
EVENT_TERM = "_event"
LUNCH_TERM = "_lunch"
SATURDAY = 5
RECURRING_EVENT_LIFE = timedelta(days=35)
"""A weekly event is offered for this long after its page was read."""
MAX_WEEKLY_PAGE_AGE = timedelta(days=90)
"""A list of bare weekdays is stale at once on a page that says it is older than this."""
MAX_PAST_AGE = timedelta(weeks=8)
"""Past items are never offered. They are kept this long, to tell when to read their page again.

Lunches are kept for as long as their page lists them, to be known again a year later.
"""
BATCH_SIZE = 200


def listed_item(item: Item, page: str, read_on: date, updated: date | None = None) -> ListedItem:
    """Returns an item's row. `read_on` is the local day on which its page was read."""
    row = ListedItem(
        page=page,
        read_on=read_on,
        name=item.name,
        description=item.description,
        section=item.section,
        price=item.price,
        currency=item.currency or "",
        weekday=item.weekday,
        time=item.time,
        is_event=item.event,
        is_lunch=item.lunch,
        diets=" ".join(item.diets),
    )
    if item.date:
        row.first_day, row.last_day = item.date, item.end_date or item.date
        if row.first_day == row.last_day:
            row.weekday = None
    elif item.weekday is not None and item.event:
        row.first_day, row.last_day = read_on, read_on + RECURRING_EVENT_LIFE
    elif item.weekday is not None:
        row.unchanged_since = read_on
        if updated and updated < read_on - MAX_WEEKLY_PAGE_AGE:
            row.unchanged_since = updated
        _set_week(row, row.unchanged_since)
    return row


def _set_week(row: ListedItem, unchanged_since: date) -> None:
    """Dates an item of a list of bare weekdays, which holds for the week in which it appeared.

    A list that appeared at a weekend may be the coming week's, if it is still there in that week.
    """
    monday = unchanged_since - timedelta(days=unchanged_since.weekday())
    next_monday = monday + timedelta(weeks=1)
    if unchanged_since.weekday() >= SATURDAY and row.read_on >= next_monday:
        monday = next_monday
    row.unchanged_since = unchanged_since
    row.first_day, row.last_day = monday, monday + timedelta(days=6)


def choose_items(rows: Iterable[ListedItem], max_count: int) -> list[ListedItem]:
    """Returns each item once, in its order. Past items and far events are the first to go."""
    by_identity: dict[tuple[object, ...], ListedItem] = {}
    for row in rows:
        is_long_past = row.last_day and row.last_day < row.read_on - MAX_PAST_AGE
        if row.unchanged_since or _is_dated_lunch(row) or not is_long_past:
            price = None if row.is_event else row.price  # A calendar repeats a page's events.
            identity = (row.name.casefold(), row.first_day, row.weekday, row.time, price)
            by_identity.setdefault(identity, row)
    unique = list(by_identity.values())
    kept = set(map(id, sorted(unique, key=_urgency)[:max_count]))
    return [row for row in unique if id(row) in kept]


def _urgency(row: ListedItem) -> tuple[bool, int]:
    """Puts the coming week's items first, then the standing ones, the later ones and the past."""
    if row.first_day is None or row.last_day is None:
        return False, 7
    return row.last_day < row.read_on, abs((row.first_day - row.read_on).days)


def derive_item_terms(listing: Listing, rows: Sequence[ListedItem]) -> None:
    """Sets the terms of each item, and those of them all on the listing, which the index holds."""
    all_terms: set[str] = set()
    for row in rows:
        lines = []
        for text in (row.name, row.description, row.section):
            lines.append(_text_terms(text, row.is_event, listing))
        lines[0] += _marks(row)
        row.terms = "\n".join(" ".join(dict.fromkeys(line)) for line in lines)
        all_terms.update(*lines)
    listing.item_terms = " ".join(sorted(all_terms))


def _text_terms(text: str, is_event: bool, listing: Listing) -> list[str]:
    languages = text_languages(listing.country_code, listing.language)
    terms = index_terms(text, languages).split()
    for gloss in glosses(text, _glossary_languages(listing)):
        for entry in gloss.entries:
            if is_event == (entry in GENRES):  # A band called Salmon is no dish.
                terms.append(entry_term(entry))
        terms += index_terms(" ".join(gloss.unknown_parts), languages).split()
    return terms


def _glossary_languages(listing: Listing) -> tuple[str, ...]:
    """Returns the country's languages before English, which many pages declare by mistake."""
    languages = [listing.language, *query_languages(listing.country_code)]
    return (*dict.fromkeys(one for one in languages if one not in ("", "en")), "en")


def _marks(row: ListedItem) -> list[str]:
    marks = []
    if row.is_event:
        marks.append(EVENT_TERM)
    if row.is_lunch:
        marks.append(LUNCH_TERM)
    for diet in row.diets.split():
        if diet in all_facts():
            marks.append(all_facts()[diet].term)
    return marks


def replace_items(listings: Iterable[Listing]) -> None:
    """Stores the `new_items` of listings that have just been stored, in place of their old ones."""
    new_items = {one.pk: one.new_items for one in listings if one.new_items is not None}
    if not new_items:
        return
    earlier = ListedItem.objects.filter(listing__in=new_items)
    rows = []
    for listing_id, listed in new_items.items():
        for row in listed:
            row.pk, row.listing_id = None, listing_id
            rows.append(row)
    _date_weekly_lists(rows, list(earlier.exclude(unchanged_since=None)))
    _keep_abandoned_lists_past(rows, list(earlier.filter(is_lunch=True)))
    earlier.delete()
    ListedItem.objects.bulk_create(rows, BATCH_SIZE)


def _date_weekly_lists(rows: list[ListedItem], earlier_rows: list[ListedItem]) -> None:
    """Gives each list of bare weekdays the day on which it was first seen as it is now."""
    earlier_lists = _weekly_lists(earlier_rows)
    for key, page_rows in _weekly_lists(rows).items():
        earlier = earlier_lists.get(key)
        if earlier is None:
            continue
        since = page_rows[0].read_on
        if _days_and_names(earlier) == _days_and_names(page_rows):
            since = earlier[0].unchanged_since or since
        for row in page_rows:
            _set_week(row, since)


def _weekly_lists(rows: list[ListedItem]) -> dict[tuple[int, str], list[ListedItem]]:
    by_page = defaultdict(list)
    for row in rows:
        if row.unchanged_since:
            by_page[row.listing_id, row.page].append(row)
    return by_page


def _days_and_names(rows: list[ListedItem]) -> set[tuple[int | None, str]]:
    return {(row.weekday, row.name) for row in rows}


def _keep_abandoned_lists_past(rows: list[ListedItem], earlier_rows: list[ListedItem]) -> None:
    """Keeps the dates of a past list that still has the same dishes under the same week numbers.

    Its page may give no year, and it would then be read as this year's.
    """
    earlier_lists = _dated_lunch_lists(earlier_rows)
    for key, page_rows in _dated_lunch_lists(rows).items():
        earlier = {_week_and_dish(row): row for row in earlier_lists.get(key, ())}
        if earlier.keys() != set(map(_week_and_dish, page_rows)):
            continue
        read_on = page_rows[0].read_on
        if all(row.last_day and row.last_day < read_on for row in earlier.values()):
            for row in page_rows:
                same = earlier[_week_and_dish(row)]
                row.first_day, row.last_day = same.first_day, same.last_day


def _dated_lunch_lists(rows: list[ListedItem]) -> dict[tuple[int, str], list[ListedItem]]:
    by_page = defaultdict(list)
    for row in filter(_is_dated_lunch, rows):
        by_page[row.listing_id, row.page].append(row)
    return by_page


def _is_dated_lunch(row: ListedItem) -> bool:
    return row.is_lunch and row.first_day is not None and not row.unchanged_since


def _week_and_dish(row: ListedItem) -> tuple[int, int, str]:
    assert row.first_day
    _year, week, weekday = row.first_day.isocalendar()
    return week, weekday, row.name


def derive_item_terms_again(listing: Listing) -> None:
    rows = list(listing.items.all())
    derive_item_terms(listing, rows)
    ListedItem.objects.bulk_update(rows, ["terms"], BATCH_SIZE)
    listing.save(update_fields=["item_terms"])
