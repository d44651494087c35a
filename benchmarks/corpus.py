"""Measures import, export and erasure, and how long another chat waits meanwhile. Linux only.

    python -m benchmarks.corpus DATA [--phrases 100000 1000000] [--formats tmx csv]

The phrases are those of parallel/*.en-de, each made distinct by a number.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from subprocess import PIPE, STDOUT

from benchmarks.rules import read_parallel
from benchmarks.tables import print_header, print_row
from bot.service import EXPORT_FORMATS
from tests.fakes.people import isolated

STARLING = [sys.executable, "-m", "bot"]
SECONDS_BETWEEN_MESSAGES = 0.05
OTHER_CHATS_MESSAGE = {
    "chat": "other",
    "from": "en",
    "to": "de",
    "source": "Thank you very much",
    "candidates": {"a": "Danke sehr", "b": "Vielen Dank"},
}
# There is no command for this. Even erasing a user who has no data rewrites the whole database.
ERASE_SCRIPT = """
from bot.cli.common import NO_ENGINES, run_with_service

async def erase(service):
    await service.erase(await service.chats.get("other"), user=1)

run_with_service(erase, NO_ENGINES)
"""


def measure_all(data, phrases, formats, folder):
    """Imports a table, exports it in each format and imports that again, then erases a user."""

    def measure_import(format, path, data_folder):
        command = [*STARLING, "import", path, "--chat", "big"]
        measure(f"import {format}", phrases, data_folder, command, f"Added {phrases} phrase")

    table, exported = folder / "table.tsv", folder / "exported"
    write_table(data, table, phrases)
    measure_import("tsv", table, folder)
    for format in formats:
        command = [*STARLING, "export", "--chat", "big", "--format", format, "-o", exported]
        measure(f"export {format}", phrases, folder, command, str(phrases))
        with tempfile.TemporaryDirectory() as empty_folder:
            measure_import(format, exported, Path(empty_folder))
    measure("forget in another chat", phrases, folder, [sys.executable, "-c", ERASE_SCRIPT])


def write_table(data, path, phrases):
    """Writes a TSV file with that many distinct phrases."""
    rows = []
    for file in sorted(data.glob("parallel/*.en-de.tsv.gz")):
        rows += read_parallel(file)
    with path.open("w", encoding="utf-8") as table:
        table.write("en\tde\n")
        for number, (source, target) in enumerate(islice(cycle(rows), phrases)):
            table.write(f"{source} {number}\t{target} {number}\n")


def measure(job_name, phrases, folder, command, expected_output=""):
    """Runs the command while another process ranks messages, and prints a row of figures."""
    options = {"env": isolated(folder), "stdout": PIPE, "text": True}
    peak_megabytes, waits = 0, []
    with subprocess.Popen([*STARLING, "rank"], stdin=PIPE, **options) as ranker:
        milliseconds_to_rank(ranker)  # waits for it to start
        start, cpu_at_start = time.perf_counter(), cpu_seconds_of_children()
        with subprocess.Popen(command, stderr=STDOUT, **options) as job:
            while job.poll() is None:
                peak_megabytes = max(peak_megabytes, resident_megabytes(job.pid))
                waits.append(milliseconds_to_rank(ranker))
                time.sleep(SECONDS_BETWEEN_MESSAGES)
            seconds = time.perf_counter() - start
            output = job.stdout.read()
        cpu_seconds = cpu_seconds_of_children() - cpu_at_start
    assert job.returncode == 0 and expected_output in output, output
    percentile_95 = sorted(waits)[len(waits) * 95 // 100]
    print_row(
        job_name,
        f"{phrases:,}",
        f"{seconds:.1f}",
        f"{cpu_seconds:.1f}",
        f"{phrases / seconds:,.0f}",
        f"{peak_megabytes:.0f}",
        f"{median(waits):.0f}",
        f"{percentile_95:.0f}",
        f"{max(waits):.0f}",
    )


def milliseconds_to_rank(ranker):
    """Returns how long `starling rank` takes for a message, for which it both reads and writes."""
    start = time.perf_counter()
    print(json.dumps(OTHER_CHATS_MESSAGE), file=ranker.stdin, flush=True)
    answer = json.loads(ranker.stdout.readline())
    assert "ranked" in answer, answer
    return 1000 * (time.perf_counter() - start)


def cpu_seconds_of_children():
    """Returns the processor time of all child processes that have ended."""
    times = os.times()
    return times.children_user + times.children_system


def resident_megabytes(pid):
    """Returns the resident memory of a process and all its descendants."""
    process = Path(f"/proc/{pid}")
    try:
        _, resident_pages, *_ = (process / "statm").read_text().split()
        children = []
        for listing in process.glob("task/*/children"):
            children += listing.read_text().split()
    except OSError:  # it has ended meanwhile
        return 0
    own = int(resident_pages) * os.sysconf("SC_PAGE_SIZE") / 1e6
    return own + sum(map(resident_megabytes, children))


def main():
    parser = argparse.ArgumentParser("benchmarks.corpus", description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--phrases", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument(
        "--formats", nargs="*", choices=list(EXPORT_FORMATS), default=list(EXPORT_FORMATS)
    )
    arguments = parser.parse_args()
    job_headings = ("Job", "Phrases", "s", "CPU s", "Phrases/s", "Peak MB")
    print_header(*job_headings, "Other chat: median ms", "95%", "Worst")
    for phrases in arguments.phrases:
        with tempfile.TemporaryDirectory() as folder:
            measure_all(arguments.data, phrases, arguments.formats, Path(folder))


if __name__ == "__main__":
    main()
