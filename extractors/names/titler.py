"""Method B, Titler (Gali, Mariescu-Istodor and Fränti 2017).

The candidates are the n-grams of the text nodes that have the part-of-speech pattern of a known
name. A small classifier chooses among them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from math import log1p

from extractors.names.hosts import Host
from extractors.names.model import Features, NameModel, rank
from extractors.names.tagging import pattern_of
from extractors.names.text import (
    capitalised_runs,
    core_name_key,
    dice,
    is_capitalised,
    is_generic,
    segments,
    tidy,
)
from extractors.names.title_tag import MAX_TITLE_CHARS, page_headings
from extractors.names.vocabulary import LEGAL_FORMS, PAGE_WORDS, TRADE_WORDS
from extractors.page import Page
from extractors.results import Candidate

MAX_NGRAM_WORDS = 6
MIN_KEY_CHARS = 3
MIN_HOST_SIMILARITY = 0.5
META_TAGS = ("og:site_name", "description", "og:description", "author", "keywords")
TOP_CHARACTERS, FOOT_CHARACTERS = 900, 700
"""A site names itself at the top and the foot of a page; reading the rest only adds time."""
MAX_COUNTED_CHARS = 30_000


@dataclass(slots=True)
class TitlePhrase:
    """An n-gram. Each flag is set if it holds for any occurrence."""

    text: str
    pattern: str
    count: int = 0
    alone: bool = False
    whole_run: bool = False
    before_legal_form: bool = False


def titler(page: Page, model: NameModel, explain: bool = False) -> list[Candidate]:
    """Returns the n-grams, the best first."""
    return rank(describe_phrases(page, model.patterns), model.titler, explain)


def describe_phrases(page: Page, patterns: frozenset[str]) -> dict[str, Features]:
    metas = [page.meta.get(name, "")[:MAX_TITLE_CHARS] for name in META_TAGS]
    title = page.title[:MAX_TITLE_CHARS]
    headings = [text for _, text in page_headings(page)]
    places = {
        "in the title": core_name_key(title),
        "in meta tags": " ".join(map(core_name_key, metas)),
        "in headings": " ".join(map(core_name_key, headings)),
        "in the URL": core_name_key(page.url[:MAX_TITLE_CHARS]),
    }
    host, text = Host.of(page).key, page.text[-MAX_COUNTED_CHARS:]
    described = {}
    for key, phrase in _phrases([title, *metas[:-1], *_outer_lines(page)], patterns).items():
        features = {place: 1.0 for place, keys in places.items() if key in keys}
        similarity = dice(key, host)
        if (
            features
            or phrase.count > 1
            or phrase.before_legal_form
            or similarity > MIN_HOST_SIMILARITY
        ):
            features["like the host"] = similarity
            features["spells the host"] = key == host
            features["frequent"] = log1p(text.count(phrase.text))
            described[phrase.text] = features | _shape(phrase)
    return described


def _outer_lines(page: Page) -> list[str]:
    """Returns the first and the last text nodes, without the links of menus."""
    lines = [
        line.text for line in page.lines if line.link_length < len(line.text) or line.index < 3
    ]
    text = "\n".join(lines)
    if len(text) > TOP_CHARACTERS + FOOT_CHARACTERS:
        top, foot = text[:TOP_CHARACTERS], text[-FOOT_CHARACTERS:]
        text = f"{top.rpartition(' ')[0]}\n{foot.partition(' ')[2]}"
    return text.split("\n")


def _phrases(nodes: list[str], patterns: frozenset[str]) -> dict[str, TitlePhrase]:
    phrases: dict[str, TitlePhrase] = {}
    for segment in chain.from_iterable(map(segments, nodes)):
        words = segment.split()
        runs = list(capitalised_runs(words))
        for ngram, pattern in _ngrams(words, runs):
            if pattern not in patterns:
                continue
            text = tidy(" ".join(words[ngram.start : ngram.stop]))
            key = core_name_key(text)
            if key not in phrases:
                if len(key) < MIN_KEY_CHARS or is_generic(text):
                    continue
                phrases[key] = TitlePhrase(text, pattern)
            phrase = phrases[key]
            phrase.count += 1
            phrase.alone |= len(ngram) == len(words)
            phrase.whole_run |= ngram in runs
            phrase.before_legal_form |= words[ngram[-1]].lower().rstrip(".,") in LEGAL_FORMS
    return phrases


def _ngrams(words: list[str], runs: list[range]) -> Iterator[tuple[range, str]]:
    """Yields the n-grams that begin and end with a capital or fill a node, with their patterns."""
    if len(words) <= MAX_NGRAM_WORDS and runs != [range(len(words))]:
        yield range(len(words)), pattern_of(words)
    for run in runs:
        pattern = pattern_of(words[run.start : run.stop])
        edges = [index for index in run if is_capitalised(words[index])]
        for at, first in enumerate(edges):
            for last in edges[at : at + MAX_NGRAM_WORDS]:
                if last - first < MAX_NGRAM_WORDS:
                    yield range(first, last + 1), pattern[first - run.start : last + 1 - run.start]


def _shape(phrase: TitlePhrase) -> Features:
    words = phrase.text.lower().split()
    return {
        f"{len(words)} words": 1,
        "repeated": log1p(phrase.count - 1),
        "alone in a node": phrase.alone,
        "a whole run of capitals": phrase.whole_run,
        "capitalised": phrase.text[0].isupper(),
        "has a legal form": phrase.before_legal_form,
        "only nouns": not phrase.pattern.strip("N"),
        "has a preposition": "P" in phrase.pattern,
        "has a trade word": words[0] in TRADE_WORDS or words[-1] in TRADE_WORDS,
        "has a page word": words[0] in PAGE_WORDS or words[-1] in PAGE_WORDS,
    }
