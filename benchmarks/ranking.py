"""How well searches find the business that they were written for.

Usage: python -m benchmarks.ranking DATA_FOLDER [--errors]

First each search runs whole, where its business is. Then only its words are scored, with all
the sites competing.
"""

import json
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import log
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

from django.core.management import call_command

from benchmarks.accuracy import is_held_out
from benchmarks.scratch import scratch_home
from extractors.html.urls import site_of
from extractors.page import Page
from extractors.segmentation import segment
from extractors.terms import terms

if TYPE_CHECKING:
    from search.answer import Answer

RADIUS_M = 25_000
Search = dict[str, Any]
Scorer = Callable[[str], Iterable[tuple[str, float]]]
"""For some words, the addresses of pages with their scores."""


def is_of(url: str, host: str) -> bool:
    return f".{site_of(url)}".endswith(f".{host}")


def answer(search: Search) -> "Answer":
    from search import pipeline
    from search.request import Parameters, make_request

    given = Parameters(q=search["q"], lat=search["lat"], lon=search["lon"], radius=RADIUS_M)
    return pipeline.search(make_request(given), refresh_behind=False)


def missed(searches: Sequence[Search]) -> list[Search]:
    """Those whose business is not among the first three results."""
    return [
        search
        for search in searches
        if not any(is_of(one.match.url or "", search["host"]) for one in answer(search).results[:3])
    ]


def rarity(matches: int, among: int) -> float:
    return log(1 + (among - matches + 0.5) / (matches + 0.5))


def bm25(texts: Sequence[tuple[str, str]]) -> Scorer:
    """Over (address, text) pairs, which may be whole pages or blocks."""
    from search.matching.blocks import K1, B

    counted = [(url, Counter(terms(text))) for url, text in texts]
    usual = fmean(counts.total() for _, counts in counted)
    having = Counter(term for _, counts in counted for term in counts)

    def scores(words: str) -> Iterable[tuple[str, float]]:
        weights = {term: rarity(having[term], len(counted)) for term in terms(words)}
        for url, counts in counted:
            damping = K1 * (1 - B + B * counts.total() / usual)
            yield url, sum(w * counts[t] / (counts[t] + damping) for t, w in weights.items())

    return scores


def product(pages: Sequence[Page]) -> Scorer:
    """The content score of a search, with every page as a listing, address or not."""
    from search.matching.content import score_content
    from search.models import Authority, Listing
    from search.places.place import Place
    from search.places.store import derive_fields
    from search.query.parser import parse_query
    from search.sources.web.passages import page_passages

    listings = [
        derive_fields(
            Listing(
                url=p.url,
                heading=p.title,
                passages=text,
                lat=0,
                lon=0,
                source="web",
                authority=Authority.OWNER,
            )
        )
        for p in pages
        for text in ["\n".join(page_passages(p))]
    ]
    places = [Place.of([listing]) for listing in listings]

    def scores(words: str) -> Iterable[tuple[str, float]]:
        query = parse_query(words.lower(), ("en",))
        found = (score_content(place, query) for place in places)
        return ((content.listing.url, content.score) for content in found if content)

    return scores


def reciprocal_rank(scorer: Scorer, search: Search) -> float:
    """A site scores as its best page, and a tie counts against the business."""
    best: dict[str, float] = defaultdict(float)
    for url, score in scorer(search["q"]):
        site = search["host"] if is_of(url, search["host"]) else site_of(url)
        best[site] = max(best[site], score)
    ours = best[search["host"]]
    return 1 / sum(score >= ours for score in best.values()) if ours else 0


def compare_scorers(warc: Path, searches: Sequence[Search]) -> None:
    from mopsi.management.inputs import read_sources

    pages = [source.parse() for source in read_sources([warc])]
    blocks = [
        (page.url, " ".join(page.lines[number].text for number in block))
        for page in pages
        for block in segment(page)
    ]
    scorers = {
        "whole-page BM25": bm25([(page.url, f"{page.title} {page.text}") for page in pages]),
        "best block's BM25": bm25([*blocks, *((page.url, page.title) for page in pages)]),
        "Mopsi's content score": product(pages),
    }
    print("Mean reciprocal rank, location ignored (all searches, held-out sites):")
    for name, scorer in scorers.items():
        ranks = [(reciprocal_rank(scorer, search), _held_out(search)) for search in searches]
        every, unseen = fmean(r for r, _ in ranks), fmean(r for r, held in ranks if held)
        print(f"  {name:24} {every:.3f} {unseen:.3f}")


def _held_out(search: Search) -> bool:
    return is_held_out(f"http://{search['host']}/")


def main(data: Path, errors: bool) -> None:
    warc = data / "pages" / "business.warc.gz"
    lines = (data / "pages" / "searches.jsonl").read_text(encoding="utf-8").splitlines()
    searches = [json.loads(line) for line in lines]
    with scratch_home():
        call_command("gazetteer", "load", *sorted(data.glob("postcodes/*.zip")))
        call_command("archive", "add", warc)
        misses = missed(searches)
        for label, among in ("all", searches), ("held out", list(filter(_held_out, searches))):
            found = sum(search not in misses for search in among)
            print(f"In the first three, {label}: {found} of {len(among)}, {found / len(among):.1%}")
        if errors:
            print(*(search for search in misses if not _held_out(search)), sep="\n")
        compare_scorers(warc, searches)


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--errors" in sys.argv)
