"""From engines' texts to ranked rows, with all that the chat has taught."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from bot.corpus import glossary
from bot.corpus.database import Db
from bot.notes import StarlingError
from bot.records import MEMORY, RULES, Chat, Request, Row
from bot.service import ranker, rules

MAX_CHARACTERS = 20_000
MAX_CANDIDATES = 64
MAX_ROWS = 5

_UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Knowledge:
    """What the corpus says about one message. Read once; ranking needs no further I/O."""

    request: Request
    evidence: ranker.Evidence
    applicable: rules.Applicable | None
    pinned: str | None

    def rank(self, candidates: Mapping[str, str]) -> list[Row]:
        rows = ranker.rank(self.request, candidates, self.evidence, self.pinned)
        best = next((row.text for row in rows if row.engines != (MEMORY,)), None)
        if self.applicable and (own := rules.propose(self.request, self.applicable, best)):
            return ranker.rank(self.request, {**candidates, **own}, self.evidence, self.pinned)
        return rows


def gather(
    db: Db, chat: Chat, user: int, request: Request, own: Collection[str] = (MEMORY, RULES)
) -> Knowledge:
    terms = glossary.occurring(db, chat.id, request.pair, request.text)
    request = replace(request, terms=terms, formality=chat.preferences.formality)
    evidence = ranker.gather(db, chat, user, request)
    return Knowledge(
        request,
        evidence if MEMORY in own else replace(evidence, same=[]),
        rules.gather(db, chat, user, request) if RULES in own else None,
        chat.preferences.pinned,
    )


def checked(text: str) -> str:
    """The text without space around it, unless it is empty, too long or no text at all."""
    if not (text := text.strip()):
        raise StarlingError("The text is empty.")
    if len(text) > MAX_CHARACTERS:
        raise StarlingError(
            "That text has {length} characters; the limit is {limit}.",
            length=len(text),
            limit=MAX_CHARACTERS,
        )
    if _UNDECODED.search(text):
        raise StarlingError("The text is not valid UTF-8.")
    return text


def shortlist(rows: list[Row]) -> list[Row]:
    """The rows to show. No engine's best answer gives way to another's second best."""
    further = [all("#" in engine for engine in row.engines) for row in rows]
    # The first row is the answer, whoever wrote it.
    kept = sorted(range(len(rows)), key=lambda i: (i > 0 and further[i], i))[:MAX_ROWS]
    shown = [rows[i] for i in sorted(kept)]
    # Stars are a grade among the rows in sight.
    return shown if len(shown) == len(rows) else [*shown[:-1], replace(shown[-1], stars=1)]
