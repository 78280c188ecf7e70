"""The reader's learnt weights, which `python -m benchmarks.reader_training` makes."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from extractors.reader.layout import Floats

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
FORMAT = 1
# A page unlike any that was learnt from must not outvote everything by one extreme value.
FURTHEST_DEVIATION = 5
# For a larger product numpy wakes threads, which burn more CPU time than they save.
ROWS_AT_ONCE = 40
WEIGHT_UNIT = 0.002
"""Weights are stored as whole numbers of this."""


@dataclass(frozen=True, slots=True)
class Network:
    """A perceptron over standardised features. With one layer it is logistic regression."""

    means: Floats
    deviations: Floats
    layers: list[Floats]
    """In each, the last row holds the biases."""

    def standardised(self, features: Floats) -> Floats:
        scores = features - self.means
        scores /= self.deviations
        return np.clip(scores, -FURTHEST_DEVIATION, FURTHEST_DEVIATION, out=scores)

    def chances(self, features: Floats) -> Floats:
        values = self.standardised(features)
        starts = range(0, len(values), ROWS_AT_ONCE)
        for number, layer in enumerate(self.layers):
            inputs, weights = np.maximum(values, 0) if number else values, layer[:-1]
            values = np.concatenate([inputs[n : n + ROWS_AT_ONCE] @ weights for n in starts])
            values += layer[-1]
        chances: Floats = (1 + np.tanh(values[:, 0] / 2)) / 2
        return chances


@dataclass(frozen=True, slots=True)
class ReaderModel:
    lines: Network
    lines_in_context: Network
    kind: Network


@cache
def shipped_model() -> ReaderModel:
    stored = json.loads(WEIGHTS_PATH.read_text())
    if stored["format"] != FORMAT:
        raise ValueError(f"{WEIGHTS_PATH} is not in format {FORMAT}.")
    networks = {
        name: Network(
            np.array(network["means"], np.float32),
            np.array(network["deviations"], np.float32),
            [np.array(layer, np.float32) * WEIGHT_UNIT for layer in network["layers"]],
        )
        for name, network in stored["networks"].items()
    }
    return ReaderModel(**networks)
