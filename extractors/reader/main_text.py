"""Chooses the lines that are a page's main text."""

import numpy as np

from extractors.reader.features import context_features, line_features
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.model import ReaderModel


def main_text_probabilities(layout: Layout, model: ReaderModel) -> Floats:
    """Returns for each line the probability that it is main text."""
    features = line_features(layout)
    first = model.lines.probabilities(features)
    second = model.lines_in_context.probabilities(
        np.hstack([features, context_features(layout, first)])
    )
    return (first + second) / 2


def likeliest_lines(layout: Layout, probabilities: Floats) -> Mask:
    """Marks the lines that give the best expected F1. An unclear page gets a lower threshold."""
    order = np.argsort(-probabilities)
    lengths = layout.lengths[order]
    expected = np.cumsum(probabilities[order] * lengths)
    best = np.argmax(expected / (np.cumsum(lengths) + expected[-1]))
    return np.asarray(probabilities >= probabilities[order[best]])
