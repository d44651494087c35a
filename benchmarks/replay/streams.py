"""Reads the streams of messages in a data folder. benchmarks/README.md gives their format."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

SUFFIX = ".jsonl.gz"


class Stream(NamedTuple):
    """The messages of one file in `replay/`, in order. Each is that line's JSON object."""

    name: str
    messages: list[dict]


def read_streams(data: Path, *prefixes: str) -> Iterator[Stream]:
    """Yields the streams whose names begin with one of the prefixes. Exits if there is none."""
    folder = data / "replay"
    paths = sorted(path for prefix in prefixes for path in folder.glob(f"{prefix}*{SUFFIX}"))
    if not paths:
        raise SystemExit(f"{folder} has no {SUFFIX} file that begins with {' or '.join(prefixes)}.")
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            messages = [json.loads(line) for line in file]
        yield Stream(path.name.removesuffix(SUFFIX), messages)
