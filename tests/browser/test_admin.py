"""The operator answers reports on a phone, where no table of the admin cuts anything off."""

from playwright.sync_api import expect

from search.directory.hiding import hide_place
from search.directory.models import Report, Service
from search.jobs.models import Job
from search.models import HiddenSite
from search.places.corrections import cancel_value, join_places
from search.places.visibility import place_by_id
from search.sources.web.crawler.models import CrawledSite
from tests.browser.checks import NARROWEST, assert_accessible
from tests.support.people import PASSWORD, add_post, add_user
from tests.support.places import JOENSUU, add_place, north_of
from tests.support.town import AT_900_M, load_addresses

LONG_SITE = "ravintola-ja-kahvila-forno-joensuun-keskustassa.example"
LISTS = """directory/service directory/foundplace directory/report search/hiddenplace
    search/hiddensite search/ruling search/cancelledvalue gazetteer/load crawler/crawl
    crawler/crawledsite people/post auth/user""".split()
CUT_OFF = """() => [...document.querySelectorAll("#content :is(td, th, a, button, progress)")]
    .filter((one) => one.getBoundingClientRect().right > innerWidth)
    .map((one) => one.outerHTML)"""


def test_reports_are_answered_on_a_phone_and_every_table_fits(open_page, tmp_path):
    load_addresses(tmp_path)
    details = {"street": "Tikkakuja", "housenumber": "7", "url": f"https://{LONG_SITE}/"}
    forno = add_place("Forno", phone="+35813111111", **details)
    add_place("Forno", source="overture", **details)
    bella, spam = (add_place(name, north_of(JOENSUU, 3000)) for name in ("Bella", "Spam"))
    join_places([place_by_id(bella.key), place_by_id(spam.key)])
    cancel_value(place_by_id(bella.key), "url", details["url"])
    hide_place(spam.key, spam.name)
    HiddenSite.objects.create(site=LONG_SITE)
    CrawledSite.objects.create(host=LONG_SITE)
    for kind in ("load", "crawl"):
        Job.objects.create(kind=kind, title=LONG_SITE, state="running", done=1, total=3)
    post = add_post(add_user("aino"), "Rude words")
    Report.objects.create(
        place_id=forno.key, name="Forno", reason="misplaced", note="It has moved."
    )
    Report.objects.create(place_id=post.id, reason="unfit")
    add_user("operator", is_staff=True, is_superuser=True)

    page = open_page(NARROWEST)
    page.goto("/admin/directory/report/")
    page.get_by_label("Username").fill("operator")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_label("Password").press("Enter")

    page.get_by_role("link", name="The address or the pin is wrong").first.click()
    page.get_by_role("button", name="Correct the place").click()
    expect(page.get_by_label("Phone")).to_have_value("+35813111111")
    assert not Service.objects.exists()
    page.get_by_label("Street").fill(AT_900_M)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Reports closed: 1")).to_be_visible()
    place = place_by_id(forno.key)
    assert (place.address_text, len(place.listings)) == (AT_900_M, 3)

    for path in [*LISTS, f"directory/foundplace/correct/{forno.key}"]:
        page.goto(f"/admin/{path}/")
        expect(page.locator("#content tbody tr").first).to_be_visible()
        assert page.evaluate(CUT_OFF) == [], path

    page.goto("/admin/directory/report/")
    assert_accessible(page)
    page.get_by_role("link", name="Post by aino").click()
    expect(page.get_by_role("button", name="Dismiss")).to_be_visible()
    page.get_by_role("button", name="Hide the post").click()
    expect(page.get_by_text("Now hidden: 1")).to_be_visible()
    assert place_by_id(post.id) is None
