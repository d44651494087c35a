"""Loads and runs Firefox Translations models. All of this happens in a worker process."""

import gzip
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from bot.engines.base import Hypotheses
from bot.engines.faults import Cause, Fault
from bot.engines.local.neural import NeuralModel
from bot.engines.segments import SegmentedText, split_to_fit
from bot.records import Pair

# The models' context has room for these and an end token. The library takes more without a word,
# but stops writing after 256 tokens.
MAX_SOURCE_TOKENS = 127


class ModelFiles(NamedTuple):
    """The files of one model, gzipped or not. Most models use one vocabulary for both languages."""

    model: Path
    source_vocabulary: Path
    target_vocabulary: Path


class FirefoxModel(NeuralModel):
    """One direction's model. It decodes greedily, so it has one hypothesis for a sentence."""

    def __init__(self, files: ModelFiles, pair: Pair) -> None:
        from fxtranslate import Translator
        from sentencepiece import SentencePieceProcessor

        self._pair = pair
        try:
            model, source_vocabulary, target_vocabulary = map(_read, files)
            self._tokeniser = SentencePieceProcessor(model_proto=source_vocabulary)
            # Without a lexical shortlist, as the library's own loader does it.
            self._translator = Translator(model, source_vocabulary, target_vocabulary)
        except BaseException:  # a Rust panic is no Exception
            raise Fault(Cause.DAMAGED) from None

    def in_vocabulary(self, text: str) -> bool:
        return self._tokeniser.unk_id() not in self._tokeniser.encode(text)

    def generate(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        return [[self._translate_in_parts(sentence)] for sentence in sentences]

    def _translate_in_parts(self, sentence: str) -> str:
        whole = SegmentedText((sentence,), gaps=("",), ending="")
        parts = split_to_fit(whole, self._pair, self._fits, by_sentence=False)
        return parts.join([self._translator.translate(part) for part in parts.segments])

    def _fits(self, text: str) -> bool:
        return len(self._tokeniser.encode(text)) <= MAX_SOURCE_TOKENS


def translate(files: ModelFiles, pair: Pair, sentence: str, max_loaded: int) -> Hypotheses:
    """Translates one sentence. The process keeps the last `max_loaded` models that it used."""
    load = _caching_loader(max_loaded)
    (hypotheses,) = load(files, pair).translate([sentence], pair.target)
    return hypotheses


@cache
def _caching_loader(max_loaded: int) -> Callable[[ModelFiles, Pair], FirefoxModel]:
    return lru_cache(max_loaded)(FirefoxModel)


def _read(path: Path) -> bytes:
    content = path.read_bytes()
    return gzip.decompress(content) if path.suffix == ".gz" else content
