"""A loaded Argos package, with either kind of tokeniser."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from bot.engines.local.argos_packages import METADATA
from bot.engines.local.neural import Model

_END = "</w>"


class ArgosModel(Model):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / "model")
        metadata = json.loads((folder / METADATA).read_bytes())
        self._prefix = metadata.get("target_prefix")
        self._tokeniser = (
            _SentencePiece(folder / "sentencepiece.model")
            if (folder / "sentencepiece.model").exists()
            else _Bpe(folder / "bpe.model", metadata["from_code"], metadata["to_code"])
        )

    def search(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        found = self.beam_search(
            [self._tokeniser.encode(sentence) for sentence in sentences],
            target_prefix=[[self._prefix]] * len(sentences) if self._prefix else None,
            replace_unknowns=True,
            length_penalty=0.2,
        )
        start = 1 if self._prefix else 0
        texts = [[self._tokeniser.decode(tokens[start:]) for tokens in beam] for beam in found]
        # Argos Translate takes every underscore for a space mark. The sender's own must stay.
        return [
            [(text if "_" in sentence else text.replace("_", " ")).strip() for text in beam]
            for sentence, beam in zip(sentences, texts, strict=True)
        ]


class _SentencePiece:
    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._pieces = SentencePieceProcessor(model_file=str(path))

    def encode(self, sentence: str) -> list[str]:
        return list(self._pieces.encode(sentence, out_type=str))

    def decode(self, tokens: list[str]) -> str:
        # A piece from outside the source vocabulary keeps its space mark.
        return str(self._pieces.decode_pieces(tokens)).replace("▁", " ")


class _Bpe:
    """Byte-pair encoding (Sennrich et al., 2016) from subword-nmt's codes, over Moses tokens."""

    def __init__(self, path: Path, source: str, target: str) -> None:
        from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

        self._normaliser = MosesPunctNormalizer(source)
        self._tokeniser = MosesTokenizer(source)
        self._detokeniser = MosesDetokenizer(target)
        lines = path.read_text(encoding="utf-8").split("\n")
        # Since version 0.2, the end of a word is part of its last letter.
        self._end_is_apart = not lines[0].startswith("#version: 0.2")
        self._ranks: dict[tuple[str, ...], int] = {}
        for rank, line in enumerate(lines):
            self._ranks.setdefault(tuple(line.split(" ")), rank)

    def encode(self, sentence: str) -> list[str]:
        tokens = []
        for word in self._tokeniser.tokenize(self._normaliser.normalize(sentence)):
            *inner, last = self._subwords(word)
            tokens += [*(f"{subword}@@" for subword in inner), last]
        return tokens

    def decode(self, tokens: list[str]) -> str:
        joined = " ".join(tokens).replace("@@ ", "").removesuffix("@@")
        return str(self._detokeniser.detokenize(joined.split()))

    def _subwords(self, word: str) -> list[str]:
        units = [*word, _END] if self._end_is_apart else [*word[:-1], word[-1] + _END]
        while known := [
            (self._ranks[pair], at)
            for at, pair in enumerate(pairwise(units))
            if pair in self._ranks
        ]:
            _, at = min(known)
            units[at : at + 2] = [units[at] + units[at + 1]]
        return [bare for unit in units if (bare := unit.removesuffix(_END))]
