"""What the terminal's commands share: rows as lines of text."""

import re
import sys
from collections.abc import Iterable, Sequence

from bot.notes import Note
from bot.records import Pair, Row
from bot.service.translator import Translation
from bot.text import languages

# An engine's answer must not be able to drive the terminal.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def heading(pair: Pair) -> str:
    return f"{languages.name(pair.source)} → {languages.name(pair.target)}"


def listing(pair: Pair, rows: Sequence[Row], details: Sequence[Iterable[str]] = ()) -> str:
    lines = [heading(pair)]
    for place, row in enumerate(rows, 1):
        under = [*row.text.split("\n"), *(f"⚠️  {problem}" for problem in row.problems)]
        under += details[place - 1] if details else []
        lines.append(f"{place}. {row.credit}")
        lines += [f"   {line}" for line in under]
    return _CONTROLS.sub("", "\n".join(lines))


def excuse(translation: Translation) -> str:
    causes = [f"  {answer.failure}" for answer in translation.failures]
    return "\n".join(
        [
            f"No engine could translate this ({heading(translation.request.pair)}).",
            *causes,
            "`starling check` tries each engine and says how to fix it.",
        ]
    )


def warn(message: Note | str) -> None:
    print(message, file=sys.stderr, flush=True)
