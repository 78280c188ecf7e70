"""A BERT sentence encoder in numpy, over memory-mapped weights.

Most of the file is the table of words, of which only the rows in use are ever read.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
PIECES = "sentencepiece.bpe.model"
MAX_PIECES = 32
BATCH_SIZE = 256
# XLM-R numbers the pieces one higher than SentencePiece does, to make room for these.
_START, _END, _UNKNOWN = 0, 2, 3

Vectors = NDArray[np.float32]


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._config = json.loads((folder / CONFIG).read_bytes())
        self._pieces = SentencePieceProcessor(model_file=str(folder / PIECES))
        self._weights = _map_tensors(folder / WEIGHTS)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Returns a vector of length 1 for each text."""
        by_length = defaultdict(list)
        for row, pieces in enumerate(self._pieces.encode(list(texts), num_threads=1)):
            ids = [piece + 1 if piece else _UNKNOWN for piece in pieces[:MAX_PIECES]]
            by_length[len(ids)].append((row, [_START, *ids, _END]))
        vectors = np.empty((len(texts), self._config["hidden_size"]), np.float32)
        for same_length in by_length.values():  # Texts of one length need no padding.
            for start in range(0, len(same_length), BATCH_SIZE):
                rows, batch = zip(*same_length[start : start + BATCH_SIZE], strict=True)
                vectors[list(rows)] = self._states(np.array(batch)).mean(axis=1)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _states(self, ids: NDArray[np.int64]) -> Vectors:
        def table(name: str) -> Vectors:
            return self._weights[f"embeddings.{name}_embeddings.weight"]

        states = table("word")[ids] + table("position")[: ids.shape[1]] + table("token_type")[0]
        states = self._layer_norm(states, "embeddings")
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._dense(
                self._attention(states, layer), f"{layer}.attention.output.dense"
            )
            states = self._layer_norm(states + attended, f"{layer}.attention.output")
            inner = _gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._layer_norm(
                states + self._dense(inner, f"{layer}.output.dense"), f"{layer}.output"
            )
        return states

    def _attention(self, states: Vectors, layer: str) -> Vectors:
        shape = (*states.shape[:2], self._config["num_attention_heads"], -1)
        query, key, value = (
            self._dense(states, f"{layer}.attention.self.{name}").reshape(shape).swapaxes(1, 2)
            for name in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5
        attention = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Vectors = attention / attention.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(1, 2).reshape(states.shape)

    def _dense(self, states: Vectors, name: str) -> Vectors:
        flat = states.reshape(-1, states.shape[-1]) @ self._weights[f"{name}.weight"].T
        return (flat + self._weights[f"{name}.bias"]).reshape(*states.shape[:2], -1)

    def _layer_norm(self, states: Vectors, name: str) -> Vectors:
        centred = states - states.mean(axis=-1, keepdims=True)
        spread = np.sqrt(
            (centred * centred).mean(axis=-1, keepdims=True) + self._config["layer_norm_eps"]
        )
        weight = self._weights[f"{name}.LayerNorm.weight"]
        bias = self._weights[f"{name}.LayerNorm.bias"]
        normalised: Vectors = centred / spread * weight + bias
        return normalised


def _gelu(x: Vectors) -> Vectors:
    curved: Vectors = 0.5 * x * (1 + np.tanh(0.7978846 * x * (1 + 0.044715 * x * x)))
    return curved


def _map_tensors(path: Path) -> dict[str, Vectors]:
    """Maps the file's tensors into memory. The safetensors library would copy each one."""
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8:start].tobytes())
    tensors = {}
    for name, entry in header.items():
        if entry.get("dtype") == "F32":
            first, last = entry["data_offsets"]
            values = data[start + first : start + last].view(np.float32)
            tensors[name] = values.reshape(entry["shape"])
    return tensors
