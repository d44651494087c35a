"""The simulated users. Each function plays a stream to a new chat, and returns figures by name.

A message is always ranked before the user answers it. Every random choice has a fixed seed.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple

from benchmarks.replay.baselines import (
    CorpusBleu,
    MostPicked,
    Scores,
    chrf,
    consensus,
    quality_of_choice,
)
from benchmarks.replay.client import RankClient, first_label

STARLING = "Starling"
# Labels of which Starling knows nothing, for when only the wording may tell candidates apart.
ANONYMOUS_LABELS = ("one", "two", "three")
STYLE_TEST_MESSAGES = 60

Figures = dict[str, float]


class Means:
    """Collects values by name, for their means."""

    def __init__(self) -> None:
        self._values = defaultdict(list)

    def add(self, values: Figures) -> None:
        for name, value in values.items():
            self._values[name].append(value)

    def result(self) -> Figures:
        return {name: fmean(values) for name, values in self._values.items()}


class StyleHistory(NamedTuple):
    """What a user does before their formality is tested, in this order."""

    imports: int = 0
    picks_in_other_style: int = 0
    picks: int = 0


def tap_nearest_to_reference(
    client: RankClient, chat: str, messages: Sequence[dict], translator: str, haste: float = 0
) -> Figures:
    """The user taps the candidate that is nearest by chrF to one translator's reference.

    `haste` is the share of messages at which they tap the first row unread instead.
    """

    def assess(message: dict, rows: list[dict]) -> tuple[Scores, float]:
        reference = message["references"][translator]
        return _chrf_by_label(message["candidates"], reference), chrf(rows[0]["text"], reference)

    return _tap_best(client, chat, messages, assess, haste)


def tap_best_rated(client: RankClient, chat: str, messages: Sequence[dict]) -> Figures:
    """The user taps the candidate that human raters scored best."""

    def assess(message: dict, rows: list[dict]) -> tuple[Scores, float]:
        candidates = message["candidates"]
        ratings_by_text = defaultdict(list)
        for label, text in candidates.items():
            ratings_by_text[text].append(message["ratings"][label])
        quality = {label: fmean(ratings_by_text[text]) for label, text in candidates.items()}
        # Nobody rated the rows that Starling writes itself.
        return quality, quality[first_label(rows, candidates)]

    return _tap_best(client, chat, messages, assess, haste=0)


def _tap_best(
    client: RankClient,
    chat: str,
    messages: Sequence[dict],
    assess: Callable[[dict, list[dict]], tuple[Scores, float]],
    haste: float,
) -> Figures:
    """Returns the percentage of the gap from a random to the best candidate that each way closes.

    `assess` returns the quality of each candidate, and that of Starling's choice.
    """
    random = Random(0)
    bleu, most_picked = CorpusBleu(), MostPicked()
    choices, engines, bounds = Means(), Means(), Means()
    for message in messages:
        candidates, language = message["candidates"], message["to"]
        rows = client.rank(chat, message, candidates)
        quality, quality_of_first_row = assess(message, rows)
        best = max(quality.values())
        engines.add(quality)
        bounds.add({"random": fmean(quality.values()), "best": best})
        choices.add(
            {
                "Corpus BLEU": quality_of_choice(bleu.score(candidates, language), quality),
                "Consensus": quality_of_choice(consensus(candidates), quality),
                "Most picked": quality_of_choice(most_picked.score(candidates), quality),
                STARLING: quality_of_first_row,
            }
        )

        pick = random.choice([text for label, text in candidates.items() if quality[label] == best])
        if haste and random.random() < haste:
            pick = rows[0]["text"]
        client.use(chat, pick)
        bleu.learn(pick, language)
        most_picked.learn(candidates, pick)

    means = choices.result()
    means["Best engine"] = _best_engine(engines, messages)
    means[STARLING] = means.pop(STARLING)  # the last column
    floor, ceiling = bounds.result()["random"], bounds.result()["best"]
    return {name: 100 * (mean - floor) / (ceiling - floor) for name, mean in means.items()}


def type_reference(
    client: RankClient, chat: str, messages: Sequence[dict], translator: str
) -> Figures:
    """The user types one translator's reference each time. Returns the first row's chrF."""
    engines, engines_with_memory, first_rows = Means(), Means(), Means()
    memory = {}
    for message in messages:
        candidates, source = message["candidates"], message["source"]
        reference = message["references"][translator]
        rows = client.rank(chat, message, candidates)
        not_from_rules = next(row for row in rows if row["engines"] != ["rules"])
        remembered = {label: memory.get(source, text) for label, text in candidates.items()}
        engines.add(_chrf_by_label(candidates, reference))
        engines_with_memory.add(_chrf_by_label(remembered, reference))
        first_rows.add(
            {
                "Starling without `rules` rows": chrf(not_from_rules["text"], reference),
                STARLING: chrf(rows[0]["text"], reference),
            }
        )
        client.use(chat, reference)
        memory[source] = reference
    return {
        "Best engine": _best_engine(engines, messages),
        "Best engine and exact matches": _best_engine(engines_with_memory, messages),
        **first_rows.result(),
    }


def prefer_one_style(
    client: RankClient, chat: str, messages: Sequence[dict], number: int, history: StyleHistory
) -> Figures:
    """Returns the percentage of later messages that have the user's formality first.

    The user's `number` is their seed. Even ones prefer the formal style, odd ones the informal.
    """
    own, other = ("informal", "formal") if number % 2 else ("formal", "informal")
    random = Random(number)
    sample = random.sample(messages, sum(history) + STYLE_TEST_MESSAGES)
    imported, sample = sample[: history.imports], sample[history.imports :]
    if imported:
        client.import_phrases(chat, [_phrase(message, own) for message in imported])

    styles_to_pick = [other] * history.picks_in_other_style + [own] * history.picks
    bleu, successes = CorpusBleu(), Means()
    for message in sample:
        texts, language = message["styles"], message["to"]
        candidates = _shuffled_and_anonymous(list(texts.values()), random)
        rows = client.rank(chat, message, candidates)
        if styles_to_pick:
            pick = texts[styles_to_pick.pop(0)]
            client.use(chat, pick)
            bleu.learn(pick, language)
        else:
            success = {label: _percent(text == texts[own]) for label, text in candidates.items()}
            successes.add(
                {
                    "Corpus BLEU": quality_of_choice(bleu.score(candidates, language), success),
                    STARLING: success[first_label(rows, candidates)],
                }
            )
    return successes.result()


def lead_without_picks(
    client: RankClient, chat: str, messages: Sequence[dict], engine_names: Sequence[str]
) -> float:
    """The user never picks. Returns the first row's chrF, less that of the best of the engines."""
    engines, first_rows = Means(), []
    for message in messages:
        candidates = {name: message["candidates"][name] for name in engine_names}
        reference = message["references"]["A"]
        rows = client.rank(chat, message, candidates)
        first_rows.append(chrf(rows[0]["text"], reference))
        engines.add(_chrf_by_label(candidates, reference))
    return fmean(first_rows) - max(engines.result().values())


def face_errors_of_meaning(client: RankClient, chat: str, messages: Sequence[dict]) -> Figures:
    """The user never picks. Returns how often a right translation comes before a wrong one.

    The percentages are by how many engines wrote each.
    """
    random, successes = Random(0), Means()
    for message in messages:
        right, wrong = message["right"], message["wrong"]
        cases = {
            "One to one": [right, wrong],
            "Outvoted": [right, wrong, wrong],
            "Backed": [right, right, wrong],
        }
        for case, texts in cases.items():
            rows = client.rank(chat, message, _shuffled_and_anonymous(texts, random))
            successes.add({case: _percent(rows[0]["text"].split() == right.split())})
    return successes.result()


def _chrf_by_label(candidates: dict[str, str], reference: str) -> Scores:
    return {label: chrf(text, reference) for label, text in candidates.items()}


def _best_engine(engines: Means, messages: Sequence[dict]) -> float:
    """Returns the highest mean among the engines that translated every message."""
    return max(
        mean
        for label, mean in engines.result().items()
        if all(label in message["candidates"] for message in messages)
    )


def _shuffled_and_anonymous(texts: list[str], random: Random) -> dict[str, str]:
    return dict(zip(ANONYMOUS_LABELS, random.sample(texts, len(texts)), strict=False))


def _phrase(message: dict, style: str) -> dict[str, str]:
    return {
        "source_language": message["from"],
        "target_language": message["to"],
        "source": message["source"],
        "target": message["styles"][style],
    }


def _percent(succeeded: bool) -> float:
    return 100 if succeeded else 0
