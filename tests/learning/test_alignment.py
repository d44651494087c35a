from itertools import permutations

import pytest

from bot.learning import alignment

REVERSED = [(words, [w.upper() for w in words[::-1]]) for words in permutations("abcdef", 3)]


@pytest.mark.parametrize("cells", [alignment.MAX_CELLS, 600])
def test_word_order_is_learned_from_the_pairs(cells, monkeypatch):
    monkeypatch.setattr(alignment, "MAX_CELLS", cells)
    for (source, _), links in zip(REVERSED, alignment.align(REVERSED, 0.5), strict=True):
        assert set(links) == {(word, word.upper()) for word in source}


def test_empty_sentences_have_no_links():
    assert alignment.align([], 0.5) == []
    links = alignment.align([([], ["x"]), (["a"], ["b"]), (["y"], [])], 0.5)
    assert [list(each) for each in links] == [[], [("a", "b")], []]
