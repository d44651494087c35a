"""Lays out the result of `starling evaluate` as text or JSON."""

from collections.abc import Iterator, Sequence

from bot.service import Comparison, Evaluation, Trial
from bot.text.languages import name


def as_text(evaluation: Evaluation, applied: bool) -> str:
    """Returns the scores, what limits them, the priors and sacrebleu's signatures."""
    source, target = map(name, evaluation.pair)
    heading = f"{source} → {target}, {len(evaluation.sample)} phrases"
    paragraphs = [[heading], _score_table(evaluation), list(_remarks(evaluation))]
    if comparison := evaluation.comparison:
        paragraphs.append(_prior_lines(evaluation, applied))
        paragraphs.append([f"{metric}|{text}" for metric, text in comparison.signatures.items()])
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def as_json(evaluation: Evaluation, applied: bool) -> dict[str, object]:
    comparison = evaluation.comparison
    return {
        "from": evaluation.pair.source,
        "to": evaluation.pair.target,
        "sample": len(evaluation.sample),
        "compared": comparison.phrases if comparison else 0,
        "picks": evaluation.picks,
        "engines": [_engine_fields(evaluation, trial) for trial in _best_first(evaluation)],
        "barred": evaluation.barred,
        "signatures": comparison.signatures if comparison else {},
        "applied": applied,
    }


def _engine_fields(evaluation: Evaluation, trial: Trial) -> dict[str, object]:
    engine = trial.engine
    scores = evaluation.comparison.scores.get(engine) if evaluation.comparison else None
    seconds = trial.median_seconds
    return {
        "engine": engine,
        "bleu": round(scores.bleu.score, 2) if scores else None,
        "bleu_margin": round(scores.bleu.margin, 2) if scores else None,
        "chrf": round(scores.chrf.score, 2) if scores else None,
        "chrf_margin": round(scores.chrf.margin, 2) if scores else None,
        "behind_best": scores.behind_best if scores else None,
        "median_seconds": None if seconds is None else round(seconds, 4),
        "characters": trial.characters,
        "failures": {str(reason): count for reason, count in trial.failures.items()},
        "prior": evaluation.priors_before.of(engine),
        "prior_source": evaluation.priors_before.source(engine),
        "measured_prior": evaluation.measured_priors.get(engine),
    }


def _best_first(evaluation: Evaluation) -> list[Trial]:
    """Returns the trials by chrF, and then those of the engines that were not scored."""
    trials = {trial.engine: trial for trial in evaluation.trials}
    scored = evaluation.comparison.scores if evaluation.comparison else {}
    return [trials[engine] for engine in dict.fromkeys([*scored, *trials])]


def _score_table(evaluation: Evaluation) -> list[str]:
    scored = evaluation.comparison.scores if evaluation.comparison else {}
    rows = [["Engine", "chrF", "BLEU", "Median ms", "Characters", "Failed"]]
    for trial in _best_first(evaluation):
        chrf = bleu = milliseconds = "–"
        if scores := scored.get(trial.engine):
            chrf = f"{scores.chrf.score:.1f} ± {scores.chrf.margin:.1f}"
            bleu = f"{scores.bleu.score:.1f} ± {scores.bleu.margin:.1f}"
        if trial.median_seconds is not None:
            milliseconds = f"{1000 * trial.median_seconds:.0f}"
        failed = str(trial.failures.total())
        rows.append([trial.engine, chrf, bleu, milliseconds, f"{trial.characters:,}", failed])
    return _aligned(rows)


def _remarks(evaluation: Evaluation) -> Iterator[str]:
    if evaluation.comparison:
        yield from _remarks_on_scores(evaluation, evaluation.comparison)
    else:
        yield "No engine translated enough phrases to be scored."
    for trial in evaluation.trials:
        for reason, count in trial.failures.most_common():
            yield f"{count} failed: {reason}"
    if evaluation.barred:
        yield f"Not asked, since this chat does not allow them: {', '.join(evaluation.barred)}."


def _remarks_on_scores(evaluation: Evaluation, comparison: Comparison) -> Iterator[str]:
    yield "Higher is better, and ± is the 95% confidence interval."
    best, *others = comparison.scores
    if tied := [engine for engine in others if not comparison.scores[engine].behind_best]:
        yield f"{best} has the best chrF. Not significantly behind it: {', '.join(tied)}."
    elif others:
        yield f"{best} has the best chrF, and is significantly ahead of the rest."
    if comparison.phrases < len(evaluation.sample):
        yield f"The scores are for the {comparison.phrases} phrases that no scored engine failed."
    unscored = [each.engine for each in evaluation.trials if each.engine not in comparison.scores]
    if unscored:
        yield f"Translated too few phrases to be scored: {', '.join(unscored)}."
    if evaluation.picks:
        yield f"Picks favour the engine that wrote them, and the sample has {evaluation.picks}."
    else:
        yield "If the references began as an engine's output, as picks do, they favour that engine."


def _prior_lines(evaluation: Evaluation, applied: bool) -> list[str]:
    before = evaluation.priors_before
    rows = [["Prior", "Before", "After" if applied else "With --apply"]]
    for trial in _best_first(evaluation):
        old = f"{before.of(trial.engine):.2f} ({before.source(trial.engine)})"
        measured = evaluation.measured_priors.get(trial.engine)
        rows.append([trial.engine, old, f"{measured:.2f} (measured)" if measured else old])
    lines = _aligned(rows)
    if not evaluation.measured_priors:
        lines.append("No prior changes, since that takes two engines to compare.")
    return lines


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
