"""Method A, the title tag analyser: the best segment of the title and meta tags."""

import re

from extractors.names.text import dice, name_key
from extractors.page import Page
from extractors.results import Candidate
from extractors.urls import site_of

_DELIMITER = re.compile(r"\s[-–—/]+\s|[|•·»«]|:+\s")


def analyse_title_tag(page: Page) -> list[Candidate]:
    host = name_key(site_of(page.url).rpartition(".")[0])
    segments = [segment.strip() for segment in _DELIMITER.split(page.title)]
    segments.append(page.meta.get("og:site_name", ""))
    found = [Candidate(text, dice(name_key(text), host)) for text in segments if text]
    return sorted(found, key=lambda candidate: -candidate.score)
