"""Scores the choice of pictures by cross-validation over sites, and learns the shipped weights.

python -m benchmarks.pictures DATA [--train] [--errors]
"""

import argparse
import json
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from statistics import fmean
from urllib.parse import unquote, urlsplit

import numpy as np
from warcio import ArchiveIterator

from extractors.details import find_date, find_opening_hours, find_phone
from extractors.html.urls import site_of
from extractors.images import Pictures, choose_images
from extractors.images.categories import BANNER_RATIO, Category, aspect_ratio, categorise
from extractors.images.logos import find_logo
from extractors.images.ranking import WEIGHTS_FILE, Weights, rank
from extractors.images.sources import Image as PageImage
from extractors.images.sources import gather, words_in
from extractors.markup import read_markup
from extractors.page import Page
from extractors.segmentation import segment

SCORED_SETS = ("images", "undeclared-images")
# How much a page counts in training. The last three have no image labels: there the picture that
# a page declares stands in, which the ranking never sees. Old pages are few, so they count more.
PAGE_WEIGHTS = {
    "images": 5.0,
    "undeclared-images": 1.0,
    "modern": 0.7,
    "europe": 0.7,
    "reader": 0.7,
}
FOLDS = 10
REGULARISATION, STEPS, STEP_SIZE, MOMENTUM = 6.0, 150, 0.5, 0.9

Files = dict[str, tuple[str | None, bytes]]
GOOD_AREA = 10_000


def best_by_category(images: list[PageImage], title_words: set[str]) -> PageImage | None:
    """Chooses as published: the image with most points in the first category that has any."""

    def rank(image: PageImage) -> tuple[Category, int]:
        points = (
            image.width * image.height >= GOOD_AREA,
            aspect_ratio(image) <= BANNER_RATIO,
            bool(image.alt),
            not title_words.isdisjoint(words_in(f"{image.alt} {image.file_name}")),
            image.file_name.endswith((".jpg", ".jpeg")),
        )
        return categorise(image), -sum(points)

    return min(images, key=rank, default=None)


@dataclass
class Example:
    set_name: str
    page: Page
    files: Files
    right: set[str]
    options: list[tuple[list[str], bool]]
    """These are each image's facts, and whether it is a right answer."""

    @property
    def fold(self) -> int:
        return zlib.crc32(site_of(self.page.url).encode()) % FOLDS

    @property
    def has_right_option(self) -> bool:
        return any(is_right for _, is_right in self.options)

    def load(self, url: str) -> bytes | None:
        return self.files.get(url.replace(" ", "%20"), (None, None))[1]


def image_key(url: str | None) -> str:
    """Returns a key that is the same for a picture in any folder, format and size."""
    path = PurePosixPath(unquote(urlsplit(url or "").path))
    return re.sub(r"[-_]\d+x\d*$", "", path.stem.lower())


def read_warc(path: Path) -> Files:
    files = {}
    with path.open("rb") as file:
        for record in ArchiveIterator(file):
            if record.rec_type == "response":
                url = record.rec_headers["WARC-Target-URI"]
                files[url] = (record.http_headers["Content-Type"], record.content_stream().read())
    return files


def read_examples(folder: Path) -> Iterator[Example]:
    seen = set()
    for name in PAGE_WEIGHTS:
        files = read_warc(folder / f"{name}.warc.gz")
        for label in map(json.loads, (folder / f"{name}.jsonl").read_bytes().splitlines()):
            url = label["url"]
            if url in seen:
                continue
            seen.add(url)
            page = Page.parse(files[url][1], url, files[url][0])
            declared = page.meta.get("og:image", "logo")
            fallback = [] if "logo" in declared else [declared]
            right = set(map(image_key, label.get("images", fallback)))
            options = []
            if right:
                for one in rank(page, find_logo(page), {}):
                    options.append((one.facts, image_key(one.image.src) in right))
            example = Example(name, page, files, right, options)
            if name in SCORED_SETS:
                yield example
            elif example.has_right_option:
                yield replace(example, files={})


def train(examples: list[Example]) -> Weights:
    """Fits a softmax regression, whose weights make each page's right images likeliest."""
    examples = [example for example in examples if example.has_right_option]
    options = []
    for example in examples:
        options.extend(example.options)
    all_facts = set()
    for facts, _ in options:
        all_facts.update(facts)
    names = sorted(all_facts)
    columns = {name: column for column, name in enumerate(names)}
    table = np.zeros((len(options), len(names)), np.float32)
    for row, (facts, _) in enumerate(options):
        table[row, [columns[fact] for fact in facts]] = 1
    is_right = np.array([right for _, right in options])
    pages = np.repeat(np.arange(len(examples)), [len(e.options) for e in examples])
    counts = np.array([PAGE_WEIGHTS[example.set_name] for example in examples])
    weights, velocity = np.zeros(len(names)), np.zeros(len(names))
    for _ in range(STEPS):
        odds = np.exp(table @ weights.astype(np.float32))
        chosen = odds / np.bincount(pages, odds)[pages]
        wanted = odds * is_right / np.bincount(pages, odds * is_right)[pages]
        gradient = (counts[pages] * (chosen - wanted)).astype(
            np.float32
        ) @ table + REGULARISATION * weights
        velocity = MOMENTUM * velocity - STEP_SIZE * gradient / counts.sum()
        weights += velocity
    return {name: round(float(weight), 2) for name, weight in zip(names, weights, strict=True)}


def answers(example: Example, weights: Weights) -> dict[str, str | None]:
    page, things = example.page, read_markup(example.page)
    published = best_by_category(gather(page), words_in(page.title))
    return {
        "published categories alone": published.src if published else None,
        "Mopsi, from the page alone": Pictures(page, things, None, weights).image,
        "Mopsi, with the image files": Pictures(page, things, example.load, weights).image,
    }


def report_accuracy(examples: list[Example], list_errors: bool) -> None:
    hits: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for fold in range(FOLDS):
        weights = train([example for example in examples if example.fold != fold])
        for example in examples:
            if example.fold != fold or example.set_name not in SCORED_SETS:
                continue
            for method, url in answers(example, weights).items():
                hits[example.set_name, method].append(image_key(url) in example.right)
            if list_errors and image_key(url) not in example.right:
                print(f"{example.page.url}: {url}, not {sorted(example.right)}")
    for (name, method), found in hits.items():
        print(f"{name:18} {method:28} {fmean(found):.2f} of {len(found)} pages")


def report_speed(folder: Path) -> None:
    def pictures(page: Page) -> object:
        chosen = choose_images(page, things)
        return chosen.image, chosen.logo, chosen.logo_alt

    def details(page: Page) -> object:
        lines = range(len(page.lines))
        hours = find_opening_hours(page, lines)
        return find_phone(page, lines, "US"), hours, find_date(page, things, has_service=True)

    jobs: dict[str, Callable[[Page], object]] = {
        "pictures": pictures,
        "phone, hours and date": details,
        "segmentation": segment,
    }
    seconds: dict[str, float] = defaultdict(float)
    files = read_warc(folder / "modern.warc.gz")
    find_phone(Page.parse("Tel. 503-555-0142"), range(1), "US")  # Loads the tables.
    for url, (content_type, body) in files.items():
        start = time.process_time()
        page = Page.parse(body, url, content_type)
        seconds["Page.parse"] += time.process_time() - start
        # Every extractor shares these, so none of ours is charged for them.
        things, _ = read_markup(page), (page.text, page.meta, page.links)
        for name, job in jobs.items():
            start = time.process_time()
            job(page)
            seconds[name] += time.process_time() - start
    for name, total in seconds.items():
        share = total / seconds["Page.parse"]
        print(f"{name:22} {1000 * total / len(files):4.1f} ms a page, {share:.2f} of Page.parse")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    parser.add_argument("--train", action="store_true", help="write the shipped weights anew")
    parser.add_argument("--errors", action="store_true", help="list each wrong choice")
    arguments = parser.parse_args()
    examples = list(read_examples(arguments.data / "pages"))
    if arguments.train:
        learnt = json.dumps({"version": 1, "weights": train(examples)}, indent=1)
        WEIGHTS_FILE.write_text(learnt + "\n", encoding="utf-8")
    report_accuracy(examples, arguments.errors)
    del examples
    report_speed(arguments.data / "pages")


if __name__ == "__main__":
    main()
