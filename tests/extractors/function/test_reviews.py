import pytest

from extractors.results import Function
from tests.extractors.function.test_function import ADDRESS, markup
from tests.extractors.layouts import extracted

NAME = "Nora's Kitchen"
DETAILS = f"<p>{ADDRESS}</p><p>Phone: (503) 555-0172</p><p>The pie was the best I have had.</p>"
FOOTER = "<footer>© 2026 Tastebook Inc, 1 Press Street, Portland, OR 97201, 503-555-0100</footer>"
RATED = {"name": NAME, "address": ADDRESS, "aggregateRating": {"ratingValue": 4.5}}

# The body, the title, the URL and the head.
REVIEWS = {
    "rated in markup": (
        f"<h1>{NAME}</h1>{DETAILS}{FOOTER}", f"{NAME}, Salem - Tastebook",
        "https://tastebook.example/biz/17", markup("Restaurant", **RATED),
    ),
    "no markup": (
        f"<h1>{NAME}</h1><a href=/w>Write a review</a>{DETAILS}{FOOTER}", f"{NAME} | Tastebook",
        "https://tastebook.example/biz/17",
    ),
    "scored in words": (
        f"<h1>{NAME}</h1><p>Rated 4 out of 5</p>{DETAILS}{FOOTER}", f"{NAME} - Salem - Tastebook",
        "http://127.0.0.1:81/",
    ),
    "only a title": (
        f"<h1>{NAME} reviews</h1>{DETAILS}", f"{NAME} - 31 Reviews - Tastebook",
        "http://127.0.0.1:81/17",
    ),
    "a newspaper's critic": (
        f"<h1>Review: {NAME} is worth the wait</h1><p>By Ann Reed<p><b>{NAME}</b>{DETAILS}",
        f"Review: {NAME} is worth the wait | Salem Courier", "https://salemcourier.example/a/1",
        markup("Review", itemReviewed={"@type": "Restaurant", "name": NAME, "address": ADDRESS}),
    ),
}  # fmt: skip
OWN = {
    "rated in markup": (
        f"<h1>{NAME}</h1>{DETAILS}<footer>© {NAME}</footer>", f"{NAME} | Best pies in town",
        "https://salempies.example/", markup("Restaurant", **RATED),
    ),
    "with a slogan": (
        f"<h1>{NAME}</h1>{DETAILS}", f"{NAME} | Pies since 1990", "http://127.0.0.1:81/",
        markup("Restaurant", **RATED),
    ),
    "testimonials": (
        f"<h1>{NAME} reviews</h1>{DETAILS}", f"{NAME} - Reviews", "https://noras.example/reviews",
    ),
    "run by a company of another name": (
        f"<h1>{NAME}</h1><p>★★★★★</p>{DETAILS}<footer>© Hill Holdings</footer>", NAME,
        "https://noraskitchen.example/",
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", REVIEWS)
def test_a_review_sites_page_is_the_restaurants_on_a_third_partys_word(kind):
    found = extracted(*REVIEWS[kind])
    assert (found.function, found.name, found.is_third_party) == (Function.SINGLE, NAME, True)
    places = [(s.name, s.address.street, s.phone) for s in found.services if not s.is_mention]
    assert places == [(NAME, "Alder Lane", "+15035550172")]


@pytest.mark.parametrize("kind", OWN)
def test_a_firms_own_reviews_are_its_own_word(kind):
    found = extracted(*OWN[kind])
    assert (found.function, found.is_third_party) == (Function.SINGLE, False)
