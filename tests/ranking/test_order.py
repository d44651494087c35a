import pytest

from bot.checks.checker import Problems
from bot.notes import Note
from bot.ranking.drafts import Draft, LearnedRow, Priority, merge
from bot.ranking.order import arrange
from bot.ranking.score import Score
from bot.records import MEMORY, Candidate
from tests.helpers import candidates

PROBLEM = (Note("A problem."),)


def row(text, engine, score=0, priority=None, **problems):
    candidate = Candidate(text, engine)
    match = LearnedRow(candidate, priority, Note("Stored.")) if priority else None
    return Draft(text, [candidate], match), Problems(**problems), Score(score, ())


def arranged(rows, pinned=None):
    return arrange(*([each[part] for each in rows] for part in range(3)), pinned)


def test_rows_merge_whatever_the_spacing_within_a_line():
    texts = {"a": "Milch  und\nEier", "b": "Milch und \nEier", "c": "Milch und Eier"}
    drafts = merge([], candidates(texts))
    assert [(draft.text, [each.engine for each in draft.candidates]) for draft in drafts] == [
        ("Milch  und\nEier", ["a", "b"]),
        ("Milch und Eier", ["c"]),
    ]


def test_what_decides_the_order():
    rows = [
        row("broken", "pin", 1, Priority.OWN_PICK, errors=PROBLEM),
        row("against the glossary", "pin", 1, violations=PROBLEM),
        row("low", "a", 0.5),
        row("high", "b", 0.9),
        row("pinned", "pin"),
        row("imported", MEMORY, priority=Priority.IMPORTED),
        row("chosen", MEMORY, priority=Priority.OWN_PICK),
    ]
    order = [each.text for each in arranged(rows, "pin")]
    assert order == [
        "chosen",
        "imported",
        "pinned",
        "high",
        "low",
        "against the glossary",
        "broken",
    ]


@pytest.mark.parametrize(
    ("scores", "broken", "stars"),
    [
        ([], 0, []),
        ([5], 0, [3]),
        ([5, 4], 0, [3, 1]),
        ([5, 5], 0, [3, 1]),
        ([5, 4, 3, 2], 0, [3, 2, 2, 1]),
        ([5, 2, 2], 0, [3, 1, 1]),
        ([5, 4, 3, 2], 2, [3, 2, 1, 1]),
        ([5, 4, 3], 3, [2, 1, 1]),
        ([5], 1, [2]),
    ],
)
def test_stars(scores, broken, stars):
    rows = [
        row(str(i), "a", score, errors=PROBLEM if i >= len(scores) - broken else ())
        for i, score in enumerate(scores)
    ]
    assert [each.stars for each in arranged(rows)] == stars
