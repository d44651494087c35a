"""The two kinds of subword tokeniser that Argos packages come with."""

from itertools import pairwise
from pathlib import Path

from bot.engines.local.beam_search import Tokens

_END_OF_WORD = "</w>"
_CONTINUED = "@@"  # ends each subword but a word's last


class SentencePieceTokeniser:
    """SentencePiece (Kudo and Richardson, 2018)."""

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor = SentencePieceProcessor(model_file=str(path))

    def encode(self, sentence: str) -> Tokens:
        return list(self._processor.encode(sentence, out_type=str))

    def decode(self, tokens: Tokens) -> str:
        # The library leaves the space symbol in a token from outside the source vocabulary.
        return str(self._processor.decode_pieces(tokens)).replace("▁", " ")


class BpeTokeniser:
    """Byte-pair encoding (Sennrich et al., 2016) of Moses tokens, from a subword-nmt codes file."""

    def __init__(self, path: Path, source: str, target: str) -> None:
        from sacremoses import MosesDetokenizer, MosesPunctNormalizer, MosesTokenizer

        self._normaliser = MosesPunctNormalizer(source)
        self._word_tokeniser = MosesTokenizer(source)
        self._detokeniser = MosesDetokenizer(target)
        lines = path.read_text(encoding="utf-8").split("\n")
        # Since version 0.2 of the format, the end of a word is attached to its last letter.
        self._end_is_attached = lines[0].startswith("#version: 0.2")
        self._merge_priorities: dict[tuple[str, ...], int] = {}  # the lowest is merged first
        for number, line in enumerate(lines):
            self._merge_priorities.setdefault(tuple(line.split(" ")), number)

    def encode(self, sentence: str) -> Tokens:
        tokens = []
        for word in self._word_tokeniser.tokenize(self._normaliser.normalize(sentence)):
            *leading, last = self._subwords(word)
            tokens += [subword + _CONTINUED for subword in leading]
            tokens.append(last)
        return tokens

    def decode(self, tokens: Tokens) -> str:
        joined = " ".join(tokens).replace(f"{_CONTINUED} ", "").removesuffix(_CONTINUED)
        return str(self._detokeniser.detokenize(joined.split()))

    def _subwords(self, word: str) -> list[str]:
        symbols = list(word)
        if self._end_is_attached:
            symbols[-1] += _END_OF_WORD
        else:
            symbols.append(_END_OF_WORD)
        while (position := self._next_merge(symbols)) is not None:
            following = symbols.pop(position + 1)
            symbols[position] += following
        subwords = [symbol.removesuffix(_END_OF_WORD) for symbol in symbols]
        return [subword for subword in subwords if subword]

    def _next_merge(self, symbols: list[str]) -> int | None:
        """Returns the position of the two neighbours to merge next, or None if there are none."""
        priority_by_position = {
            position: self._merge_priorities[neighbours]
            for position, neighbours in enumerate(pairwise(symbols))
            if neighbours in self._merge_priorities
        }
        if not priority_by_position:
            return None
        return min(priority_by_position, key=lambda position: priority_by_position[position])
