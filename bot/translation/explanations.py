"""Asks the engines for what Why? shows beside a row's own reasons."""

import asyncio
from collections.abc import Callable

from bot.engines.answers import Job
from bot.engines.pool import Pool
from bot.records import Chat, Offer, Request, Row

Charge = Callable[[int | None, int], None]  # counts characters against a sender's fair use


class Explanations:
    """Explains the rows of an offer. That counts against the fair use of whoever asks."""

    def __init__(self, engines: Pool, charge: Charge, wait_for_downloads: bool) -> None:
        self._engines = engines
        self._charge = charge
        self._wait_for_downloads = wait_for_downloads

    async def back_translate(
        self, chat: Chat, offer: Offer, *, sender: int | None = None
    ) -> list[str | None]:
        """Returns each row in the source language, or None where no engine could translate it.

        Only engines are asked, since the memory would just return the message.
        """
        self._charge(sender, sum(len(row.text) for row in offer.rows))
        return await asyncio.gather(*(self._back_translate(chat, offer, row) for row in offer.rows))

    async def _back_translate(self, chat: Chat, offer: Offer, row: Row) -> str | None:
        request = Request(row.text, offer.request.pair.flipped, verbatim=offer.request.verbatim)
        authors = {candidate.engine for candidate in row.candidates}
        # One engine is enough, and one that didn't write the row is the fairer judge.
        for engine in sorted(self._engines.allowed(chat.preferences), key=authors.__contains__):
            answers = self._engines.ask(Job(request, chat.id), [engine], self._wait_for_downloads)
            answer = await answers[engine]
            if answer.texts:
                return answer.texts[0]
        return None
