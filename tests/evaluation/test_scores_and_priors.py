import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.evaluation.calibration import priors_from
from bot.evaluation.scoring import Comparison, Estimate, Scores, compare
from bot.ranking.priors import Priors


def priors(phrases=100_000, margin=0.5, **chrf):
    best = max(chrf.values())
    scores = {
        engine: Scores(Estimate(0, 0), Estimate(score, margin), best - score > margin)
        for engine, score in chrf.items()
    }
    return priors_from(Comparison(phrases, scores, {}))


def test_the_gaps_on_flores_give_the_priors_stated_for_them():
    found = priors(google=60, llm_a=55.5, llm_b=49)
    assert found == pytest.approx({"google": 1, "llm_a": 0.3, "llm_b": 0.1}, abs=0.002)


def test_a_small_sample_or_a_gap_within_the_interval_moves_a_prior_less():
    assert priors(google=60, deepl=55)["deepl"] < priors(30, google=60, deepl=55)["deepl"] < 1
    assert priors(google=60, deepl=55)["deepl"] < priors(margin=6, google=60, deepl=55)["deepl"] < 1


def test_being_the_best_of_weak_engines_makes_none_strong():
    assert priors(t5=90) == {}
    assert priors(t5=60, argos=20)["t5"] <= 0.1
    assert priors(t5=60, llm=20)["t5"] <= 0.1
    assert priors(t5=49, llm=60)["llm"] == pytest.approx(1, abs=0.01)


@given(
    st.integers(30, 5000),
    st.dictionaries(st.sampled_from(["google", "t5", "llm"]), st.floats(0, 100), min_size=2),
)
def test_priors_stay_in_range_and_the_best_engine_never_loses_on_the_worst(phrases, chrf):
    found = priors(phrases, **chrf)
    best, worst = max(chrf, key=chrf.get), min(chrf, key=chrf.get)
    assert all(0 < prior <= 1 for prior in found.values())
    if Priors().of(best) >= Priors().of(worst):
        assert found[best] >= found[worst]


@pytest.mark.parametrize(
    ("language", "reference", "translation"),
    [
        ("zh-TW", "我今天早上去了火車站", "我今天早上去了車站"),
        ("ja", "今朝は駅まで歩きました", "今朝は駅まで歩いた"),
        ("ko", "오늘 아침에 역까지 걸었습니다", "오늘 아침에 역까지 걸었어요"),
        ("th", "เช้านี้ฉันเดินไปสถานี", "เช้านี้ฉันเดินไปตลาด"),
    ],
)
def test_bleu_credits_a_partial_match_in_any_script(language, reference, translation):
    scores = compare({"a": [translation]}, [reference], language).scores
    assert scores["a"].bleu.score > 50
