"""The notes under Why?, read from the terms that gave each row its score."""

from collections.abc import Iterator

from bot.notes import Note
from bot.ranking import grams, votes, wording
from bot.ranking.score import Measures
from bot.ranking.taste import Taste
from bot.records import MEMORY, RULES

# How clear a habit must be before it is named. Two or three picks in a row reach each of these.
CLEAR_RECORD = 1.2
CLEAR_LIKING = 0.5
CLEAR_LEANING = 0.5


def explain(measures: Measures, taste: Taste) -> list[list[Note]]:
    """The notes for each row."""
    ballots = [
        {votes.model(engine) for engine in row if votes.is_vote(engine)} for row in measures.voices
    ]
    liking = _word_liking(measures.tokens, taste)
    return [
        [
            *_agreement(measures, row, ballots),
            *_engines(measures, row),
            *_words(measures.tokens[row], liking),
            *_formality(measures, row, taste),
            *_bleu(measures, row),
        ]
        for row in range(len(ballots))
    ]


def _agreement(measures: Measures, row: int, ballots: list[set[str]]) -> Iterator[Note]:
    agreeing = len(ballots[row])
    if agreeing > 1:
        engines = len(set().union(*ballots))
        yield Note("{agreeing} of {engines} engines agree.", agreeing=agreeing, engines=engines)
    elif others := [
        alike
        for other, alike in enumerate(measures.similarity[row].tolist())
        if other != row
        for _ in ballots[other]
    ]:
        percent = round(100 * sum(others) / len(others))
        yield Note("It is {percent}% like the other answers.", percent=percent)
    elif agreeing:
        yield Note(
            "It is the first choice of {engine}.",
            engine=min(filter(votes.is_vote, measures.voices[row])),
        )


def _engines(measures: Measures, row: int) -> Iterator[Note]:
    names = measures.voices[row]
    if any(votes.model(name) == RULES for name in names):
        yield Note("It is built from this chat's phrases and edits.")
    records = {name: measures.records[name] for name in names if name != MEMORY}
    if records:
        best = max(records, key=records.__getitem__)
        if records[best] >= CLEAR_RECORD:
            yield Note("You often choose {engine}.", engine=best)
        elif records[best] <= 1 / CLEAR_RECORD:
            yield Note("You seldom choose {engine}.", engine=best)


def _word_liking(rows: list[list[str]], taste: Taste) -> dict[str, float]:
    """Of the words that set rows apart, those that the user clearly likes or avoids."""
    if not len(taste.picks):
        return {}
    sets = [set(row) for row in rows]
    words = [word for word in set.union(*sets) - set.intersection(*sets) if word[0].isalpha()]
    liking = taste.liking(wording.word_keys(grams.unigrams(grams.words(words)))).tolist()
    return {w: liked for w, liked in zip(words, liking, strict=True) if abs(liked) >= CLEAR_LIKING}


def _words(words: list[str], liking: dict[str, float]) -> Iterator[Note]:
    if known := [word for word in words if word in liking]:
        best, worst = max(known, key=liking.__getitem__), min(known, key=liking.__getitem__)
        if liking[best] > 0:
            yield Note("You usually write “{word}”.", word=best)
        if liking[worst] < 0:
            yield Note("You usually avoid “{word}”.", word=worst)


def _formality(measures: Measures, row: int, taste: Taste) -> Iterator[Note]:
    if measures.terms.formality[row] >= CLEAR_LEANING:
        if taste.leaning > 0:
            yield Note("It is formal, like your latest choices.")
        else:
            yield Note("It is informal, like your latest choices.")


def _bleu(measures: Measures, row: int) -> Iterator[Note]:
    if measures.bleu is not None:
        yield Note("BLEU against your phrases: {bleu}.", bleu=round(100 * measures.bleu[row]))
