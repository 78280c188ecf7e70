"""The labelled pages that the reader is measured on and learns from."""

import json
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from extractors.html.urls import site_of
from extractors.page import Page
from search.archive.warc import read_records
from search.responses import Document

FOLDS = 5
_WORD = re.compile(r"\w+")


@dataclass(frozen=True, slots=True)
class LabelledPage:
    document: Document
    type: str
    kind: str | None
    text: str

    @property
    def fold(self) -> int:
        """Returns the site's fold, so that one site is never on both sides of a split."""
        return zlib.crc32(site_of(self.document.url).encode()) % FOLDS

    def parse(self) -> Page:
        return Page.parse(self.document.body, self.document.url, self.document.content_type)


def load_pages(data: Path) -> list[LabelledPage]:
    with (data / "pages/reader.jsonl").open(encoding="utf-8") as lines:
        labels = {label["url"]: label for label in map(json.loads, lines)}
    with (data / "pages/reader.warc.gz").open("rb") as file:
        documents = [record.response.document for record in read_records(file)]
    pages = []
    for document in documents:
        label = labels.get(document.url)
        if label:
            pages.append(LabelledPage(document, label["type"], label.get("kind"), label["text"]))
    return pages


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def word_f1(text: str, truth: str) -> float:
    found, wanted = Counter(words_of(text)), Counter(words_of(truth))
    total = found.total() + wanted.total()
    if not total:
        return 1.0
    return 2 * (found & wanted).total() / total
