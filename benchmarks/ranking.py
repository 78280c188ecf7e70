"""Measures how well searches find the business that they were written for.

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
"""A scorer takes some words, and gives the URLs of pages with their scores."""


def is_of(url: str, host: str) -> bool:
    return f".{site_of(url)}".endswith(f".{host}")


def answer(search: Search) -> "Answer":
    from search import pipeline
    from search.request import Parameters, make_request

    given = Parameters(q=search["q"], lat=search["lat"], lon=search["lon"], radius=RADIUS_M)
    return pipeline.search(make_request(given), refresh_behind=False)


def missed(searches: Sequence[Search]) -> list[Search]:
    """Returns the searches whose business is not among the first three results."""
    misses = []
    for search in searches:
        first_three = answer(search).results[:3]
        if not any(is_of(one.match.url or "", search["host"]) for one in first_three):
            misses.append(search)
    return misses


def idf(matches: int, among: int) -> float:
    return log(1 + (among - matches + 0.5) / (matches + 0.5))


def bm25(texts: Sequence[tuple[str, str]]) -> Scorer:
    """Returns a BM25 scorer over (URL, text) pairs, which may be whole pages or blocks."""
    from search.matching.blocks import K1, B

    counted = [(url, Counter(terms(text))) for url, text in texts]
    mean_length = fmean(counts.total() for _, counts in counted)
    document_counts: Counter[str] = Counter()
    for _, counts in counted:
        document_counts.update(counts.keys())

    def scores(words: str) -> Iterable[tuple[str, float]]:
        weights = {term: idf(document_counts[term], len(counted)) for term in terms(words)}
        for url, counts in counted:
            damping = K1 * (1 - B + B * counts.total() / mean_length)
            score = 0.0
            for term, weight in weights.items():
                score += weight * counts[term] / (counts[term] + damping)
            yield url, score

    return scores


def content_scorer(pages: Sequence[Page]) -> Scorer:
    """Returns Mopsi's content scorer, with every page as a listing, even without an address."""
    from django.utils import timezone

    from extractors.items import find_items
    from search.matching.content import score_content
    from search.models import Authority, Listing
    from search.places.place import Place
    from search.places.store import derive_fields
    from search.query.parser import parse_query
    from search.sources.web.passages import page_passages

    places = []
    for page in pages:
        listing = Listing(
            url=page.url,
            heading=page.title,
            passages="\n".join(
                page_passages(page, find_items(page, (), timezone.localdate()).items)
            ),
            lat=0,
            lon=0,
            source="web",
            authority=Authority.OWNER,
        )
        places.append(Place.of([derive_fields(listing)]))

    def scores(words: str) -> Iterable[tuple[str, float]]:
        query = parse_query(words.lower(), ("en",))
        for place in places:
            content = score_content(place, query)
            if content:
                yield content.listing.url, content.score

    return scores


def reciprocal_rank(scorer: Scorer, search: Search) -> float:
    """Returns 1 / the business's rank. A site scores as its best page, and loses any tie."""
    best: dict[str, float] = defaultdict(float)
    for url, score in scorer(search["q"]):
        site = site_of(url)
        if is_of(url, search["host"]):
            site = search["host"]
        best[site] = max(best[site], score)
    ours = best[search["host"]]
    if not ours:
        return 0
    return 1 / sum(score >= ours for score in best.values())


def compare_scorers(warc: Path, searches: Sequence[Search]) -> None:
    from mopsi.management.inputs import read_sources

    pages = [source.parse() for source in read_sources([warc])]
    whole_pages, blocks, titles = [], [], []
    for page in pages:
        whole_pages.append((page.url, f"{page.title} {page.text}"))
        titles.append((page.url, page.title))
        for block in segment(page):
            blocks.append((page.url, " ".join(page.lines[number].text for number in block)))
    scorers = {
        "whole-page BM25": bm25(whole_pages),
        "best block's BM25": bm25(blocks + titles),
        "Mopsi's content score": content_scorer(pages),
    }
    print("Mean reciprocal rank, location ignored (all searches, held-out sites):")
    for name, scorer in scorers.items():
        ranks, held_out_ranks = [], []
        for search in searches:
            ranks.append(reciprocal_rank(scorer, search))
            if _held_out(search):
                held_out_ranks.append(ranks[-1])
        print(f"  {name:24} {fmean(ranks):.3f} {fmean(held_out_ranks):.3f}")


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
