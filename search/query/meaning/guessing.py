"""Finds the listed phrase that some words are most like."""

import json
import logging
from collections import defaultdict
from functools import lru_cache
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings

from search.query.reference import word_rank
from search.query.sentence import tokens_of

if TYPE_CHECKING:
    from search.query.meaning.encoder import Encoder, Vectors

FORMAT = 1
VECTORS = "vectors.npy"
PHRASES = "phrases.json"
"""This file is written last: until it is there, there is no model."""
NEIGHBOURS = 8
SHARPNESS = 25
"""A neighbour that is 0.04 less alike has about a third of the vote."""
MAX_COMMON_WORD_RANK = 12_000

logger = logging.getLogger(__name__)


class Guess(NamedTuple):
    kinds: str
    """These are the kinds' ids, the best first."""
    similarity: float
    support: int
    """This many of the nearest phrases agree."""


class _Model(NamedTuple):
    encoder: "Encoder"
    vectors: "Vectors"
    meanings: list[str]
    spans: dict[str, tuple[int, int]]
    """Each language has one range of rows."""


def model_folder() -> Path:
    return Path(settings.MOPSI_HOME, "model")


def guess_meaning(text: str, languages: tuple[str, ...]) -> Guess | None:
    """Returns None without a model, and for rare words alone, which it would take for anything."""
    folder = model_folder()
    if not _has_common_word(text, languages) or not (folder / PHRASES).exists():
        return None
    return _guess(text, languages, folder)


def _has_common_word(text: str, languages: tuple[str, ...]) -> bool:
    for token in tokens_of(text):
        rank = word_rank(token.word, languages)
        if rank is not None and rank < MAX_COMMON_WORD_RANK:
            return True
    return False


@lru_cache(maxsize=1000)
def _guess(text: str, languages: tuple[str, ...], folder: Path) -> Guess | None:
    model = _load_model(folder)
    if model is None:
        return None
    similarities = model.vectors @ model.encoder.encode([text])[0]
    for language, (start, stop) in model.spans.items():
        if language not in languages:  # Its odd words resemble all other odd words.
            similarities[start:stop] = 0
    nearest = (-similarities).argsort()[:NEIGHBOURS]
    votes: defaultdict[str, float] = defaultdict(float)
    for row in nearest:
        votes[model.meanings[row].split()[0]] += exp(SHARPNESS * similarities[row])
    winner = max(votes, key=votes.__getitem__)
    agreeing = [row for row in nearest if model.meanings[row].split()[0] == winner]
    return Guess(model.meanings[agreeing[0]], float(similarities[agreeing[0]]), len(agreeing))


@lru_cache(maxsize=1)
def _load_model(folder: Path) -> _Model | None:
    import numpy as np

    from search.query.meaning.encoder import Encoder

    try:
        listed = json.loads((folder / PHRASES).read_bytes())
        if listed["format"] > FORMAT:
            raise ValueError("a newer release wrote it")
        vectors = np.load(folder / VECTORS, mmap_mode="r")
        return _Model(Encoder(folder), vectors, listed["meanings"], listed["spans"])
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        logger.warning("The model cannot be read (%s). Run mopsi model download.", error)
        return None
