"""Two logistic regressions that tell articles and publishers from businesses."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from extractors.function.features import Features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
"""`python -m benchmarks.function DATA --train` writes this file."""
FORMAT_VERSION = 1
BIAS = "any page"


@dataclass(frozen=True, slots=True)
class GenreModel:
    reading: Features
    """These weights tell an article, a thread or a catalogue from what a firm offers."""
    publisher: Features
    """These weights tell a newspaper, a forum or a work of reference from other sites."""


@cache
def shipped_model() -> GenreModel:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    if stored["version"] != FORMAT_VERSION:
        raise ValueError(f"{WEIGHTS_FILE} is not in format {FORMAT_VERSION}.")
    return GenreModel(stored["reading"], stored["publisher"])


def contributions(features: Features, weights: Features) -> Features:
    """Returns each feature's contribution to the log-odds, and the bias."""
    shares = {}
    for name, value in features.items():
        if name in weights:
            shares[name] = value * weights[name]
    return shares | {BIAS: weights[BIAS]}


def total(shares: Features) -> float:
    return sum(shares.values())
