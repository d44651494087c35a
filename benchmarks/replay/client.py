"""Talks to a `starling rank` process in its JSON lines."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

STARLING = (sys.executable, "-m", "bot")


class RankClient:
    """A running `starling rank`. It is never shown a message's references or ratings."""

    def __init__(self, process: subprocess.Popen, environment: dict[str, str]) -> None:
        self._process = process
        self._environment = environment

    def rank(self, chat: str, message: dict, candidates: dict[str, str]) -> list[dict]:
        """Returns the rows for the candidates, which are texts by label, best first."""
        request = {key: message[key] for key in ("from", "to", "source")}
        return self._exchange(request | {"chat": chat, "candidates": candidates})["ranked"]

    def use(self, chat: str, text: str) -> None:
        """Picks a text for the chat's latest message."""
        self._exchange({"chat": chat, "use": text})

    def import_phrases(self, chat: str, phrases: Sequence[dict]) -> None:
        """Runs `starling import` on phrases that have the fields of a JSON Lines export."""
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "phrases.jsonl"
            file.write_text("\n".join(map(json.dumps, phrases)), encoding="utf-8")
            command = [*STARLING, "import", str(file), "--chat", chat]
            subprocess.run(command, env=self._environment, stdout=subprocess.DEVNULL, check=True)

    def wait_until_ready(self) -> None:
        """Returns once the process has started, which it shows by refusing an empty request."""
        self._send({})

    def _exchange(self, request: dict) -> dict:
        answer = self._send(request)
        if "error" in answer:
            raise SystemExit(
                f"starling rank refused a line of the chat {request['chat']}: {answer}"
            )
        return answer

    def _send(self, request: dict) -> dict:
        print(json.dumps(request), file=self._process.stdin, flush=True)
        line = self._process.stdout.readline()
        if not line:
            raise SystemExit("starling rank has stopped.")
        return json.loads(line)


@contextmanager
def start_rank(
    command: Sequence[str] = (*STARLING, "rank"), data_dir: Path | None = None
) -> Iterator[RankClient]:
    """Runs the command on the database in `data_dir`, or else on an empty, temporary one."""
    with tempfile.TemporaryDirectory() as temporary:
        environment = os.environ | {"STARLING_DATA_DIR": str(data_dir or temporary)}
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, encoding="utf-8", env=environment
        ) as process:
            yield RankClient(process, environment)


def first_label(rows: Sequence[dict], candidates: dict[str, str]) -> str:
    """Returns the label of the best candidate, passing over rows that only Starling wrote."""
    labels = [label for row in rows for label in row["engines"]]
    return next(label for label in labels if label in candidates)
