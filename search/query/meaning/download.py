"""Fetches the sentence model, and works out the vectors of the listed phrases."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from gazetteer.datasets.progress import quietly
from gazetteer.datasets.retries import Attempts, TemporaryError, is_temporary_status
from search.query.languages import QUERY_LANGUAGES, search_words
from search.query.meaning.encoder import CONFIG, PIECES, WEIGHTS, Encoder
from search.query.meaning.guessing import FORMAT, PHRASES, VECTORS

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The model puts translations close together, so English has all its phrases and the others a few.
PHRASES_IN_OTHER_LANGUAGES = {"kinds": 1, "goods": 0, "needs": 3}


def model_url() -> str:
    from huggingface_hub import hf_hub_url

    return hf_hub_url(MODEL, WEIGHTS)


def fetch_model(folder: Path) -> None:
    for name in (CONFIG, PIECES, WEIGHTS):
        _fetch_file(name, folder)


def _fetch_file(name: str, folder: Path) -> None:
    """The hub's client resumes a cut connection by itself, but gives up at a server error."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HfHubHTTPError

    attempts = Attempts(quietly)
    while True:
        try:
            hf_hub_download(MODEL, name, local_dir=folder)
            return
        except HfHubHTTPError as error:
            response = error.response
            if response is None or not is_temporary_status(response.status_code):
                raise
            message = f"The server answered {response.status_code}."
            attempts.wait_or_raise(TemporaryError(message, response.headers.get("Retry-After", "")))


def encode_phrases(folder: Path, progress: Callable[[int, int], None]) -> None:
    encoder = Encoder(folder)
    vectors = []
    meanings: list[str] = []
    spans = {}
    for done, language in enumerate(QUERY_LANGUAGES):
        progress(done, len(QUERY_LANGUAGES))
        # Reversed, so that a phrase which is listed twice keeps its first meaning.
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
    for table, count in PHRASES_IN_OTHER_LANGUAGES.items():
        for meaning, listed in search_words(language, table).items():
            phrases = listed.split(",")
            if language != "en":
                phrases = phrases[:count]
            for phrase in phrases:
                yield phrase.strip().lower(), meaning
