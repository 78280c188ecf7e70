"""Loads and runs the reader's networks, which `python -m benchmarks.reader_training` trains."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from extractors.reader.layout import Floats

WEIGHTS_PATH = Path(__file__).with_name("weights.json")
FORMAT = 1
# Features are clipped, so that one extreme value on an unusual page cannot decide the result.
MAX_DEVIATIONS = 5
# For a larger product numpy wakes threads, which burn more CPU time than they save.
MAX_BATCH_ROWS = 40
WEIGHT_UNIT = 0.002
"""Weights are stored as whole multiples of this."""


@dataclass(frozen=True, slots=True)
class Network:
    """This is a perceptron over standardised features. One layer makes it logistic regression."""

    means: Floats
    deviations: Floats
    layers: list[Floats]
    """In each layer, the last row holds the biases."""

    def standardised(self, features: Floats) -> Floats:
        scores = features - self.means
        scores /= self.deviations
        return np.clip(scores, -MAX_DEVIATIONS, MAX_DEVIATIONS, out=scores)

    def probabilities(self, features: Floats) -> Floats:
        values = self.standardised(features)
        starts = range(0, len(values), MAX_BATCH_ROWS)
        for number, layer in enumerate(self.layers):
            if number > 0:
                values = np.maximum(values, 0)
            weights = layer[:-1]
            batches = [values[start : start + MAX_BATCH_ROWS] @ weights for start in starts]
            values = np.concatenate(batches)
            values += layer[-1]
        probabilities: Floats = (1 + np.tanh(values[:, 0] / 2)) / 2
        return probabilities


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
    networks = {}
    for name, network in stored["networks"].items():
        means = np.array(network["means"], np.float32)
        deviations = np.array(network["deviations"], np.float32)
        layers = [np.array(layer, np.float32) * WEIGHT_UNIT for layer in network["layers"]]
        networks[name] = Network(means, deviations, layers)
    return ReaderModel(**networks)
