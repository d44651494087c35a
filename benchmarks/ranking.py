"""What each signal adds to the ranking, and the fit behind its weights.

    python benchmarks/ranking.py DATA [--fit] [--hasty]

DATA holds replay/*.jsonl.gz. The simulated users are those of the judge, and their picks don't
depend on the order shown. So each stream is replayed once, through `service.ranker`, and the
recorded terms are scored again under other weights. Learned rules take no part.
"""

import argparse
import gzip
import json
import random
import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import numpy as np
from fastchrf import pairwise_chrf

from bot.memory.store import phrases
from bot.ranking import ranker, score
from bot.ranking.taste import observations
from bot.records import OWNER, Chat, Pair, Phrase, Preferences, Request
from bot.storage import schema

MAX_ROWS = 9
STYLE_TESTS = 60
HASTE = 0.5  # the share of messages at which a hasty user taps the first row unread
HASTY_MESSAGES = 700
# Users, and for each the imported pairs, picks in the other style, and picks in their own.
STYLE_MODES = {"style": (20, 0, 0, 5), "switch": (4, 0, 100, 10), "import": (10, 30, 0, 0)}
MODES = ("pick", "rated", *STYLE_MODES)
SIGNALS = {
    "votes": ["votes"],
    "engines' records": ["engines", "recent_engines"],
    "wording": ["wording"],
    "engines' recent records": ["recent_engines"],
    "formality": ["formality", "examples_formality"],
    "near matches": ["examples", "examples_formality"],
    "BLEU": ["bleu"],
}
WEIGHTS = np.array(score.WEIGHTS)


@dataclass
class Stream:
    """Arrays by message and row."""

    mode: str
    corpus: str
    terms: np.ndarray
    similarity: np.ndarray
    present: np.ndarray
    tier: np.ndarray  # what comes before the score: memory and the checks
    value: np.ndarray  # scaled as the judge does

    def chances(self, weights):
        return softmax(np.where(self.present, self.terms @ weights, -np.inf))

    def scores(self, weights):
        return np.einsum("nij,nj->ni", self.similarity, self.chances(weights))

    def figure(self, scores):
        first = (scores + self.tier).argmax(1)
        return 100 * self.value[np.arange(len(first)), first].mean()


class User:
    """A new chat, and a record of how its messages were ranked."""

    def __init__(self):
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        schema.migrate(self.db)
        self.db.execute("INSERT INTO chats (id, name) VALUES (1, '')")
        self.chat = Chat(1, "", "", Preferences())
        self.record = []

    def rank(self, message, candidates, values=None):
        self.request = Request(message["source"], Pair(message["from"], message["to"]))
        evidence = ranker.gather(self.db, self.chat, OWNER, self.request)
        with patch.object(score, "measure", self._measure):
            self.rows = ranker.rank(self.request, candidates, evidence, None)
        if values:
            self._note(candidates, values)

    def pick(self, text):
        request = self.request
        pick = Phrase(request.pair, request.text, text, "use", shown=tuple(self.rows))
        phrases.add(self.db, self.chat.id, pick)
        ranker.learn(self.db, self.chat, pick)

    def _measure(self, drafts, *rest, measure=score.measure):
        self.drafts, self.measures = drafts, measure(drafts, *rest)
        return self.measures

    def _note(self, candidates, values):
        rows = len(self.drafts)
        terms, similarity = np.zeros((MAX_ROWS, len(WEIGHTS))), np.zeros((MAX_ROWS, MAX_ROWS))
        terms[:rows] = np.transpose(self.measures.terms)
        similarity[:rows, :rows] = self.measures.similarity
        tier, value = np.full(MAX_ROWS, -1e6), np.zeros(MAX_ROWS)
        for i, draft in enumerate(self.drafts):
            if engine := next((e for e in draft.engines if e in candidates), None):
                tier[i] = 1000 * draft.chosen - 100 * len(draft.faults) + 10 * draft.claim
                value[i] = values[candidates[engine]]
        self.record.append((terms, similarity, np.arange(MAX_ROWS) < rows, tier, value))


def replay(corpus, messages, translator, haste=0):
    user, rng, random_values, best_values = User(), random.Random(0), [], []
    for message in messages:
        candidates = message["candidates"]
        texts = list(candidates.values())
        if translator:
            reference = message["references"][translator]
            worth = [row[0] for row in pairwise_chrf([texts], [[reference]])[0]]
        else:
            ratings = message["ratings"]
            worth = [fmean(ratings[e] for e in candidates if candidates[e] == t) for t in texts]
        user.rank(message, candidates, dict(zip(texts, worth, strict=True)))
        best = rng.choice([t for t, w in zip(texts, worth, strict=True) if w == max(worth)])
        user.pick(user.rows[0].text if haste and rng.random() < haste else best)
        random_values.append(fmean(worth))
        best_values.append(max(worth))
    stream = Stream("pick" if translator else "rated", corpus, *columns(user.record))
    stream.value -= np.array(random_values)[:, None]
    stream.value /= fmean(best_values) - fmean(random_values)
    return stream


def replay_style(corpus, messages, mode):
    users, imports, earlier, picks = STYLE_MODES[mode]
    record = []
    for number in range(users):
        # Other users than the judge's, whose seeds start at 0.
        user, rng = User(), random.Random(100 + number)
        own, other = ("formal", "informal")[:: 1 if number % 2 else -1]
        steps = ["import"] * imports + [other] * earlier + [own] * picks + ["test"] * STYLE_TESTS
        for step, message in zip(steps, rng.sample(messages, len(steps)), strict=True):
            styles = message["styles"]
            candidates = dict(zip("ab", rng.sample(list(styles.values()), 2), strict=True))
            if step == "import":
                pair = Pair(message["from"], message["to"])
                phrases.add(user.db, user.chat.id, Phrase(pair, message["source"], styles[own]))
            elif step == "test":
                user.rank(message, candidates, {styles[other]: 0, styles[own]: 1})
            else:
                user.rank(message, candidates)
                user.pick(styles[step])
        record += user.record
    return Stream(mode, corpus, *columns(record))


def read(folder, pattern):
    for path in sorted(folder.glob(f"{pattern}.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as file:
            yield path.name.removesuffix(".jsonl.gz"), [json.loads(line) for line in file]


def streams(folder):
    for corpus, messages in read(folder, "*"):
        if corpus.startswith("style"):
            yield from (replay_style(corpus, messages, mode) for mode in STYLE_MODES)
        elif not corpus.startswith("chat"):
            yield from (replay(corpus, messages, t) for t in messages[0].get("references", [None]))


def columns(record):
    return map(np.array, zip(*record, strict=True))


def softmax(odds):
    chances = np.exp(odds - odds.max(1, keepdims=True))
    return chances / chances.sum(1, keepdims=True)


def fit(recorded, steps=150, softness=0.01, decay=0.003):
    """Climbs a smooth stand-in for the figures, in which near ties share the first place."""
    spreads = np.sqrt(np.mean([(s.terms**2)[s.present].mean(0) for s in recorded], axis=0))
    weights, squares = np.zeros(len(WEIGHTS)), np.zeros(len(WEIGHTS))
    for step in range(steps):
        gradient = -decay * weights
        for stream in recorded:
            chances = stream.chances(weights)
            first = softmax((stream.scores(weights) + stream.tier) / softness)
            gain = first * (stream.value - (first * stream.value).sum(1, keepdims=True))
            pull = np.einsum("ni,nij->nj", gain, stream.similarity) / softness / len(gain)
            pull = chances * (pull - (chances * pull).sum(1, keepdims=True))
            gradient += pull.ravel() @ stream.terms.reshape(-1, len(weights))
        squares = 0.8 * squares + 0.2 * gradient**2
        weights += 0.02 * (1 - step / steps) * gradient / np.sqrt(squares + 1e-12) / spreads
    return weights


def report(label, recorded, scores):
    figures = defaultdict(list)
    for stream in recorded:
        figures[stream.mode].append(stream.figure(scores(stream)))
    print(f"| {label} |", " | ".join(f"{fmean(figures[mode]):.1f}" for mode in MODES), "|")


def report_haste(folder):
    print("| Weight of a tap on the first row | careful user | hasty user |\n|---|---|---|")
    for weight in (1, observations.FIRST_ROW_WEIGHT):
        figures = defaultdict(list)
        for corpus, messages in read(folder, "wmt*"):
            translator = next(iter(messages[0]["references"]))
            for haste in (0, HASTE):
                with patch.object(observations, "FIRST_ROW_WEIGHT", weight):
                    stream = replay(corpus, messages[:HASTY_MESSAGES], translator, haste)
                figures[haste].append(stream.figure(stream.scores(WEIGHTS)))
        print(f"| {weight} | {fmean(figures[0]):.1f} | {fmean(figures[HASTE]):.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help="also fit, leaving out each corpus")
    parser.add_argument("--hasty", action="store_true", help="only users who favour the first row")
    arguments = parser.parse_args()
    if arguments.hasty:
        report_haste(arguments.data / "replay")
        return
    recorded = list(streams(arguments.data / "replay"))

    print("| Ranker |", " | ".join(MODES), "|\n" + "|---" * (len(MODES) + 1) + "|")
    report("All signals", recorded, lambda stream: stream.scores(WEIGHTS))
    for signal, terms in SIGNALS.items():
        weights = np.array(score.WEIGHTS._replace(**dict.fromkeys(terms, 0)))
        report(f"Without {signal}", recorded, lambda stream, w=weights: stream.scores(w))
    report("Likeliest row first", recorded, lambda stream: stream.chances(WEIGHTS))
    votes = WEIGHTS * [term == "votes" for term in score.Terms._fields]
    report("Consensus alone", recorded, lambda stream: stream.scores(votes))
    if arguments.fit:
        corpora = {stream.corpus for stream in recorded}
        unseen = {c: fit([s for s in recorded if s.corpus != c]) for c in corpora}
        report("Fitted on the other corpora", recorded, lambda s: s.scores(unseen[s.corpus]))
        print(score.Terms(*fit(recorded).round(2).tolist()))


if __name__ == "__main__":
    main()
