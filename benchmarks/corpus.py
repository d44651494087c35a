"""Speed and memory of import and export, and how long another chat waits meanwhile. Linux only.

    python benchmarks/corpus.py DATA [--pairs 100000 1000000] [--formats tmx csv]

The pairs are DATA/parallel's English-German sentences, each made distinct by a number.
"""

import argparse
import gzip
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from bot.exchange.exporting import FORMATS

STARLING = [sys.executable, "-m", "bot"]
PAUSE_SECONDS = 0.05
FORGET = """
from bot.cli.running import run
from bot.service import chats, erasing
async def work(_, database):
    await erasing.forget(database, await chats.get(database, "other"), 1)
run(work)
"""


def write_table(data, path, count):
    rows = []
    for file in sorted(data.glob("parallel/*.en-de.tsv.gz")):
        with gzip.open(file, "rt", encoding="utf-8", newline="\n") as lines:
            rows += [line.rstrip("\n").split("\t") for line in lines][1:]
    with path.open("w", encoding="utf-8") as table:
        table.write("en\tde\n")
        for number, (source, target) in zip(range(count), itertools.cycle(rows)):
            table.write(f"{source} {number}\t{target} {number}\n")


def megabytes(pid):
    """Resident memory of a process and all its children."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        tasks = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for task in tasks for child in task.read_text().split()]
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6 + sum(map(megabytes, children))
    return 0


def ask(ranker):
    """Milliseconds for another chat's message, which is read against the database and stored."""
    line = {"chat": "other", "from": "en", "to": "de", "source": "Thank you very much"}
    line["candidates"] = {"a": "Danke sehr", "b": "Vielen Dank"}
    started = time.perf_counter()
    print(json.dumps(line), file=ranker.stdin, flush=True)
    answer = json.loads(ranker.stdout.readline())
    assert "ranked" in answer, answer
    return 1000 * (time.perf_counter() - started)


def measure(label, count, folder, command, expected=""):
    environment = os.environ | {"STARLING_DATA_DIR": str(folder)}
    pipes = {"env": environment, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*STARLING, "rank"], stdin=subprocess.PIPE, **pipes) as ranker:
        ask(ranker)
        started, before, peak, waits = time.perf_counter(), os.times(), 0, []
        with subprocess.Popen(command, stderr=subprocess.STDOUT, **pipes) as job:
            while job.poll() is None:
                peak = max(peak, megabytes(job.pid))
                waits.append(ask(ranker))
                time.sleep(PAUSE_SECONDS)
            seconds = time.perf_counter() - started
            said = job.stdout.read()
        assert job.returncode == 0 and expected in said, said
        cpu = sum(os.times()[2:4]) - sum(before[2:4])
    waits.sort()
    print(
        f"| {label} | {count:,} | {seconds:.1f} | {cpu:.1f} | {count / seconds:,.0f} | {peak:.0f} "
        f"| {statistics.median(waits):.0f} | {waits[len(waits) * 95 // 100]:.0f} "
        f"| {waits[-1]:.0f} |",
        flush=True,
    )


def run(data, count, formats, work):
    def bring(label, path, folder):
        command = [*STARLING, "import", path, "--chat", "big"]
        measure(f"import {label}", count, folder, command, f"Added: {count}.")

    write_table(data, work / "table.tsv", count)
    bring("tsv", work / "table.tsv", work / "first")
    for name in formats:
        command = [*STARLING, "export", "--chat", "big", "--format", name, "-o", work / "file"]
        measure(f"export {name}", count, work / "first", command, f"Exported: {count}.")
        with tempfile.TemporaryDirectory() as folder:
            bring(name, work / "file", folder)
    measure("forget in another chat", count, work / "first", [sys.executable, "-c", FORGET])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--formats", nargs="*", choices=list(FORMATS), default=list(FORMATS))
    arguments = parser.parse_args()
    print("| Job | Pairs | s | CPU s | Pairs/s | Peak MB | Other chat: median ms | 95% | Worst |")
    print("|---" * 9 + "|")
    for count in arguments.pairs:
        with tempfile.TemporaryDirectory() as work:
            run(arguments.data, count, arguments.formats, Path(work))


if __name__ == "__main__":
    main()
