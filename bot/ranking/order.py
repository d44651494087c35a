"""Puts checked and scored rows in order, gives them stars, and chooses those to show."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.checks.checker import Problems
from bot.notes import Note
from bot.ranking.drafts import Draft
from bot.ranking.score import Score
from bot.records import Kind, Row

MAX_SHOWN_ROWS = 5
# Scores that agree to this many digits are a tie, which the engines' own order settles.
SCORE_DIGITS = 9


class _SortKey(NamedTuple):
    """What decides a row's place, strongest first. In each field, lower comes earlier."""

    errors: int
    violations: int
    negative_priority: int
    is_not_pinned: bool
    negative_score: float


def arrange(
    drafts: Sequence[Draft],
    problems: Sequence[Problems],
    scores: Sequence[Score],
    pinned: str | None,
) -> list[Row]:
    """Returns the rows best first. `problems` and `scores` have an item for each draft."""
    keys = [_sort_key(*row, pinned) for row in zip(drafts, problems, scores, strict=True)]
    places = sorted(range(len(drafts)), key=keys.__getitem__)
    return [
        Row(
            drafts[i].text,
            tuple(drafts[i].candidates),
            _stars(keys[i], is_first=i == places[0], last=keys[places[-1]]),
            tuple(
                dict.fromkeys(problems[i].errors + problems[i].violations + drafts[i].objections)
            ),
            (*_reasons_beside_score(drafts[i], pinned), *scores[i].reasons),
            scores[i].figures,
        )
        for i in places
    ]


def shortlist(rows: Sequence[Row]) -> list[Row]:
    """Returns the rows to show, in order. Further hypotheses are the first to be left out."""
    if len(rows) <= MAX_SHOWN_ROWS:
        return list(rows)

    def is_dispensable(place: int) -> bool:
        # The first row is the answer, whoever wrote it.
        return place > 0 and all(candidate.rank > 1 for candidate in rows[place].candidates)

    kept = sorted(range(len(rows)), key=is_dispensable)[:MAX_SHOWN_ROWS]
    *better, last = (rows[place] for place in sorted(kept))
    return [*better, replace(last, stars=1)]  # stars are a grade among the rows in sight


def _sort_key(draft: Draft, problems: Problems, score: Score, pinned: str | None) -> _SortKey:
    return _SortKey(
        errors=len(problems.errors),
        violations=len(problems.violations) + len(draft.objections),
        negative_priority=-draft.priority,
        is_not_pinned=not _is_pinned(draft, pinned),
        negative_score=-round(score.value, SCORE_DIGITS),
    )


def _stars(key: _SortKey, is_first: bool, last: _SortKey) -> int:
    """Returns a row's stars. Only the first row can have three, even in a tie."""
    if is_first:
        return 2 if key.errors or key.violations else 3
    return 1 if key.errors or key == last else 2


def _is_pinned(draft: Draft, pinned: str | None) -> bool:
    return any(each.engine == pinned and each.kind is Kind.ENGINE for each in draft.candidates)


def _reasons_beside_score(draft: Draft, pinned: str | None) -> list[Note]:
    reasons = []
    if pinned and _is_pinned(draft, pinned):
        reasons.append(Note("You pinned {engine}.", engine=pinned))
    if draft.learned and draft.learned.reason:
        reasons.append(draft.learned.reason)
    return reasons
