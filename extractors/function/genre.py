"""Two questions about a page, each answered by a logistic regression over its signs."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extractors.function.signs import Signs

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""Written by `python -m benchmarks.function DATA --train`."""
FORMAT_VERSION = 1
BIAS = "any page"


@dataclass(frozen=True, slots=True)
class GenreModel:
    reading: Signs
    """Weights for: is the page an article, a thread or a catalogue, and not what a firm offers?"""
    publisher: Signs
    """Weights for: is the site a newspaper, a forum or a work of reference?"""


@cache
def shipped_model() -> GenreModel:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    if stored["version"] != FORMAT_VERSION:
        raise ValueError(f"{WEIGHTS_FILE} is not in format {FORMAT_VERSION}.")
    return GenreModel(stored["reading"], stored["publisher"])


def weighed(signs: Signs, weights: Signs) -> Signs:
    """Each sign's share in the log of the odds for a yes."""
    shares = {name: value * weights[name] for name, value in signs.items() if name in weights}
    return shares | {BIAS: weights[BIAS]}


def total(shares: Signs) -> float:
    return sum(shares.values())
