from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

from bot.ranking import bleu, ngrams
from bot.text import chrf

TEXTS = st.text("ab cß猫😅", max_size=30)
SENTENCES = st.lists(st.sampled_from(["the", "cat", "sat", "on", "mat", "."]), min_size=1)


@given(st.lists(st.lists(st.sampled_from("abc"), max_size=12), min_size=1, max_size=4))
def test_counts_are_each_texts_own_ngrams(texts):
    counted = ngrams.count([ngrams.words(text) for text in texts], 3)
    for text, counts in zip(texts, counted.counts, strict=True):
        for order in (1, 2, 3):
            expected = Counter(tuple(text[i : i + order]) for i in range(len(text) - order + 1))
            found = counts[(counted.orders == order) & (counts > 0)]
            assert sorted(found) == sorted(expected.values())


@given(st.lists(TEXTS, min_size=1, max_size=4))
def test_chrf_is_sacrebleus(texts):
    scores, metric = 100 * chrf.matrix(texts, texts), CHRF(beta=1, whitespace=True)
    for i, text in enumerate(texts):
        for j, reference in enumerate(texts):
            expected = metric.sentence_score(f" {text} ", [f" {reference} "]).score
            assert scores[i, j] == pytest.approx(expected)


@given(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3))
def test_a_lone_row_gets_sentence_bleu_without_a_brevity_penalty(words, references):
    expected = BLEU(tokenize="none", effective_order=True).sentence_score(
        " ".join(words), [" ".join(reference) for reference in references]
    )
    assert 100 * bleu.against([words], references)[0] == pytest.approx(expected.score / expected.bp)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the cat sat on the mat", 100),
        ("the cat sat", 36.79),  # every n-gram is known, but it is half a translation
        ("the the the the the the", 9.65),  # only two count: no one reference has more
        ("nothing in common", 0),
    ],
)
def test_bleu_clips_counts_and_penalises_brevity(text, expected):
    references = [["the", "cat", "sat", "on", "the", "mat"], ["the", "dog", "ran"]]
    rows = [text.split(), ["x"] * 6, ["y"] * 6]
    assert 100 * bleu.against(rows, references)[0] == pytest.approx(expected, abs=0.01)
