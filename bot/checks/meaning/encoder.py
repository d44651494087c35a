"""Runs a converted sentence encoder on CTranslate2. All of this runs in a worker process."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel

from bot.checks.meaning.embeddings import Embedding, Vectors

MAX_TOKENS = 128  # what these models were trained on; the rest of a text is not read

DESCRIPTION_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"
PROJECTION_FILE = "projection.npz"


class Description(BaseModel):
    """What a converted model's folder says about it, beside its weights."""

    languages: frozenset[str]  # empty if its authors list none
    pooling: Literal["mean", "first token"]
    baseline: float = 0  # the cosine of unrelated sentences


class Encoder:
    """A loaded model."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self.description = Description.model_validate_json((folder / DESCRIPTION_FILE).read_bytes())
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        # One thread, which leaves the other cores to the bot and its engines.
        self._model = ctranslate2.Encoder(str(folder), compute_type="auto", intra_threads=1)
        projection = folder / PROJECTION_FILE
        self._projection = dict(np.load(projection)) if projection.exists() else None

    def embed(self, texts: Sequence[str]) -> list[Embedding]:
        encodings = [self._tokenizer.encode(text) for text in texts]
        output = self._model.forward_batch([encoding.ids for encoding in encodings])
        embedded = []
        for text, encoding, padded in zip(
            texts, encodings, np.array(output.last_hidden_state), strict=True
        ):
            states = padded[: len(encoding.ids)]
            # The first and the last token are the tokenizer's own marks.
            embedded.append(
                Embedding(
                    text,
                    sentence=_normalised(self._pooled(states)),
                    tokens=_normalised(states - states.mean(0))[1:-1],
                    token_spans=encoding.offsets[1:-1],
                    is_truncated=len(encoding.ids) == MAX_TOKENS,
                    baseline=self.description.baseline,
                )
            )
        return embedded

    def _pooled(self, states: Vectors) -> Vectors:
        vector: Vectors = states.mean(0) if self.description.pooling == "mean" else states[0]
        if self._projection:
            vector = np.tanh(self._projection["weight"] @ vector + self._projection["bias"])
        return vector


def load(folder: Path) -> Description:
    """Loads the model for `embed`, and returns its description."""
    embed(folder, ["The first call is slow."])
    return _loaded(folder).description


def embed(folder: Path, texts: Sequence[str]) -> list[Embedding]:
    return _loaded(folder).embed(texts)


@cache
def _loaded(folder: Path) -> Encoder:
    return Encoder(folder)


def _normalised(vectors: Vectors) -> Vectors:
    unit_vectors: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit_vectors
