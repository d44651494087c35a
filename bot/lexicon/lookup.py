"""A word's translations in a chat's corpus, and the terms that it translates one way."""

import asyncio
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bot.errors import StarlingError
from bot.exchange.formats import files
from bot.exchange.formats.reading import Reading
from bot.glossary import store as glossary
from bot.lexicon import extraction, learner, metrics
from bot.lexicon import store as stored
from bot.lexicon.extraction import Link, Scored
from bot.memory.store import phrases
from bot.records import Chat, Pair, Term
from bot.storage.database import Connection, Database
from bot.text.languages import base, variety
from bot.text.words import normalise_spacing

MAX_PIVOTS = 3  # languages
GOLD_SENTENCES = 5  # that a word must be in, to be scored


@dataclass(frozen=True, slots=True)
class WordTranslation:
    text: str
    score: float  # a word's scores add up to 1
    uses: int  # sentences in which it translates the word, or the pivot word
    example: tuple[str, str] | None  # a stored pair, the translation's side last
    pivot: str | None = None  # the language that it came through


class Suggestion(NamedTuple):
    term: Term
    uses: int


class _Leg(NamedTuple):
    """A stored direction, read one way or the other."""

    direction: str
    backward: bool

    @property
    def pair(self) -> Pair:
        pair = Pair(*self.direction.split(">"))
        return pair.flipped if self.backward else pair

    def reaches(self, target: str) -> bool:
        """A direction keeps the variety of its target only."""
        return self.pair.target == (base(target) if self.backward else variety(target))


class _Routes(NamedTuple):
    direct: list[_Leg]
    pivots: dict[str, tuple[list[_Leg], list[_Leg]]]

    @property
    def legs(self) -> list[_Leg]:
        return self.direct + [leg for out, on in self.pivots.values() for leg in out + on]


class Lexicon:
    """Looks up the translations of single words in a chat's phrases."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def translations(
        self, chat: Chat, pair: Pair, words: Iterable[str], top: int = 5
    ) -> dict[str, list[WordTranslation]]:
        """Each word's translations, best first. Building what is missing can take seconds."""
        routes = await _completed(self._database, chat, pair)
        return await self._database.scan(_look_up, chat, routes, words, top)

    async def connects(self, chat: Chat, pair: Pair) -> bool:
        """Whether the chat has phrases that lead from the one language to the other."""
        return bool((await self._database.read(_routes, chat, pair)).legs)

    async def known_translations(
        self, chat: Chat, pair: Pair, word: str, top: int = 5
    ) -> list[WordTranslation]:
        """For the reply path: one word, without waiting for a large import to be taken in."""
        routes = await self._database.read(_routes, chat, pair)
        if not routes.legs:
            return []
        for direction in {leg.direction for leg in routes.legs}:
            await learner.top_up(self._database, chat.id, direction)
        return (await self._database.read(_look_up, chat, routes, [word], top))[word]

    async def suggested_terms(self, chat: Chat, pair: Pair, limit: int = 8) -> list[Suggestion]:
        """Terms that the chat translates consistently and the glossary lacks, most used first."""
        routes = await _completed(self._database, chat, pair)
        return await self._database.scan(_suggest, chat, pair, routes.direct, limit)

    async def evaluate(
        self,
        chat: Chat,
        pair: Pair,
        dictionary: Path,
        cutoffs: Sequence[int],
        only: Collection[str] = (),
    ) -> tuple[int, dict[str, float]]:
        """How many of a dictionary's words the corpus can be asked about, and how well it does."""
        right = await asyncio.to_thread(_read_dictionary, dictionary, pair)
        if only:
            right = {word: right[word] for word in map(extraction.normal, only) if word in right}
        routes = await _completed(self._database, chat, pair)
        asked = await self._database.scan(_askable, chat, pair, routes, right)
        if not asked:
            raise StarlingError("The dictionary and this chat's phrases have no words in common.")
        found = await self._database.scan(_look_up, chat, routes, asked, max(cutoffs))
        ranked = {word: [extraction.normal(each.text) for each in found[word]] for word in found}
        return len(asked), metrics.scores(ranked, asked, cutoffs)


async def _completed(database: Database, chat: Chat, pair: Pair) -> _Routes:
    routes = await database.read(_routes, chat, pair)
    for direction in {leg.direction for leg in routes.legs}:
        await learner.complete(database, chat.id, direction)
    return routes


def _routes(db: Connection, chat: Chat, pair: Pair) -> _Routes:
    legs = [_Leg(each, way) for each in stored.directions(db, chat.id) for way in (False, True)]
    out = [leg for leg in legs if base(leg.pair.source) == base(pair.source)]
    onward = [leg for leg in legs if leg.reaches(pair.target)]
    between = {base(leg.pair.target) for leg in out} & {base(leg.pair.source) for leg in onward}
    pivots = {
        language: (
            [leg for leg in out if base(leg.pair.target) == language],
            [leg for leg in onward if base(leg.pair.source) == language],
        )
        for language in sorted(between - set(map(base, pair)))[:MAX_PIVOTS]
    }
    return _Routes([leg for leg in out if leg in onward], pivots)


class _Reader:
    """The links of some legs, as if they were one corpus."""

    def __init__(self, db: Connection, chat: Chat, legs: Sequence[_Leg]) -> None:
        self.db = db
        self.parts = [
            (p, leg.backward) for leg in legs for p in stored.parts(db, chat.id, leg.direction)
        ]
        self.known: dict[str, list[Link]] = {}

    def links(self, word: str) -> list[Link]:
        if word not in self.known:
            rows = [stored.links(self.db, part.id, way, word) for part, way in self.parts]
            self.known[word] = extraction.merged([list(map(Link._make, r)) for r in rows if r])
        return self.known[word]


def _look_up(
    db: Connection, chat: Chat, routes: _Routes, words: Iterable[str], top: int
) -> dict[str, list[WordTranslation]]:
    reader = partial(_Reader, db, chat)
    direct = reader(routes.direct)
    pivots = {name: (reader(out), reader(on)) for name, (out, on) in routes.pivots.items()}

    def look_up(word: str) -> list[WordTranslation]:
        if links := direct.links(word):
            return described(extraction.direct(links), routes.direct, None)
        ways = {name: out.links(word) for name, (out, _) in pivots.items()}
        # The language that has seen the word most knows it best.
        for name in sorted(ways, key=lambda name: -sum(link.uses for link in ways[name])):
            if found := extraction.chained(ways[name], pivots[name][1].links):
                return described(found, routes.pivots[name][1], name)
        return []

    def described(
        found: list[Scored], legs: list[_Leg], pivot: str | None
    ) -> list[WordTranslation]:
        return [
            WordTranslation(link.translation, share, link.uses, example(link, legs), pivot)
            for link, share in found[:top]
        ]

    def example(link: Link, legs: list[_Leg]) -> tuple[str, str] | None:
        if not (phrase := phrases.get(db, chat.id, link.example)):
            return None
        forward = _Leg(phrases.direction_key(phrase.pair), False) in legs
        return (phrase.source, phrase.target) if forward else (phrase.target, phrase.source)

    return {word: look_up(_headword(word)) for word in words}


def _headword(text: str) -> str:
    """“Rechnung?” is asked about Rechnung."""
    found = extraction.vocabulary(normalise_spacing(text))
    return extraction.normal(found[0] if len(found) == 1 else normalise_spacing(text))


def _suggest(
    db: Connection, chat: Chat, pair: Pair, legs: list[_Leg], limit: int
) -> list[Suggestion]:
    reader = _Reader(db, chat, legs)
    pairs = sum(part.size for part, _ in reader.parts)
    words = {
        word
        for part, way in reader.parts
        for word in stored.words_used(db, part.id, way, extraction.TERM_SHARE)
    }
    terms = [
        link for word in words for link in reader.links(word)[:1] if extraction.is_term(link, pairs)
    ]
    found: list[Suggestion] = []
    for link in sorted(terms, key=lambda link: (-link.uses, link.word)):
        if len(found) < limit and not glossary.occurring(db, chat.id, pair, link.word):
            found.append(Suggestion(Term(link.word, link.translation), link.uses))
    return found


def _read_dictionary(path: Path, pair: Pair) -> dict[str, set[str]]:
    right: dict[str, set[str]] = {}
    for entry in files.read(path, Reading(pair)):
        word, translation = (
            extraction.normal(normalise_spacing(text)) for text in (entry.source, entry.target)
        )
        right.setdefault(word, set()).add(translation)
    return right


def _askable(
    db: Connection,
    chat: Chat,
    pair: Pair,
    routes: _Routes,
    dictionary: Mapping[str, Collection[str]],
) -> dict[str, dict[str, int]]:
    """The words that are in enough sentences and have a right translation in the corpus."""
    sentences: Counter[str] = Counter()
    uses: Counter[str] = Counter()
    for leg in routes.legs:
        for _, *texts in stored.between(db, chat.id, leg.direction, 0, stored.NO_LIMIT):
            source, target = (
                extraction.normal(text) for text in texts[:: -1 if leg.backward else 1]
            )
            if base(leg.pair.source) == base(pair.source):
                sentences.update(set(extraction.vocabulary(source)))
            if leg.reaches(pair.target):
                uses.update(extraction.vocabulary(target))
    return {
        word: {translation: uses[translation] for translation in right if uses[translation]}
        for word, right in dictionary.items()
        if sentences[word] >= GOLD_SENTENCES and any(uses[translation] for translation in right)
    }
