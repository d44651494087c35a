"""What the CTranslate2 engines have in common."""

import os
import shutil
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import regex

from bot.engines import masking
from bot.engines.base import Context, Engine, Hypotheses
from bot.engines.faults import Cause, Fault
from bot.text.sentences import has_words

BEAM = 4
HYPOTHESES = 3
MAX_THREADS = 4  # models this small gain nothing from more

_WORD = regex.compile(r"[\w\p{M}]+|\S")


class Neural(Engine):
    local = True
    by_sentence = True
    max_size = 1_000_000  # the batcher shares out the sentences
    max_texts = 100_000
    concurrency = 512
    deadline = 60

    def __init__(self, name: str, context: Context) -> None:
        super().__init__(name, context)
        # One thread loads and runs all of the engine's models, so they need no locks.
        self.thread = ThreadPoolExecutor(1, thread_name_prefix=name)

    def fits(self, text: str) -> bool:
        # Small models drop clauses from longer input. Bytes allow for denser scripts.
        return len(text.encode()) <= 400


class Model(ABC):
    """A loaded model. Its methods block, so they run on the engine's thread."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2

        # Half of the processors are usually twins of the others, and using those halves the speed.
        cores = max(1, (os.cpu_count() or 1) // 2)
        threads = 0 if "OMP_NUM_THREADS" in os.environ else min(cores, MAX_THREADS)
        try:
            self._translator = ctranslate2.Translator(
                str(folder), compute_type="int8", intra_threads=threads
            )
        except (RuntimeError, ValueError):
            raise Fault(Cause.DAMAGED) from None

    @abstractmethod
    def search(self, sentences: Sequence[str], target: str) -> list[list[str]]:
        """Each sentence's hypotheses: tokenises, calls `beam_search`, and detokenises."""

    def can_read(self, word: str) -> bool:
        return True

    def beam_search(self, batch: list[list[str]], **options: Any) -> list[list[list[str]]]:
        results = self._translator.translate_batch(
            batch,
            beam_size=BEAM,
            num_hypotheses=BEAM,
            max_batch_size=32,  # it sorts by length, so short sentences aren't padded to long ones
            max_decoding_length=32 + 3 * max(map(len, batch)),
            **options,
        )
        return [result.hypotheses for result in results]

    def translate(self, sentences: Sequence[str], target: str) -> list[Hypotheses]:
        """Every hypothesis has all of its sentence's markers, and the words it can't read."""
        masks = [masking.mask(s, self._unreadable(s)) for s in sentences]
        searched = self._worded([mask.text for mask in masks], target)
        results: list[Hypotheses] = []
        for mask, hypotheses in zip(masks, searched, strict=True):
            wanted = masking.markers(mask.text)
            whole = [text for text in hypotheses if text and masking.markers(text) == wanted]
            whole = whole or [self._between_markers(mask.text, target)]
            results.append([mask.restore(text) for text in whole[:HYPOTHESES]])
        return results

    def _unreadable(self, sentence: str) -> list[tuple[int, int]]:
        if self.can_read(sentence):
            return []
        return [word.span() for word in _WORD.finditer(sentence) if not self.can_read(word[0])]

    def _between_markers(self, sentence: str, target: str) -> str:
        """Word order suffers, but the model never sees a marker, so it can't lose one."""
        parts = regex.split(r"(\s*\[\d+\]\s*)", sentence)
        return "".join(
            masking.MARKER.sub("", hypotheses[0]) or part if has_words(part) else part
            for part, hypotheses in zip(parts, self._worded(parts, target), strict=True)
        )

    def _worded(self, texts: Sequence[str], target: str) -> list[list[str]]:
        """Text without words is its own translation: a model would invent one."""
        wanted = list(dict.fromkeys(filter(has_words, texts)))
        found = dict(zip(wanted, self.search(wanted, target) if wanted else [], strict=True))
        return [found.get(text, [text]) for text in texts]


@contextmanager
def workshop(parent: Path) -> Iterator[Path]:
    """A scratch folder on the same disk as the models, so that `install` is one rename."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for left in parent.glob(".partial-*"):  # by a process that was killed
            if left.stat().st_mtime < time.time() - 86_400:
                shutil.rmtree(left, ignore_errors=True)
        folder = Path(tempfile.mkdtemp(prefix=".partial-", dir=parent))
    except OSError:
        raise Fault(Cause.STORAGE) from None
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def install(built: Path, destination: Path) -> None:
    try:
        built.rename(destination)
    except OSError:
        if not destination.is_dir():  # otherwise another process was quicker
            raise Fault(Cause.STORAGE) from None
