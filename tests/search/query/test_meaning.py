"""With a tiny model of random weights, in the real one's files. The benchmark uses the real one."""

import io
import json

import numpy as np
import pytest
import sentencepiece

from search.query.languages import search_words
from search.query.meaning import download, encoder
from search.query.meaning.guessing import PHRASES, guess_meaning, model_folder
from tests.support.places import add_place
from tests.support.searching import names_for

WIDTH, PIECES = 48, 400


def write_model(folder):
    folder.mkdir(parents=True)
    text, trained = ",".join(search_words("en", "needs").values()).split(","), io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(text), model_writer=trained, vocab_size=PIECES, minloglevel=2
    )
    (folder / encoder.PIECES).write_bytes(trained.getvalue())
    sizes = {"hidden_size": WIDTH, "num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / encoder.CONFIG).write_text(json.dumps(sizes | {"layer_norm_eps": 1e-12}))
    random, layer = np.random.default_rng(1), "encoder.layer.0"
    tensors = {
        "embeddings.word_embeddings.weight": random.normal(size=(PIECES + 1, WIDTH)),
        "embeddings.position_embeddings.weight": np.zeros((64, WIDTH)),
        "embeddings.token_type_embeddings.weight": np.zeros((1, WIDTH)),
    }
    own = [f"attention.self.{name}" for name in ("query", "key", "value")]
    for name in (*own, "attention.output.dense", "intermediate.dense", "output.dense"):
        tensors[f"{layer}.{name}.weight"] = random.normal(0, 0.02, (WIDTH, WIDTH))
        tensors[f"{layer}.{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        tensors[f"{name}.LayerNorm.weight"] = np.ones(WIDTH)
        tensors[f"{name}.LayerNorm.bias"] = np.zeros(WIDTH)
    header, body = {}, b""
    for name, tensor in tensors.items():
        data = tensor.astype("<f4").tobytes()
        offsets = [len(body), len(body) + len(data)]
        header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": offsets}
        body += data
    written = json.dumps(header).encode().ljust(4096)
    (folder / encoder.WEIGHTS).write_bytes(len(written).to_bytes(8, "little") + written + body)
    download.encode_phrases(folder, lambda done, total: None)


@pytest.mark.django_db
def test_unlisted_words_find_the_kind_of_the_likest_phrase_only_with_a_model():
    add_place("Ratti", categories="amenity=driving_school")
    assert names_for("learner to drive") == []

    write_model(model_folder())

    assert names_for("learner to drive") == ["Ratti"]
    assert guess_meaning("xqzzy", ("en",)) is None


def test_a_damaged_model_is_logged_and_done_without(caplog):
    model_folder().mkdir(parents=True)
    (model_folder() / PHRASES).write_text("{")

    assert guess_meaning("learn to swim", ("en",)) is None
    assert "mopsi model download" in caplog.text


def test_nothing_is_downloaded_offline(mopsi):
    refused = mopsi.run("model", "download", check=False)
    assert refused.returncode and "MOPSI_OFFLINE" in refused.stderr
