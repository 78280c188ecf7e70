"""Method A, the title tag analyser (Tabarcea, Gali and Fränti 2017).

The title and meta tags are cut at delimiters. Each segment is scored by its place in the tag, its
popularity in the headings and its similarity to the URL.
"""

from urllib.parse import unquote

from extractors.names.hosts import Host
from extractors.names.text import MAX_NAME_CHARS, core_name_key, dice, is_generic, segments
from extractors.page import Page
from extractors.results import Candidate

TITLE_META_TAGS = ("og:site_name", "og:title", "title")
MAX_TITLE_CHARS = 400
MAX_HEADINGS = 40

EDGE_BONUS = 0.1
HEADING_WEIGHTS = {"h1": 6, "h2": 5, "h3": 4, "h4": 3, "h5": 2, "h6": 1}
# Headings, path and file name tell an inner page's topic, not its site's name. With the starting
# weights of 1, 1.5 and 3 for them, 0.21 of the modern set's names are right; with a tenth, 0.67.
POPULARITY_WEIGHT = 0.1
HOST_WEIGHT, PATH_WEIGHT, FILE_WEIGHT = 1.0, 0.15, 0.3


def analyse_title_tag(page: Page) -> list[Candidate]:
    """Returns the segments, the best first."""
    places = _places(page)
    headings = [(core_name_key(text), HEADING_WEIGHTS[tag]) for tag, text in page_headings(page)]
    popularity = {}
    for text in places:
        key = core_name_key(text)
        popularity[text] = sum(weight for heading, weight in headings if key in heading)
    most_popular = max(popularity.values(), default=0) or 1
    url_parts = _url_parts(page)
    candidates = []
    for text, at_edge in places.items():
        key = core_name_key(text)
        scores = {
            "place in the tag": EDGE_BONUS * at_edge,
            "in headings": POPULARITY_WEIGHT * popularity[text] / most_popular,
            "like the URL": sum(weight * dice(key, part) for part, weight in url_parts),
        }
        reasons = tuple(f"{reason} {score:+.2f}" for reason, score in scores.items() if score)
        candidates.append(Candidate(text, sum(scores.values()), reasons))
    return sorted(candidates, key=lambda candidate: -candidate.score)


def page_headings(page: Page) -> list[tuple[str, str]]:
    """Returns the tag and text of the first headings."""
    lines = [line for line in page.lines if line.element.tag in HEADING_WEIGHTS]
    return [(str(line.element.tag), line.text[:MAX_TITLE_CHARS]) for line in lines[:MAX_HEADINGS]]


def _places(page: Page) -> dict[str, bool]:
    """Returns each segment, and whether it is the first or last of a tag."""
    places: dict[str, bool] = {}
    meta_tags = [page.meta.get(name, "") for name in TITLE_META_TAGS]
    for tag in (page.title, *meta_tags):
        parts = segments(tag[:MAX_TITLE_CHARS])
        for text in parts:
            if len(text) <= MAX_NAME_CHARS and not is_generic(text):
                places[text] = places.get(text, False) or text in (parts[0], parts[-1])
    return places


def _url_parts(page: Page) -> list[tuple[str, float]]:
    path = unquote(page.url.partition("?")[0]).split("/")[3:] or [""]
    return [
        (Host.of(page).key, HOST_WEIGHT),
        (core_name_key(" ".join(path[:-1])), PATH_WEIGHT),
        (core_name_key(path[-1].partition(".")[0]), FILE_WEIGHT),
    ]
