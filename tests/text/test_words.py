from hypothesis import given
from hypothesis import strategies as st

from bot.text import words


@given(st.text())
def test_splitting_loses_nothing(text):
    assert "".join(words.split(text)) == "".join(words.sentences(text)) == text


@given(st.text())
def test_texts_that_differ_in_spacing_normalise_alike(text):
    assert words.normalise_spacing(f" {text.replace(' ', '  ')}\n") == words.normalise_spacing(text)


def test_words_are_found_without_spaces():
    assert words.words("私は学生です。") == ["私", "は", "学生", "です"]
