import re

import pytest

from search.directory.models import Report, Service
from search.ui.reports import REPORTS
from tests.support.people import add_post, add_user, browser_of, follow
from tests.support.places import add_place
from tests.support.searching import names_for

QUEUE = "/admin/directory/report/"


@pytest.fixture
def forno():
    return add_place("Forno", street="Tikkakuja", housenumber="7", categories="cuisine=pizza")


def report(place_id, **fields):
    return browser_of(None).post(f"/places/{place_id}/report", {"reason": "closed"} | fields)


def statuses():
    return [one.status for one in Report.objects.all()]


def test_anyone_reports_a_place_into_the_queue_and_it_stays_shown(operator, forno):
    assert report(forno.key, note="<b>Gone</b> since May").url == f"/places/{forno.key}"

    queue = operator.get(QUEUE).text
    assert all(text in queue for text in ("Forno", "Tikkakuja 7", "It has closed", "&lt;b&gt;Gone"))
    assert "1 report is waiting" in operator.get("/admin/").text
    assert names_for("pizza") == ["Forno"]


def test_a_report_needs_a_place_and_a_reason(forno):
    assert report("nowhere").status_code == 404
    assert "errorlist" in report(forno.key, reason="").text
    assert "errorlist" in report(forno.key, note="x" * 1001).text
    assert statuses() == []


def test_a_report_that_is_sent_again_counts_once(forno):
    for page in ("one", "one", "another"):
        report(forno.key, csrfmiddlewaretoken=page)
    assert Report.objects.count() == 2


def test_one_client_cannot_flood_the_queue(forno):
    *_, last = (report(forno.key) for _ in range(REPORTS.times + 1))
    assert (last.status_code, Report.objects.count()) == (429, REPORTS.times)


def test_hiding_answers_all_the_reports_of_the_place(act, forno):
    report(forno.key)
    report(forno.key)

    act("report", "hide", Report.objects.first())

    assert (names_for("pizza"), statuses()) == ([], ["hidden", "hidden"])


def correct(operator, form, **fields):
    given = form.context["adminform"].form.initial | fields
    url = f"{form.request['PATH_INFO']}?{form.request['QUERY_STRING']}"
    return operator.post(url, given, follow=True)


def test_correcting_opens_a_form_and_saving_it_closes_the_report(operator, act, forno):
    report(forno.key, reason="wrong")

    form = act("report", "correct", Report.objects.get())
    assert (statuses(), Service.objects.count()) == (["open"], 0)
    correct(operator, form, name="Forno Nuovo")

    assert (names_for("pizza"), statuses()) == (["Forno Nuovo"], ["corrected"])
    report(forno.key, reason="wrong")
    again = act("report", "correct", Report.objects.last())
    assert again.context["original"] == Service.objects.get()


def test_a_correction_closes_only_the_reports_that_it_answers(operator, act, forno):
    for reason, note in [("closed", ""), ("misplaced", ""), ("wrong", "Phone"), ("wrong", "Hours")]:
        report(forno.key, reason=reason, note=f"{note}!")
    form = act("report", "correct", Report.objects.first())
    assert all(text in form.text for text in ("It has closed", "Phone!", "Hours!"))

    saved = correct(operator, form, phone="013 123456", still_waiting=Report.objects.last().pk)

    assert statuses() == ["open", "open", "corrected", "open"]
    assert "still wait: 3" in saved.text


def test_a_post_is_reported_as_a_post_and_answered_on_the_reports_page(operator, act):
    post = add_post(add_user("aino"))
    form = browser_of(None).get(f"/places/{post.id}/report").text
    assert ("Report a post" in form, "real place" in form, "closed" in form) == (True, False, False)
    report(post.id, reason="unfit")

    def buttons():
        page = operator.get(f"{QUEUE}{Report.objects.get().pk}/change/").text
        return re.findall(r'name="action" value="(\w+)"', page)

    from_the_post = operator.get(f"/admin/directory/foundplace/correct/{post.id}/", follow=True)
    assert "shows something private" in from_the_post.text
    assert buttons() == ["hide", "dismiss"]
    act("report", "hide", Report.objects.get())
    assert buttons() == []


def test_a_follower_shows_a_post_to_the_operator_by_reporting_it(operator, act):
    aino, eino = add_user("aino"), add_user("eino")
    follow(eino, aino)
    post = add_post(aino, "Rude words", "followers")
    browser_of(eino).post(f"/places/{post.id}/report", {"reason": "unfit"})
    page, photo = (f"{QUEUE}{Report.objects.get().pk}/{end}" for end in ("change/", "photo.jpg"))

    def is_disclosed(client=operator):
        return "Rude words" in client.get(page).text, client.get(photo).status_code == 200

    assert page in operator.get(QUEUE).text
    assert is_disclosed() == (True, True)
    assert is_disclosed(browser_of(add_user("clerk", is_staff=True))) == (False, False)

    act("report", "hide", Report.objects.get())
    hidden = operator.get("/admin/search/hiddenplace/").text
    assert ("Post by aino (followers only)" in hidden, "Rude" in hidden) == (True, False)

    Report.objects.update(status="dismissed")
    assert is_disclosed() == (False, False)
    Report.objects.update(status="open")
    browser_of(aino).post(
        f"/posts/{post.id}/edit", {"description": "Rude words", "audience": "private"}
    )
    assert is_disclosed() == (False, False)


def test_a_dismissed_report_leaves_the_queue(operator, act, forno):
    report(forno.key)

    assert "Forno" not in act("report", "dismiss", Report.objects.get()).text
    assert "Forno" in operator.get(f"{QUEUE}?status=dismissed").text


def test_a_reported_post_can_be_hidden_but_stays_with_its_owner(act):
    post = add_post(add_user("aino"))
    report(post.id, reason="unfit")

    act("report", "hide", Report.objects.get())

    assert browser_of(None).get(post.photo_url).status_code == 404
    assert "has hidden this post" in browser_of(post.owner).get(post.get_absolute_url()).text
