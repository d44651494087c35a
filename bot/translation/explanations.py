"""Asks the engines for what Why? shows beside a row's own reasons."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from bot.engines.answers import Job
from bot.engines.pool import Pool
from bot.notes import Note
from bot.ranking import votes
from bot.ranking.priors import Priors
from bot.records import Candidate, Chat, Offer, Request, Row

Charge = Callable[[int | None, int], None]  # counts characters against a sender's fair use


class BackTranslation(NamedTuple):
    """A row, translated back into the language of its message."""

    text: str
    caveat: Note | None  # why it is no reassurance, if the row's own engine made it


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
