import pytest

from bot.notes import Note
from bot.ranking.rows import Draft, arrange, merge

PROBLEM = (Note("A problem."),)


def test_rows_merge_whatever_the_spacing_within_a_line():
    drafts = merge({"a": "Milch  und\nEier", "b": "Milch und \nEier", "c": "Milch und Eier"}, [])
    assert [(draft.text, draft.engines) for draft in drafts] == [
        ("Milch  und\nEier", ["a", "b"]),
        ("Milch und Eier", ["c"]),
    ]


def test_what_decides_the_order():
    drafts = [
        Draft("broken", ["pin"], faults=PROBLEM, claim=2, score=1),
        Draft("unwished", ["pin"], unmet=PROBLEM, score=1),
        Draft("low", ["a"], score=0.5),
        Draft("high", ["b"], score=0.9),
        Draft("pinned", ["pin"]),
        Draft("imported", ["memory"], claim=2),
        Draft("chosen", ["memory"], chosen=True, faults=PROBLEM),
    ]
    order = [row.text for row in arrange(drafts, "pin")]
    assert order == ["chosen", "imported", "pinned", "high", "low", "unwished", "broken"]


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
    drafts = [
        Draft(str(i), ["a"], score=score, faults=PROBLEM * (i >= len(scores) - broken))
        for i, score in enumerate(scores)
    ]
    assert [row.stars for row in arrange(drafts, None)] == stars
