"""Loads an Argos package's model, and decodes with it as Argos Translate does."""

import json
from collections.abc import Sequence
from pathlib import Path

from bot.engines.local.argos_packages import BPE_FILE, METADATA_FILE, SENTENCEPIECE_FILE
from bot.engines.local.argos_tokenisers import BpeTokeniser, SentencePieceTokeniser
from bot.engines.local.beam_search import BeamSearch, Tokens
from bot.engines.local.neural import NeuralModel

LENGTH_PENALTY = 0.2  # as in Argos Translate


class ArgosModel(NeuralModel):
    """The model and the tokeniser of one unpacked package."""

    def __init__(self, folder: Path) -> None:
        # The type that it was saved in. Forced into int8, some models repeat a single word.
        self._beam_search = BeamSearch(folder / "model", compute_type="default")
        metadata = json.loads((folder / METADATA_FILE).read_bytes())
        # A multilingual model is told its target language by the first token of its output.
        self._target_prefix = metadata.get("target_prefix")
        self._tokeniser: SentencePieceTokeniser | BpeTokeniser
        if (folder / SENTENCEPIECE_FILE).exists():
            self._tokeniser = SentencePieceTokeniser(folder / SENTENCEPIECE_FILE)
        else:
            self._tokeniser = BpeTokeniser(
                folder / BPE_FILE, metadata["from_code"], metadata["to_code"]
            )

    def generate(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        prefixes = [[self._target_prefix]] * len(sentences) if self._target_prefix else None
        beams = self._beam_search.run(
            [self._tokeniser.encode(sentence) for sentence in sentences],
            target_prefix=prefixes,
            replace_unknowns=True,
            length_penalty=LENGTH_PENALTY,
        )
        return [
            [self._decode(tokens, sentence) for tokens in beam]
            for sentence, beam in zip(sentences, beams, strict=True)
        ]

    def _decode(self, tokens: Tokens, source: str) -> str:
        if self._target_prefix:
            tokens = tokens[1:]
        text = self._tokeniser.decode(tokens)
        # Argos Translate turns every underscore into a space, but the sender's own must stay.
        if "_" not in source:
            text = text.replace("_", " ")
        return text.strip()
