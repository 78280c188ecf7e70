"""Fetches the sentence model, and works out the vectors of the listed phrases."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from search.query.languages import QUERY_LANGUAGES, search_words
from search.query.meaning.encoder import CONFIG, PIECES, WEIGHTS, Encoder
from search.query.meaning.guessing import FORMAT, PHRASES, VECTORS

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The model puts translations close together, so English has all its phrases and the others a few.
PHRASES_IN_OTHER_LANGUAGES = {"kinds": 1, "goods": 0, "needs": 3}


def fetch_model(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    for name in (CONFIG, PIECES, WEIGHTS):
        hf_hub_download(MODEL, name, local_dir=folder)


def encode_phrases(folder: Path, progress: Callable[[int, int], None]) -> None:
    encoder, vectors, meanings, spans = Encoder(folder), [], list[str](), {}
    for done, language in enumerate(QUERY_LANGUAGES):
        progress(done, len(QUERY_LANGUAGES))
        phrases = dict(reversed(list(_phrases(language))))
        vectors.append(encoder.encode(list(phrases)))
        spans[language] = len(meanings), len(meanings) + len(phrases)
        meanings += phrases.values()
    # A running server has the old file mapped, so it is replaced and not overwritten.
    draft = folder / "draft.npy"
    np.save(draft, np.concatenate(vectors))
    (folder / PHRASES).unlink(missing_ok=True)
    draft.replace(folder / VECTORS)
    listed = {"format": FORMAT, "meanings": meanings, "spans": spans}
    draft.write_text(json.dumps(listed), encoding="ascii")
    draft.replace(folder / PHRASES)


def _phrases(language: str) -> Iterator[tuple[str, str]]:
    for table, few in PHRASES_IN_OTHER_LANGUAGES.items():
        for meaning, listed in search_words(language, table).items():
            for phrase in listed.split(",")[: None if language == "en" else few]:
                yield phrase.strip().lower(), meaning
