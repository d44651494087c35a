import pytest

from bot.lexicon import metrics


def test_rated_recall_weighs_translations_by_how_common_they_are():
    right = {"a": 754, "b": 200, "c": 46, "never used": 0}
    assert metrics.rated_recall(["a", "wrong", "c", "never used"], right) == pytest.approx(0.80)


def test_scores_are_means_over_the_dictionarys_words():
    right = {"one": {"a": 3, "b": 1}, "unknown": {"c": 1}}
    assert metrics.scores({"one": ["x", "a", "b"]}, right, (1, 2)) == {
        "MRR": 0.25,
        "accuracy@1": 0,
        "accuracy@2": 0.5,
        "recall@1": 0,
        "recall@2": 0.25,
        "RRC@1": 0,
        "RRC@2": 0.375,
    }
