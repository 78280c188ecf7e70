"""Measures each way of finding a name, by cross-validation over sites, and trains the weights.

python -m benchmarks.names DATA [--train] [--errors]
"""

import argparse
import json
import os
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

import django
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.feature_extraction import DictVectorizer

from extractors.addresses import find_addresses
from extractors.extract import name_clues
from extractors.html.urls import site_of
from extractors.images import choose_images
from extractors.markup import read_markup
from extractors.names import Clues
from extractors.names.combination import NameEvidence
from extractors.names.hosts import Host
from extractors.names.model import BIAS, WEIGHTS_FILE, Features, NameModel, rank
from extractors.names.site import is_doubtful, with_site_names
from extractors.names.tagging import pattern_of
from extractors.names.text import plain_words
from extractors.names.title_tag import analyse_title_tag
from extractors.names.titler import MAX_NGRAM_WORDS, describe_phrases
from extractors.page import Page
from extractors.results import Candidate
from extractors.services.entries import find_entries
from gazetteer.lookup import Lookup

SETS = ("business", "modern", "europe")
IGNORED_WORDS = "the inc llc llp ltd limited co corp pc pa plc oy ab gmbh ev".split()
FOLDS = 10
REGULARISATION = 0.5

Options = dict[str, Features]


@dataclass
class Example:
    page_set: str
    page: Page
    clues: Clues
    names: list[str]
    site: str
    is_bare: bool = False
    phrases: Options = field(default_factory=dict)
    evidence: Options = field(default_factory=dict)
    choices: dict[str, list[Candidate]] = field(default_factory=dict)
    """These are each method's candidates, from models that never saw this site."""

    def bare(self) -> "Example":
        """Returns the example as if its site had no markup, meta tags or domain of its own."""
        page = copy(self.page)
        page.url, page.meta = "", {}
        return replace(self, page=page, clues=replace(self.clues, things=()), is_bare=True)

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS

    def is_right(self, name: str) -> bool:
        return exact_key(name) in map(exact_key, self.names)


def exact_key(name: str) -> str:
    return "".join(word for word in plain_words(name) if word not in IGNORED_WORDS)


def read_examples(data: Path, lookup: Lookup) -> Iterator[Example]:
    from mopsi.management.inputs import read_sources

    for page_set in SETS:
        rows = (data / "pages" / f"{page_set}.jsonl").read_text(encoding="utf-8").splitlines()
        labels = {row["url"]: row.get("names") for row in map(json.loads, rows)}
        for source in read_sources([data / "pages" / f"{page_set}.warc.gz"]):
            names = labels.get(source.url)
            if not names:
                continue
            page = source.parse()
            things = read_markup(page)
            entries = find_entries(page, find_addresses(page, things, lookup))
            clues = name_clues(things, entries, choose_images(page, things))
            example = Example(page_set, page, clues, names, Host.of(page).label)
            yield example
            yield example.bare()


def learn_patterns(examples: Sequence[Example]) -> frozenset[str]:
    patterns = set()
    for example in examples:
        for name in example.names:
            words = name.split()
            if len(words) <= MAX_NGRAM_WORDS:
                patterns.add(pattern_of(words))
    return frozenset(patterns)


def learn_weights(
    examples: Sequence[Example], options_of: Callable[[Example], Options]
) -> Features:
    """Fits a logistic regression over each page's candidates and "none", which scores 0."""
    rows: list[Features] = []
    is_right: list[bool] = []
    starts = []
    for example in examples:
        options = options_of(example)
        verdicts = [example.is_right(name) for name in options]
        starts.append(len(rows))
        rows.append({})
        for features in options.values():
            rows.append(features | {BIAS: 1})
        is_right += [not any(verdicts), *verdicts]
    vectoriser = DictVectorizer()
    matrix, right = vectoriser.fit_transform(rows), np.array(is_right)
    page_of_row = np.repeat(np.arange(len(starts)), np.diff([*starts, len(rows)]))
    pages_of_site = Counter(example.site for example in examples)
    shares = np.array([pages_of_site[example.site] ** -0.5 for example in examples])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds = np.exp(matrix @ weights)
        of_all, of_right = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slopes = odds * ((shares / of_all)[page_of_row] - right * (shares / of_right)[page_of_row])
        return (
            shares @ np.log(of_all / of_right) + REGULARISATION * weights @ weights,
            matrix.T @ slopes + 2 * REGULARISATION * weights,
        )

    best = minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B").x
    return {name: round(w, 2) for name, w in zip(vectoriser.feature_names_, best, strict=True)}


def folds(examples: Sequence[Example]) -> Iterator[tuple[list[Example], list[Example]]]:
    """Yields the training examples and the test examples of each fold."""
    by_fold = defaultdict(list)
    for example in examples:
        by_fold[example.fold].append(example)
    for fold, testing in by_fold.items():
        training = []
        for other_fold, some in by_fold.items():
            if other_fold != fold:
                training.extend(some)
        yield training, testing


def cross_validate(examples: Sequence[Example]) -> None:
    for training, testing in folds(examples):
        patterns = learn_patterns(training)
        for example in testing:
            example.phrases = describe_phrases(example.page, patterns)
    for training, testing in folds(examples):
        weights = learn_weights(training, lambda example: example.phrases)
        for example in testing:
            by_titler = rank(example.phrases, weights)
            example.choices = {
                "title tag as it is": [Candidate(example.page.title, 0)],
                "title tag analyser": analyse_title_tag(example.page),
                "Titler": by_titler,
            }
            evidence = NameEvidence(example.page, example.clues)
            evidence.add_slow_sources(by_titler.copy)
            example.evidence = evidence.describe()
    for training, testing in folds(examples):
        weights = learn_weights(training, lambda example: example.evidence)
        for example in testing:
            example.choices["combination"] = rank(example.evidence, weights)
    _add_site_names([example for example in examples if not example.is_bare])


def _add_site_names(examples: Sequence[Example]) -> None:
    confident = defaultdict(list)
    for example in examples:
        if not is_doubtful(example.choices["combination"]):
            confident[site_of(example.page.url)].append(example)
    for example in examples:
        site_names = []
        for other in confident[site_of(example.page.url)]:
            if other is not example:
                site_names.append(other.choices["combination"][0].value)
        combined = with_site_names(example.choices["combination"], site_names)
        example.choices["with the site's other pages"] = combined


def print_row(label: str, examples: Sequence[Example], method: str) -> None:
    hits = defaultdict(list)
    for example in examples:
        candidates = example.choices[method]
        hits[example.page_set].append(bool(candidates) and example.is_right(candidates[0].value))
    print(f"{label:<30}", *(f"{fmean(hits[name]):9.2f}" for name in SETS))


def report(examples: Sequence[Example], list_errors: bool) -> None:
    print(f"{'Share of names exactly right':<30}", *(f"{name:>9}" for name in SETS))
    whole = [example for example in examples if not example.is_bare]
    for method in whole[0].choices:
        print_row(method, whole, method)
    bare = [example for example in examples if example.is_bare]
    print_row("combination, on bare pages", bare, "combination")
    if not list_errors:
        return
    for example in whole:
        chosen = [candidate.value for candidate in example.choices["combination"][:3]]
        if not any(map(example.is_right, chosen[:1])):
            print(example.page.url[:60], chosen, "instead of", example.names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("--train", action="store_true", help=f"write {WEIGHTS_FILE.name}")
    parser.add_argument("--errors", action="store_true", help="list the wrong names")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
    django.setup()
    from gazetteer.current import current_gazetteer

    examples = list(read_examples(options.data, current_gazetteer()))
    cross_validate(examples)
    report(examples, options.errors)
    if options.train:
        train(examples).save(WEIGHTS_FILE)


def train(examples: Sequence[Example]) -> NameModel:
    return NameModel(
        learn_patterns(examples),
        learn_weights(examples, lambda example: example.phrases),
        learn_weights(examples, lambda example: example.evidence),
    )


if __name__ == "__main__":
    main()
