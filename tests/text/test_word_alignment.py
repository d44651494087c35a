from itertools import permutations

import pytest

from bot.text import word_alignment

REVERSED = [(words, [w.upper() for w in words[::-1]]) for words in permutations("abcdef", 3)]


@pytest.mark.parametrize("cells", [word_alignment.MAX_CELLS, 600])
def test_word_order_is_learned_from_the_sentences(cells, monkeypatch):
    monkeypatch.setattr(word_alignment, "MAX_CELLS", cells)
    for (source, _), links in zip(REVERSED, word_alignment.align(REVERSED, 0.5), strict=True):
        assert set(links) == {(word, word.upper()) for word in source}


def test_empty_sentences_have_no_links():
    assert word_alignment.align([], 0.5) == []
    links = word_alignment.align([([], ["x"]), (["a"], ["b"]), (["y"], [])], 0.5)
    assert [list(each) for each in links] == [[], [("a", "b")], []]
