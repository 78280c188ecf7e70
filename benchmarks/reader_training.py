"""Learns the reader's weights: python -m benchmarks.reader_training DATA"""

import argparse
import json
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
from rapidfuzz.distance import LCSseq
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks.reader_pages import LabelledPage, load_pages, words_of
from extractors.reader.features import context_features, line_features
from extractors.reader.layout import Floats, Layout, Mask
from extractors.reader.model import FORMAT, WEIGHT_UNIT, WEIGHTS_PATH, Network, ReaderModel
from extractors.reader.page_type import PageType, page_features

HIDDEN_UNITS = 32
ROUNDS = 8
"""Each round draws new lines. The weights of the later half are averaged."""
LINES_PER_PAGE = 100
MIN_MOVED_LINE_WORDS = 6
DROPOUT = 0.15
"""This share of features is hidden from each drawn line, so that none becomes indispensable."""
REGULARISATION = 0.15
KIND_REGULARISATION = 25
# Services, products and forums have no kind in the labels. People read them as content.
WEIGHTS_OF_TYPES = {"product": 0.3, "forum": 0.3}


@dataclass(frozen=True, slots=True)
class Example:
    page: LabelledPage
    layout: Layout
    features: Floats
    is_main: Mask


def prepare(pages: list[LabelledPage]) -> list[Example]:
    examples = []
    for page in pages:
        layout = Layout(page.parse())
        if layout.page.lines:
            is_main = _main_lines(layout, page.text)
            examples.append(Example(page, layout, line_features(layout), is_main))
    return examples


def _main_lines(layout: Layout, text: str) -> Mask:
    """Finds the labelled text in the page, by aligning their word pairs."""
    truth = words_of(text)
    lines, words = [], []
    for page_line in layout.page.lines:
        lines.append(words_of(page_line.text))
        words.extend(lines[-1])
    aligned = np.zeros(len(words) + 1, np.bool_)
    for block in LCSseq.editops(list(pairwise(words)), list(pairwise(truth))).as_matching_blocks():
        aligned[block.a : block.a + block.size + bool(block.size)] = True
    parts = np.split(aligned, np.cumsum([len(line) for line in lines]))[:-1]
    is_main = np.array([2 * part.sum() > len(part) for part in parts])
    # Some labels have paragraphs in another order than the page's source.
    whole = " ".join(truth)
    seen = set()
    for line, found in zip(lines, is_main, strict=True):
        if found:
            seen.add(" ".join(line))
    for number, line in enumerate(lines):
        phrase = " ".join(line)
        if len(line) >= MIN_MOVED_LINE_WORDS and phrase not in seen and phrase in whole:
            is_main[number] = True
            seen.add(phrase)
    return is_main


def train(examples: list[Example]) -> ReaderModel:
    lines, first = _fit_with_held_out_predictions(examples)
    in_context = []
    for example, predicted in zip(examples, first, strict=True):
        context = context_features(example.layout, predicted)
        in_context.append(replace(example, features=np.hstack([example.features, context])))
    lines_in_context, second = _fit_with_held_out_predictions(in_context)
    probabilities = [(a + b) / 2 for a, b in zip(first, second, strict=True)]
    return ReaderModel(lines, lines_in_context, _fit_kind(examples, probabilities))


def _fit_with_held_out_predictions(examples: list[Example]) -> tuple[Network, list[Floats]]:
    """Fits a network. Also returns out-of-fold predictions, for the next stage to learn from."""
    networks = []
    for part in range(3):
        networks.append(_fit_lines([one for one in examples if one.page.fold % 3 != part]))
    predictions = []
    for example in examples:
        predictions.append(networks[example.page.fold % 3].probabilities(example.features))
    return _fit_lines(examples), predictions


def _fit_lines(examples: list[Example]) -> Network:
    random = np.random.default_rng(0)
    features = np.vstack([example.features for example in examples])
    is_main = np.concatenate([example.is_main for example in examples])
    line_weights = np.concatenate([_line_weights(example) for example in examples])
    scaler = _scaler(features)
    perceptron = MLPClassifier(
        (HIDDEN_UNITS,),
        alpha=REGULARISATION,
        batch_size=256,
        learning_rate_init=0.003,
        random_state=0,
    )
    snapshots = []
    for _ in range(ROUNDS):
        drawn = random.choice(
            len(line_weights), LINES_PER_PAGE * len(examples), p=line_weights / line_weights.sum()
        )
        inputs = scaler.standardised(features[drawn])
        inputs *= (random.random(inputs.shape, np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        perceptron.partial_fit(inputs, is_main[drawn], classes=[False, True])
        layers = zip(perceptron.coefs_, perceptron.intercepts_, strict=True)
        snapshots.append([np.vstack(layer) for layer in layers])
    later = zip(*snapshots[ROUNDS // 2 :], strict=True)
    return replace(scaler, layers=[np.mean(layer, axis=0) for layer in later])


def _line_weights(example: Example) -> np.ndarray:
    """Returns roughly each line's effect on its page's F1, with more weight for short lines."""
    lengths = example.layout.lengths.astype(np.float64)
    damped = lengths**0.7
    main_share = max(lengths[example.is_main].sum() / lengths.sum(), 0.25)
    return np.asarray(damped / damped.sum() / main_share)


def _fit_kind(examples: list[Example], probabilities: list[Floats]) -> Network:
    rows, labels, type_weights = [], [], []
    for example, predicted in zip(examples, probabilities, strict=True):
        rows.append(page_features(example.layout, predicted))
        labels.append(example.page.kind == PageType.INDEX)
        type_weights.append(WEIGHTS_OF_TYPES.get(example.page.type, 1.0))
    features, is_index, weights = np.array(rows), np.array(labels), np.array(type_weights)
    weights[is_index] *= weights[~is_index].sum() / is_index.sum()
    scaler = _scaler(features)
    regression = LogisticRegression(C=1 / KIND_REGULARISATION, max_iter=1000)
    regression.fit(scaler.standardised(features), is_index, sample_weight=weights)
    layer = np.vstack([regression.coef_.T, regression.intercept_]).astype(np.float32)
    return replace(scaler, layers=[layer])


def _scaler(features: Floats) -> Network:
    # The floor keeps a rare flag from counting as many deviations.
    return Network(features.mean(axis=0), np.maximum(features.std(axis=0), 0.15), [])


def save(model: ReaderModel) -> None:
    networks = {field.name: _stored(getattr(model, field.name)) for field in fields(model)}
    stored = {"format": FORMAT, "networks": networks}
    WEIGHTS_PATH.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def _stored(network: Network) -> dict[str, object]:
    return {
        "means": network.means.astype(float).round(3).tolist(),
        "deviations": network.deviations.astype(float).round(3).tolist(),
        "layers": [np.rint(layer / WEIGHT_UNIT).astype(int).tolist() for layer in network.layers],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds pages/")
    save(train(prepare(load_pages(parser.parse_args().data))))
    print(f"Wrote {WEIGHTS_PATH}")


if __name__ == "__main__":
    main()
