"""The learnt weights, which `python -m benchmarks.names DATA --train` makes."""

import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from extractors.results import Candidate

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
FORMAT_VERSION = 1
MAX_REASONS = 8
BIAS = "any candidate"

Features = dict[str, float]
"""Features say what is true of a candidate, in words that `--explain` can show."""


@dataclass(frozen=True)
class NameModel:
    patterns: frozenset[str]
    """These are the part-of-speech patterns of known names."""
    titler: Features
    combination: Features

    def save(self, path: Path) -> None:
        data = {"version": FORMAT_VERSION} | asdict(self) | {"patterns": sorted(self.patterns)}
        path.write_text(json.dumps(data, indent=1) + "\n", encoding="utf-8")


@cache
def shipped_model() -> NameModel:
    data = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    if data["version"] != FORMAT_VERSION:
        raise ValueError(f"{WEIGHTS_FILE} is not in format {FORMAT_VERSION}.")
    return NameModel(frozenset(data["patterns"]), data["titler"], data["combination"])


def rank(options: dict[str, Features], weights: Features, explain: bool = False) -> list[Candidate]:
    """Returns the best first. A score is the log of the odds against "none of these"."""
    candidates = []
    for text, features in options.items():
        score = weights.get(BIAS, 0)
        for name, value in features.items():
            if value:
                score += weights.get(name, 0) * value
        reasons = _reasons(features, weights) if explain else ()
        candidates.append(Candidate(text, score, reasons))
    return sorted(candidates, key=lambda candidate: -candidate.score)


def _reasons(features: Features, weights: Features) -> tuple[str, ...]:
    """Returns the features that weighed most, each with its share of the score."""
    shares = [(weights.get(name, 0) * value, name) for name, value in features.items()]
    shares.sort(key=lambda share: -abs(share[0]))
    return tuple(f"{name} {share:+.2f}" for share, name in shares[:MAX_REASONS] if share)
