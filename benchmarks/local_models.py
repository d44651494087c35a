"""Measures what batching across chats gains, with the real t5 model behind the real pool.

python benchmarks/local_models.py DATA
"""

import argparse
import asyncio
import gzip
import json
import statistics
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import sacrebleu

from bot import settings
from bot.accounts.usage import Ledger
from bot.engines.answers import Job
from bot.engines.pool import open_pool
from bot.models.progress import DownloadProgress
from bot.records import Pair, Request
from bot.storage.database import open_database

# With one call at a time, no two messages can share a call.
ONE_CALL_EACH = {"STARLING_T5_CONCURRENCY": "1"}
MODES = {
    "lone messages, one call each": (ONE_CALL_EACH, False),
    "lone messages, batching on": ({}, False),
    "all at once, one call each": (ONE_CALL_EACH, True),
    "all at once, batching on": ({}, True),
}


def messages(path, count):
    """Returns sources with their references. They are distinct, so the cache plays no part."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    distinct = {row["source"]: next(iter(row["references"].values())) for row in rows}
    return list(distinct.items())[:count]


@asynccontextmanager
async def translator(variables):
    """Yields a function that returns t5's translation of a text, and the seconds it took."""
    loaded = settings.load({"STARLING_ENGINES": "t5", "STARLING_T5_DEADLINE": "3600"} | variables)
    with tempfile.TemporaryDirectory() as folder:
        async with (
            open_database(Path(folder)) as database,
            open_pool(loaded, Ledger(database), print, DownloadProgress(show_bars=True)) as pool,
        ):

            async def translate(chat, text):
                started = time.perf_counter()
                job = Job(Request(text, Pair("en", "de")), chat)
                answer = await pool.ask(job, ["t5"], wait_for_downloads=True)["t5"]
                if answer.failure:
                    raise SystemExit(answer.failure)
                return answer.texts[0], time.perf_counter() - started

            await translate(0, "The model is loaded now.")
            yield translate


async def measure(sample, variables, at_once):
    """Returns messages a second, CPU ms for each, the median wait in ms, and chrF."""
    async with translator(variables) as translate:
        calls = [translate(chat, source) for chat, (source, _) in enumerate(sample)]
        started = time.perf_counter()
        cpu_started = time.process_time()
        if at_once:
            results = await asyncio.gather(*calls)
        else:
            results = [await call for call in calls]
        seconds = time.perf_counter() - started
        cpu_seconds = time.process_time() - cpu_started
    texts, waits = zip(*results, strict=True)
    references = [reference for _, reference in sample]
    return (
        len(sample) / seconds,
        1000 * cpu_seconds / len(sample),
        1000 * statistics.median(waits),
        sacrebleu.corpus_chrf(texts, [references]).score,
    )


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--stream", default="chat20.en-de")
    parser.add_argument("--messages", type=int, default=200)
    arguments = parser.parse_args()
    sample = messages(arguments.data / f"replay/{arguments.stream}.jsonl.gz", arguments.messages)
    print(f"| {len(sample)} messages | A second | CPU ms each | Median wait, ms | chrF |")
    print("|---|---|---|---|---|")
    for name, (variables, at_once) in MODES.items():
        rate, cpu, wait, chrf = await measure(sample, variables, at_once)
        print(f"| {name} | {rate:.1f} | {cpu:.0f} | {wait:.0f} | {chrf:.1f} |", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
