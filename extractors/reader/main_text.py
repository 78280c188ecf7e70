"""Chooses the lines that are a page's main text."""

import numpy as np

from extractors.reader.features import context_features, line_features
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.model import ReaderModel


def main_text_chances(layout: Layout, model: ReaderModel) -> Floats:
    """For each line, how likely it is to be main text."""
    features = line_features(layout)
    first = model.lines.chances(features)
    second = model.lines_in_context.chances(np.hstack([features, context_features(layout, first)]))
    return (first + second) / 2


def likeliest_lines(layout: Layout, chances: Floats) -> Mask:
    """The lines that give the best expected F1: on a doubtful page the bar is lower."""
    order = np.argsort(-chances)
    lengths = layout.lengths[order]
    expected = np.cumsum(chances[order] * lengths)
    best = np.argmax(expected / (np.cumsum(lengths) + expected[-1]))
    return np.asarray(chances >= chances[order[best]])
