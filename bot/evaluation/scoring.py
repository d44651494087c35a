"""Scores translations with sacrebleu, and compares engines by a paired bootstrap (Koehn, 2004)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import PairedTest, Result

from bot.text import languages

SIGNIFICANCE_LEVEL = 0.05

# BLEU's tokeniser for each script whose words are not set apart by spaces. sacrebleu's own for
# Japanese and Korean need MeCab, so those are scored by character.
_TOKENISERS = {
    **dict.fromkeys(("Hans", "Hant"), "zh"),
    **dict.fromkeys(("Jpan", "Kore", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"), "char"),
}
_DEFAULT_TOKENISER = "13a"


class Estimate(NamedTuple):
    """A score from 0 to 100, and half the width of its 95% confidence interval."""

    score: float
    margin: float


@dataclass(frozen=True, slots=True)
class Scores:
    """One engine's scores."""

    bleu: Estimate
    chrf: Estimate
    behind_best: bool  # whether its chrF is significantly lower than the best engine's


@dataclass(frozen=True, slots=True)
class Comparison:
    """Several engines' scores on the same phrases."""

    phrases: int
    scores: dict[str, Scores]  # by engine, the highest chrF first
    signatures: dict[str, str]  # sacrebleu's description of each metric's settings


def compare(
    translations: Mapping[str, Sequence[str]], references: Sequence[str], language: str
) -> Comparison:
    """Scores each engine's translations against the references, which are in that language."""
    tokeniser = _TOKENISERS.get(languages.script(language), _DEFAULT_TOKENISER)
    bleu = BLEU(tokenize=tokeniser, force=True, references=[references])
    chrf = CHRF(references=[references])
    # The test compares each engine with the first.
    engines = sorted(
        translations, key=lambda engine: -chrf.corpus_score(translations[engine], None).score
    )
    systems = [(engine, translations[engine]) for engine in engines]
    test = PairedTest(systems, {"BLEU": bleu, "chrF2": chrf}, references=None, test_type="bs")
    signatures, columns = test()
    results = cast(dict[str, list[Result]], columns)
    best = results["chrF2"][0]
    scores = {
        engine: Scores(_estimate(its_bleu), _estimate(its_chrf), _is_behind(its_chrf, best))
        for engine, its_bleu, its_chrf in zip(
            engines, results["BLEU"], results["chrF2"], strict=True
        )
    }
    described = {metric: str(signature) for metric, signature in signatures.items()}
    return Comparison(len(references), scores, described)


def _estimate(result: Result) -> Estimate:
    return Estimate(float(result.score), float(result.ci or 0))


def _is_behind(result: Result, best: Result) -> bool:
    # For two identical sets of translations, sacrebleu gives the lowest possible p-value.
    if result.p_value is None or result.score == best.score:
        return False
    return result.p_value < SIGNIFICANCE_LEVEL
