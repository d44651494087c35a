import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bot.ranking.taste import tally

ENTRIES = st.lists(st.tuples(st.integers(0, 9), st.integers(-3, 3), st.integers(0, 3)), min_size=1)


def part(entries):
    return tally.entries(*zip(*entries, strict=True))


@given(ENTRIES)
def test_amounts_are_summed_by_key(entries):
    found = tally.look_up(tally.updated(tally.EMPTY, [part(entries)], []), np.arange(-1, 11))
    expected = [
        [sum(e[i] for e in entries if e[0] == key) for key in range(-1, 11)] for i in (1, 2)
    ]
    assert np.allclose(found, expected)


@given(ENTRIES, ENTRIES)
def test_a_removed_part_leaves_no_trace(kept, removed):
    both = tally.updated(tally.EMPTY, [part(removed), part(kept)], [])
    alone = tally.updated(tally.EMPTY, [part(kept)], [])
    assert np.array_equal(tally.updated(both, [], [part(removed)]), alone)
