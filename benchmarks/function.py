"""Page function, cross-validated by site: python -m benchmarks.function DATA [--train]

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
FEWEST_SITES = 15
"""A link's label is a sign if so many sites have it."""
PULL, LINK_PULL = 1.0, 6.0
"""How firmly a weight is held to its starting value."""
NEWTON_STEPS = 12

# The labelled pages have few local news reports and few tiny sites, so learning starts from these.
_OTHERS_WORDS = {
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
START_OF_PUBLISHER: Features = {BIAS: -3, **_OTHERS_WORDS, **_NEWS, **_BUSINESS}
START_OF_READING: Features = {**START_OF_PUBLISHER, BIAS: -2, "post markup": 2, "article URL": 2}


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
        found = (self.addresses, self.entries) if with_addresses else ([], [])
        return classify(self.page, self.things, *found, self.name, lookup, model).function


def load_examples(data: Path, lookup: Lookup) -> Iterator[Example]:
    sites = tomllib.loads(Path(__file__).with_name("function_labels.toml").read_text())
    publishers, offers = (set(sites[name].split()) for name in ("publishers", "offers"))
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
            *(page_set, page, things, addresses, entries, name, page_features(page, things, name)),
            *(function, is_reading, site in publishers or kind in ("forum", "documentation")),
        )


def _labelled_pages(data: Path) -> Iterator[tuple[str, Page, dict[str, str]]]:
    """Each once, with the labels of every set that it is in."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for page_set in SETS:
        with (data / f"pages/{page_set}.jsonl").open(encoding="utf-8") as rows:
            for row in map(json.loads, rows):
                labels[row["url"]] |= row
    for page_set in SETS:
        with (data / f"pages/{page_set}.warc.gz").open("rb") as file:
            for saved in (record.response.document for record in read_records(file)):
                if label := labels.pop(saved.url, None):
                    yield page_set, Page.parse(saved.body, saved.url, saved.content_type), label


def train(examples: list[Example]) -> GenreModel:
    seen = {(name, example.site) for example in examples for name in example.features}
    sites = Counter(name for name, _ in seen)
    names = [n for n in sorted(sites) if sites[n] >= FEWEST_SITES or not n.startswith(LINK_PREFIX)]
    reading = [(e, e.is_reading) for e in examples if e.is_reading is not None]
    return GenreModel(
        _fit(reading, sorted({*names, *START_OF_READING}), START_OF_READING),
        _fit([(e, e.is_publishers) for e in examples], [*START_OF_PUBLISHER], START_OF_PUBLISHER),
    )


def _fit(labelled: list[tuple[Example, bool]], names: list[str], start: Features) -> Features:
    """Logistic regression with a Gaussian prior around `start`. A site's pages share one vote."""
    pages = Counter(example.site for example, _ in labelled)
    votes = np.array([pages[example.site] ** -0.5 for example, _ in labelled])
    features = np.array(
        [[e.features.get(name, name == BIAS) for name in names] for e, _ in labelled]
    )
    truth = np.array([answer for _, answer in labelled], float)
    prior = np.array([start.get(name, 0) for name in names], float)
    pull = np.array([LINK_PULL if name.startswith(LINK_PREFIX) else PULL for name in names])
    weights = np.zeros(len(names))
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-features @ weights))
        slope = features.T @ (votes * (chances - truth)) + pull * (weights - prior)
        curvature = (features.T * votes * chances * (1 - chances)) @ features + np.diag(pull)
        weights -= np.linalg.solve(curvature, slope)
    rounded = zip(names, weights.round(2).tolist(), strict=True)
    return {name: weight for name, weight in rounded if abs(weight) >= 0.05 or name == BIAS}


def report(examples: list[Example], lookup: Lookup) -> None:
    models = [train([e for e in examples if e.fold != fold]) for fold in range(FOLDS)]
    for page_sets in (("modern",), ("modern", "europe")):
        right = defaultdict(list)
        for e in examples:
            if e.function and e.page_set in page_sets:
                right[e.function].append(e.verdict(models[e.fold], lookup) == e.function)
        recalls = ", ".join(f"{name} {sum(hits)}/{len(hits)}" for name, hits in right.items())
        print(f"{' and '.join(page_sets)}: {mean(map(mean, right.values())):.3f} ({recalls})")
    print("With every address hidden, the share judged rightly as an offer or as reading:")
    groups = defaultdict(list)
    for e in examples:
        if e.is_reading is not None:
            is_dropped = e.verdict(models[e.fold], lookup, False) is Function.NON_SERVICE
            groups[e.is_reading, e.page_set].append(is_dropped == e.is_reading)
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
