"""Asks the engines for what Why? shows beside a row's own reasons."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from bot.engines.answers import Job
from bot.engines.pool import Pool
from bot.errors import StarlingError
from bot.notes import Note
from bot.ranking import votes
from bot.ranking.priors import Priors
from bot.records import Candidate, Chat, Offer, Request, Row

Charge = Callable[[int | None, int], None]  # counts characters against a sender's fair use

MAX_COMPARED_CHARACTERS = 6_000  # of a message and its rows; a small model's context holds no more


class BackTranslation(NamedTuple):
    """A row, translated back into the language of its message."""

    text: str
    caveat: Note | None  # why it is no reassurance, if the row's own engine made it


class Opinion(NamedTuple):
    """A language model's account of how the rows of an offer differ."""

    text: str
    caveat: Note  # whose opinion it is


class Explanations:
    """Explains the rows of an offer. That counts against the fair use of whoever asks."""

    def __init__(self, engines: Pool, charge: Charge, wait_for_downloads: bool) -> None:
        self._engines = engines
        self._charge = charge
        self._wait_for_downloads = wait_for_downloads

    async def back_translate(
        self, chat: Chat, offer: Offer, *, sender: int | None = None
    ) -> list[BackTranslation | None]:
        """Returns each row in the source language, or None where no engine could translate it.

        Only engines are asked, since the memory would just return the message.
        """
        self._charge(sender, sum(len(row.text) for row in offer.rows))
        return await asyncio.gather(*(self._back_translate(chat, offer, row) for row in offer.rows))

    def can_explain_differences(self, chat: Chat, offer: Offer) -> bool:
        return self._obstacle_to_comparing(chat, offer) is None

    async def explain_differences(
        self, chat: Chat, offer: Offer, language: str, *, sender: int | None = None
    ) -> Opinion:
        """Asks a language model how the rows differ in meaning and tone, for a `language` reader.

        Raises StarlingError if the chat may not ask any, or none answers.
        """
        if obstacle := self._obstacle_to_comparing(chat, offer):
            raise StarlingError(obstacle)
        self._charge(sender, _total_length(offer))
        job = Job(offer.request, chat.id)
        texts = [row.text for row in offer.rows]
        failures = []
        for engine in self._language_models(chat):
            answer = await self._engines.explain_differences(engine, job, texts, language)
            if answer.failure:
                failures.append(answer.failure)
                continue
            caveat = Note(
                "This is the opinion of a language model ({engine}). It may be wrong.",
                engine=engine,
            )
            return Opinion(answer.texts[0], caveat)
        raise StarlingError(failures[0])

    def _obstacle_to_comparing(self, chat: Chat, offer: Offer) -> Note | None:
        if not self._language_models(chat):
            return Note("That needs a language model, and this chat has none. See /engines.")
        if len(offer.rows) <= 1:
            return Note("There is only one translation, so there is nothing to compare.")
        if _total_length(offer) > MAX_COMPARED_CHARACTERS:
            return Note("These translations are too long to compare. Send a shorter part.")
        return None

    def _language_models(self, chat: Chat) -> list[str]:
        allowed = self._engines.allowed(chat.preferences)
        return [engine for engine in allowed if engine in self._engines.language_models]

    async def _back_translate(self, chat: Chat, offer: Offer, row: Row) -> BackTranslation | None:
        request = Request(row.text, offer.request.pair.flipped, verbatim=offer.request.verbatim)
        strongest_first = sorted(
            self._engines.allowed(chat.preferences), key=Priors().of, reverse=True
        )
        # One engine is enough, and even a weak one is a fairer judge than the row's author.
        for engine in sorted(strongest_first, key=lambda name: _author(row, name) is not None):
            answers = self._engines.ask(Job(request, chat.id), [engine], self._wait_for_downloads)
            answer = await answers[engine]
            if answer.texts:
                return BackTranslation(answer.texts[0], _caveat(row, engine))
        return None


def _total_length(offer: Offer) -> int:
    return len(offer.request.text) + sum(len(row.text) for row in offer.rows)


def _author(row: Row, engine: str) -> str | None:
    """Returns the engine that wrote the row with the same model as this engine's, if any did."""
    model = votes.model(Candidate(row.text, engine))
    return next((each.engine for each in row.candidates if votes.model(each) == model), None)


def _caveat(row: Row, engine: str) -> Note | None:
    if author := _author(row, engine):
        return Note(
            "{engine} checked itself, so this is no reassurance: "
            "an engine can undo its own mistake on the way back.",
            engine=author,
        )
    return None
