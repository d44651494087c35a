"""Runs beam search on a CTranslate2 model."""

import os
from pathlib import Path
from typing import Any

from bot.engines.faults import Cause, Fault

BEAM_SIZE = 4
MAX_THREADS = 4  # models this small gain nothing from more
# CTranslate2 sorts a larger batch by length and splits it, so short sentences get little padding.
MAX_BATCH_SIZE = 32
# A translation may have this many tokens, plus so many for each token of the longest source.
EXTRA_TOKENS = 32
MAX_LENGTH_RATIO = 3

Tokens = list[str]


class BeamSearch:
    """A CTranslate2 translation model, loaded on the CPU."""

    def __init__(self, folder: Path, compute_type: str) -> None:
        import ctranslate2

        try:
            self._translator = ctranslate2.Translator(
                str(folder), compute_type=compute_type, intra_threads=_thread_count()
            )
        except (RuntimeError, ValueError):
            raise Fault(Cause.DAMAGED) from None

    def run(self, sentences: list[Tokens], **options: Any) -> list[list[Tokens]]:
        """Returns each sentence's hypotheses, best first. `options` go to `translate_batch`."""
        results = self._translator.translate_batch(
            sentences,
            beam_size=BEAM_SIZE,
            num_hypotheses=BEAM_SIZE,
            max_batch_size=MAX_BATCH_SIZE,
            max_decoding_length=EXTRA_TOKENS + MAX_LENGTH_RATIO * max(map(len, sentences)),
            **options,
        )
        return [result.hypotheses for result in results]


def _thread_count() -> int:
    if "OMP_NUM_THREADS" in os.environ:
        return 0  # makes CTranslate2 read the variable
    # Half of the processors are usually hyper-threads, and using those too halves the speed.
    cores = max(1, (os.cpu_count() or 1) // 2)
    return min(cores, MAX_THREADS)
