"""Cross-validates the page classifier by site: python -m benchmarks.function DATA [--train]

The gazetteer is what MOPSI_HOME holds.
"""

import argparse
import json
import os
import tomllib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean

import django
import numpy as np

from extractors.addresses import find_addresses
from extractors.extract import name_clues
from extractors.function import classify
from extractors.function.features import LINK_PREFIX, Features, page_features
from extractors.function.genre import BIAS, FORMAT_VERSION, WEIGHTS_FILE, GenreModel
from extractors.html.urls import domain_of, site_of
from extractors.images import choose_images
from extractors.markup import Thing, read_markup
from extractors.names import rank_names
from extractors.page import Page
from extractors.results import FoundAddress, Function
from extractors.services.entries import Entry, find_entries
from gazetteer.lookup import Lookup
from search.archive.warc import read_records

SETS = ("modern", "europe", "business", "reader")
FOLDS = 5
MIN_SITES = 15
"""A link's label is a feature if this many sites have it."""
PRIOR_STRENGTH, LINK_PRIOR_STRENGTH = 1.0, 6.0
"""These say how firmly a weight is held to its starting value."""
NEWTON_STEPS = 12
MIN_WEIGHT = 0.05

# The labelled pages have few local news reports and few tiny sites, so learning starts from these.
_USER_CONTENT = {
    "forum markup": 4, "forum software": 4, "forum URL": 3.5, "forum in the title": 2.5,
    "posts with replies": 3.5, "wiki or manual software": 4, "reference URL": 3.5,
    "calls itself an encyclopedia": 4, "footnotes": 1.5,
}  # fmt: skip
_NEWS = {
    "news markup": 3, "news URL": 1.5, "newspaper's name": 2.5, "newspaper's sections": 3,
    "reported speech": 3, "tells of an incident": 3, "byline": 1, "dateline": 0.5, "headline": 0.5,
    "date in the URL": 1, "headline before a newspaper's name": 2.5,
    "reports an incident as an outsider": 2, "a headline, and the day it happened": 4,
    "a reporter's story": 2.5,
}  # fmt: skip
_BUSINESS = {
    "local business markup": -2, "home page": -2, "contact page": -3, "phone number": -1,
    "invites callers": -1.5, "speaks of itself": -2, "an offer in the URL": -1,
    "days of the week": -1, "event markup": -2, "phone number near the top": -1,
}  # fmt: skip
PUBLISHER_PRIOR: Features = {BIAS: -3, **_USER_CONTENT, **_NEWS, **_BUSINESS}
READING_PRIOR: Features = {**PUBLISHER_PRIOR, BIAS: -2, "post markup": 2, "article URL": 2}


@dataclass(frozen=True, slots=True)
class Example:
    page_set: str
    page: Page
    things: list[Thing]
    addresses: list[FoundAddress]
    entries: list[Entry]
    name: str
    features: Features
    function: str | None
    is_reading: bool | None
    is_publishers: bool

    @property
    def site(self) -> str:
        return domain_of(self.page.url)

    @property
    def fold(self) -> int:
        return zlib.crc32(self.site.encode()) % FOLDS

    def verdict(self, model: GenreModel, lookup: Lookup, with_addresses: bool = True) -> Function:
        addresses, entries = self.addresses, self.entries
        if not with_addresses:
            addresses, entries = [], []
        return classify(
            self.page, self.things, addresses, entries, self.name, lookup, model
        ).function


def load_examples(data: Path, lookup: Lookup) -> Iterator[Example]:
    sites = tomllib.loads(Path(__file__).with_name("function_labels.toml").read_text())
    publishers, offers = set(sites["publishers"].split()), set(sites["offers"].split())
    for page_set, page, label in _labelled_pages(data):
        kind, function, site = label.get("type"), label.get("function"), site_of(page.url)
        is_reading = None
        if page_set == "business" or site in offers or kind == "service":
            is_reading = False
        elif kind or function == Function.NON_SERVICE or page_set == "europe":
            is_reading = True
        things = read_markup(page)
        addresses = find_addresses(page, things, lookup)
        entries = find_entries(page, addresses)
        names = rank_names(page, name_clues(things, entries, choose_images(page, things)))
        name = names[0].value if names else ""
        yield Example(
            page_set=page_set,
            page=page,
            things=things,
            addresses=addresses,
            entries=entries,
            name=name,
            features=page_features(page, things, name),
            function=function,
            is_reading=is_reading,
            is_publishers=site in publishers or kind in ("forum", "documentation"),
        )


def _labelled_pages(data: Path) -> Iterator[tuple[str, Page, dict[str, str]]]:
    """Yields each page once, with the labels of every set that it is in."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for page_set in SETS:
        with (data / f"pages/{page_set}.jsonl").open(encoding="utf-8") as rows:
            for row in map(json.loads, rows):
                labels[row["url"]] |= row
    for page_set in SETS:
        with (data / f"pages/{page_set}.warc.gz").open("rb") as file:
            for record in read_records(file):
                saved = record.response.document
                label = labels.pop(saved.url, None)
                if label:
                    yield page_set, Page.parse(saved.body, saved.url, saved.content_type), label


def train(examples: list[Example]) -> GenreModel:
    sites_with_feature = defaultdict(set)
    reading, publishers = [], []
    for example in examples:
        for name in example.features:
            sites_with_feature[name].add(example.site)
        if example.is_reading is not None:
            reading.append((example, example.is_reading))
        publishers.append((example, example.is_publishers))
    names = set(READING_PRIOR)
    for name, sites in sites_with_feature.items():
        if len(sites) >= MIN_SITES or not name.startswith(LINK_PREFIX):
            names.add(name)
    return GenreModel(
        _fit(reading, sorted(names), READING_PRIOR),
        _fit(publishers, list(PUBLISHER_PRIOR), PUBLISHER_PRIOR),
    )


def _fit(labelled: list[tuple[Example, bool]], names: list[str], start: Features) -> Features:
    """Fits a logistic regression with a prior around `start`. A site's pages share one vote."""
    pages = Counter(example.site for example, _ in labelled)
    rows, site_shares, answers = [], [], []
    for example, answer in labelled:
        rows.append([example.features.get(name, name == BIAS) for name in names])
        site_shares.append(pages[example.site] ** -0.5)
        answers.append(answer)
    features, votes, truth = np.array(rows), np.array(site_shares), np.array(answers, float)
    prior = np.array([start.get(name, 0) for name in names], float)
    is_link = [name.startswith(LINK_PREFIX) for name in names]
    strength = np.where(is_link, LINK_PRIOR_STRENGTH, PRIOR_STRENGTH)
    weights = np.zeros(len(names))
    for _ in range(NEWTON_STEPS):
        probabilities = 1 / (1 + np.exp(-features @ weights))
        gradient = features.T @ (votes * (probabilities - truth)) + strength * (weights - prior)
        hessian = (features.T * votes * probabilities * (1 - probabilities)) @ features
        hessian += np.diag(strength)
        weights -= np.linalg.solve(hessian, gradient)
    kept = {}
    for name, weight in zip(names, weights.round(2).tolist(), strict=True):
        if abs(weight) >= MIN_WEIGHT or name == BIAS:
            kept[name] = weight
    return kept


def report(examples: list[Example], lookup: Lookup) -> None:
    models = []
    for fold in range(FOLDS):
        models.append(train([example for example in examples if example.fold != fold]))
    for page_sets in (("modern",), ("modern", "europe")):
        right = defaultdict(list)
        for example in examples:
            if example.function and example.page_set in page_sets:
                right[example.function].append(
                    example.verdict(models[example.fold], lookup) == example.function
                )
        recalls = ", ".join(f"{name} {sum(hits)}/{len(hits)}" for name, hits in right.items())
        print(f"{' and '.join(page_sets)}: {mean(map(mean, right.values())):.3f} ({recalls})")
    print("With every address hidden, the share judged rightly as an offer or as reading:")
    groups = defaultdict(list)
    for example in examples:
        if example.is_reading is not None:
            is_dropped = (
                example.verdict(models[example.fold], lookup, False) is Function.NON_SERVICE
            )
            groups[example.is_reading, example.page_set].append(is_dropped == example.is_reading)
    for (is_reading, page_set), hits in sorted(groups.items()):
        truth = "reading" if is_reading else "offer"
        print(f"  {truth:<8}{page_set:<9}{mean(hits):.3f} of {len(hits)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("--train", action="store_true", help=f"also rewrite {WEIGHTS_FILE.name}")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mopsi.settings")
    django.setup()
    from gazetteer.current import current_gazetteer

    examples = list(load_examples(options.data, current_gazetteer()))
    report(examples, current_gazetteer())
    if options.train:
        stored = {"version": FORMAT_VERSION} | asdict(train(examples))
        WEIGHTS_FILE.write_text(json.dumps(stored, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    main()
