from datetime import timedelta

import pytest
from django.db.models import F

from search.places.visibility import place_by_id
from search.sources.web.crawler import crawls
from search.sources.web.crawler.models import CrawledPage, CrawledSite
from search.sources.web.crawler.runner import Runner
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.searching import answer_to
from tests.support.town import load_addresses

MENU = """<h2>Menu</h2><table><tr><td>Shakshuka<td>eggs in tomato<td>12,50 €
    <tr><td>Falafel<td>with tahini<td>9 €</table>"""
HOURS = "<h2>Opening hours</h2><p>Mon-Fri 9:00-17:00"
AT_400_M = {"street": "Tikkakuja", "housenumber": "7", "point": north_of(JOENSUU, 400)}
AT_900_M = {"street": "Sepänkuja", "housenumber": "3", "point": north_of(JOENSUU, 900)}


@pytest.fixture(autouse=True)
def known_places_only(settings, tmp_path, transactional_db):
    load_addresses(tmp_path)
    settings.MOPSI_PROVIDERS = ["none"]


@pytest.fixture
def cafe(serve_site):
    """The site of a known place, with a menu behind a link."""
    site = serve_site({"/": page("Aamu", links("menu")), "/menu": page("Menu | Aamu", MENU)})
    site.place = add_place("Kahvila Aamu", url=f"{site.url}/", categories="amenity=cafe")
    return site


def page(title, body=""):
    return f"<!doctype html><title>{title}</title><h1>{title}</h1>{body}"


def links(*names):
    return "<nav>" + "".join(f'<a href="/{name}">{name}</a> ' for name in names) + "</nav>"


def crawl(area=None, limit=None):
    asked = crawls.request_crawl(area, limit)
    Runner(asked).run()
    asked.refresh_from_db()
    return asked


def found(words):
    return [result.place.name for result in answer_to(words).results]


def place_of(listing):
    return place_by_id(listing.key)


def let_days_pass(days):
    for model, fields in [
        (CrawledPage, ("checked_at", "due_at", "read_at")),
        (CrawledSite, ("visited_at", "due_at", "rests_until")),
    ]:
        model.objects.update(**{name: F(name) - timedelta(days) for name in fields})
