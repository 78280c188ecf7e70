"""Finds the listed phrase that some words are most like."""

import json
import logging
from collections import defaultdict
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.conf import settings

from search.query.phrases import tokens_of
from search.query.reference import word_rank

if TYPE_CHECKING:
    from search.query.meaning.encoder import Encoder, Vectors

FORMAT = 1
PHRASES, VECTORS = "phrases.json", "vectors.npy"
"""The first is written last: until it is there, there is no model."""
NEIGHBOURS = 8
SHARPNESS = 25
"""A neighbour that is 0.04 less alike has about a third of the vote."""
SHORTEST_COMPOUND = 9

logger = logging.getLogger(__name__)


class Guess(NamedTuple):
    kinds: str
    """Ids, the best first."""
    likeness: float


class _Model(NamedTuple):
    encoder: "Encoder"
    vectors: "Vectors"
    meanings: list[str]


def model_folder() -> Path:
    return Path(settings.MOPSI_HOME, "model")


def guess_meaning(text: str, languages: tuple[str, ...]) -> Guess | None:
    """None without a model, and for what looks like a name, which it would take for anything."""
    folder = model_folder()
    typed = [token.word for token in tokens_of(text)]
    is_wordy = any(
        word_rank(w, languages) is not None or len(w) >= SHORTEST_COMPOUND for w in typed
    )
    return _guess(text, folder) if is_wordy and (folder / PHRASES).exists() else None


@lru_cache(maxsize=1000)
def _guess(text: str, folder: Path) -> Guess | None:
    if (model := _opened(folder)) is None:
        return None
    likenesses = model.vectors @ model.encoder.encode([text])[0]
    nearest = (-likenesses).argsort()[:NEIGHBOURS]
    votes: defaultdict[str, float] = defaultdict(float)
    for row in nearest:
        votes[model.meanings[row].split()[0]] += 2.718 ** (SHARPNESS * float(likenesses[row]))
    winner = max(votes, key=votes.__getitem__)
    best = next(row for row in nearest if model.meanings[row].split()[0] == winner)
    return Guess(model.meanings[best], float(likenesses[best]))


@lru_cache(maxsize=1)
def _opened(folder: Path) -> _Model | None:
    import numpy as np

    from search.query.meaning.encoder import Encoder

    try:
        listed = json.loads((folder / PHRASES).read_bytes())
        if listed["format"] > FORMAT:
            raise ValueError("a newer release wrote it")
        return _Model(Encoder(folder), np.load(folder / VECTORS, mmap_mode="r"), listed["meanings"])
    except (OSError, ValueError, KeyError, RuntimeError) as error:
        logger.warning("The model cannot be read (%s). Run mopsi model download.", error)
        return None
