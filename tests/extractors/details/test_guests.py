"""Hours and phone numbers in guests' comments."""

import pytest

from extractors.details import find_opening_hours, find_phone
from extractors.page import Page

OWNERS = "<p>Open Mon-Fri 9-17</p><p>Tel. 013 123456</p>"
GUESTS = "<p>Open Mon-Fri 10-11</p><p>Tel. <a href='tel:0401234567'>040 1234567</a></p>"
OWNERS_DETAILS = ("Mo-Fr 09:00-17:00", "+35813123456")


def details(html):
    page = Page.parse(html)
    lines = range(len(page.lines))
    return find_opening_hours(page, lines), find_phone(page, lines, "FI")


@pytest.mark.parametrize(
    "layout",
    [
        '<ol class="commentlist"><li>{}</li></ol>',
        '<div id="comments"><article class="even">{}</article></div>',
        '<div itemprop="review">{}</div>',
        '<div class="box userComment">{}</div>',
        "<section><h2>3 comments</h2><h3>Anna</h3>{}</section>",
        "<h2>Vieraskirja</h2>{}<h2>Yhteystiedot</h2>",
        "<p>Anna says:</p>{}",
        "<p>Anna dit :</p>{}",
        "<p>★☆☆☆☆</p>{}",
    ],
)
def test_a_comment_gives_no_hours_and_no_phone(layout):
    page = "<h1>Aamu</h1>" + layout.format(GUESTS)
    assert details(page) == (None, None)
    assert details(page + OWNERS) == OWNERS_DETAILS


@pytest.mark.parametrize(
    "layout",
    [
        "<h1>Aamu</h1><h2>Reviews</h2><p>Good bread.</p><footer>{}</footer>",
        '<h1>Aamu</h1><div class="comments-open preview">{}</div>',
        '<div class="review"><h1>Aamu</h1>{}</div>',
        "<h1>Aamu</h1><blockquote>{}</blockquote>",
        "<h1>Aamu</h1><p>Anna says:</p><footer>{}</footer>",
        "<h1>Aamu ★★★★</h1>{}",
        "<h1>Aamu</h1><h2>Feedback</h2><form><textarea></textarea></form>{}",
        "<h1>Aamu</h1><h2>We welcome your feedback and comments</h2>{}",
        "<h1>Aamu</h1><h2>Anna palaute</h2>{}",
        "<h1>Aamu</h1><p>Hôtel Aamu ★★★</p>{}",
        "<h1>Aamu</h1><p>Dit zijn onze openingstijden:</p>{}",
    ],
)
def test_the_owners_details_are_read_beside_guests(layout):
    assert details(layout.format(OWNERS)) == OWNERS_DETAILS


def test_comments_that_follow_a_request_for_feedback_are_still_guests():
    assert details(f"<h2>Feedback</h2>{OWNERS}<h3>2 comments</h3>{GUESTS}") == OWNERS_DETAILS
