"""Answers questions from a chat's lexicon, after building the parts that they need."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from pathlib import Path

from bot.errors import StarlingError
from bot.exchange.context import ReadContext
from bot.exchange.reading import read_phrases
from bot.glossary import lookup as glossary
from bot.lexicon import gold, learner, links, metrics, scoring, store, suggestions, vocabulary
from bot.lexicon.links import Link
from bot.lexicon.routes import Edge, PivotRoute, Routes, find_routes
from bot.lexicon.suggestions import Suggestion
from bot.memory.store import phrases
from bot.records import Chat, Pair
from bot.storage.database import Connection, Database


@dataclass(frozen=True, slots=True)
class WordTranslation:
    """One translation of a word, with the evidence for it."""

    text: str
    score: float  # the scores of a word's translations add up to 1
    uses: int  # the sentences in which it translates the word, or else the pivot word
    example: tuple[str, str] | None  # a phrase's two texts, the one with the translation last
    pivot: str | None = None  # the language that it was found through


class Lexicon:
    """Looks up the translations of single words in a chat's phrases."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def connects(self, chat: Chat, pair: Pair) -> bool:
        """Whether the chat has phrases that lead from the one language to the other."""
        routes = await self._routes(chat, pair)
        return bool(routes.edges)

    async def translations(
        self, chat: Chat, pair: Pair, words: Iterable[str], top: int = 5
    ) -> dict[str, list[WordTranslation]]:
        """Returns each word's translations, best first. Building missing parts can take seconds."""
        routes = await self._build_routes(chat, pair)
        return await self._database.scan(_translate, chat.id, routes, words, top)

    async def quick_translations(
        self, chat: Chat, pair: Pair, word: str, top: int = 5
    ) -> list[WordTranslation]:
        """Returns a word's translations in time for a reply, without building any large part."""
        routes = await self._routes(chat, pair)
        if not routes.edges:
            return []
        for direction in routes.directions:
            await learner.build_if_quick(self._database, chat.id, direction)
        found = await self._database.read(_translate, chat.id, routes, [word], top)
        return found[word]

    async def suggested_terms(self, chat: Chat, pair: Pair, limit: int = 8) -> list[Suggestion]:
        """Returns consistently translated words that the glossary lacks, most used first."""
        routes = await self._build_routes(chat, pair)
        return await self._database.scan(_suggest, chat.id, pair, routes.direct, limit)

    async def evaluate(
        self,
        chat: Chat,
        pair: Pair,
        dictionary_file: Path,
        cutoffs: Sequence[int],
        only: Collection[str] = (),
    ) -> tuple[int, dict[str, float]]:
        """Tests the lexicon on a dictionary's words, or `only` on some of them.

        Returns how many words could be tested, and the scores from `metrics`.
        """
        entries = read_phrases(dictionary_file, ReadContext(pair))
        dictionary = await asyncio.to_thread(gold.dictionary_of, entries)
        if only:
            wanted = map(vocabulary.normalise, only)
            dictionary = {word: dictionary[word] for word in wanted if word in dictionary}
        routes = await self._build_routes(chat, pair)
        return await self._database.scan(_evaluate, chat.id, pair, routes, dictionary, cutoffs)

    async def _routes(self, chat: Chat, pair: Pair) -> Routes:
        return find_routes(await self._database.read(store.directions, chat.id), pair)

    async def _build_routes(self, chat: Chat, pair: Pair) -> Routes:
        """Builds all missing parts along the pair's routes, and returns the routes."""
        routes = await self._routes(chat, pair)
        for direction in routes.directions:
            await learner.build_all(self._database, chat.id, direction)
        return routes


class _LinkReader:
    """Reads the links of some edges as if they came from one corpus, and caches them."""

    def __init__(self, db: Connection, chat: int, edges: Sequence[Edge]) -> None:
        self._db = db
        self._links: dict[str, list[Link]] = {}
        self.parts = [
            (part, edge.backward)
            for edge in edges
            for part in store.ready_parts(db, chat, edge.direction)
        ]

    def links(self, word: str) -> list[Link]:
        if word not in self._links:
            self._links[word] = links.merge(
                [store.links(self._db, part.id, backward, word) for part, backward in self.parts]
            )
        return self._links[word]


def _translate(
    db: Connection, chat: int, routes: Routes, words: Iterable[str], top: int
) -> dict[str, list[WordTranslation]]:
    reader = cache(partial(_LinkReader, db, chat))

    def translations(word: str) -> list[WordTranslation]:
        if direct_links := reader(routes.direct).links(word):
            scored = scoring.direct(direct_links)
            return _with_examples(db, chat, scored[:top], routes.direct, pivot=None)

        def uses_in(route: PivotRoute) -> int:
            return sum(link.uses for link in reader(route.to_pivot).links(word))

        # The pivot language in which the word has been translated most often knows it best.
        for route in sorted(routes.pivots, key=uses_in, reverse=True):
            to_pivot = reader(route.to_pivot).links(word)
            if scored := scoring.through_pivot(to_pivot, reader(route.from_pivot).links):
                return _with_examples(db, chat, scored[:top], route.from_pivot, route.language)
        return []

    return {word: translations(vocabulary.headword(word)) for word in words}


def _with_examples(
    db: Connection,
    chat: int,
    scored: list[scoring.ScoredLink],
    edges: Sequence[Edge],
    pivot: str | None,
) -> list[WordTranslation]:
    """Returns the translations for links that were read from those edges."""
    found = []
    for link, score in scored:
        example = None
        if phrase := phrases.get(db, chat, link.example):
            if Edge(phrases.direction_key(phrase.pair), backward=False) in edges:
                example = (phrase.source, phrase.target)
            else:
                example = (phrase.target, phrase.source)
        found.append(WordTranslation(link.translation, score, link.uses, example, pivot))
    return found


def _suggest(
    db: Connection, chat: int, pair: Pair, edges: Sequence[Edge], limit: int
) -> list[Suggestion]:
    reader = _LinkReader(db, chat, edges)
    words: set[str] = set()
    corpus_phrases = 0
    min_share = suggestions.MIN_SHARE_OF_WORD_USES
    for part, backward in reader.parts:
        words.update(store.consistent_words(db, part.id, backward, min_share))
        corpus_phrases += part.size
    found = suggestions.among(words, reader.links, corpus_phrases)
    new = (each for each in found if not glossary.occurring(db, chat, pair, each.term.source))
    return list(islice(new, limit))


def _evaluate(
    db: Connection,
    chat: int,
    pair: Pair,
    routes: Routes,
    dictionary: gold.Dictionary,
    cutoffs: Sequence[int],
) -> tuple[int, dict[str, float]]:
    tested = gold.standard(dictionary, pair, routes, partial(store.phrases_between, db, chat))
    if not tested:
        raise StarlingError("The dictionary and this chat's phrases have no words in common.")
    ranked = {}
    for word, translations in _translate(db, chat, routes, tested, max(cutoffs)).items():
        ranked[word] = [vocabulary.normalise(each.text) for each in translations]
    return len(tested), metrics.scores(ranked, tested, cutoffs)
