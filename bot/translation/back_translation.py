"""Translates an offer's rows back into the source language, for Why?."""

import asyncio

from bot.engines.answers import Job
from bot.engines.pool import Pool
from bot.records import Chat, Offer, Request, Row


async def back_translate(
    engines: Pool, chat: Chat, offer: Offer, wait_for_downloads: bool
) -> list[str | None]:
    """Returns each row in the source language, or None where no engine could translate it.

    Only engines are asked, since the memory would just return the message.
    """
    allowed = engines.allowed(chat.preferences)

    async def translate(row: Row) -> str | None:
        request = Request(row.text, offer.request.pair.flipped, verbatim=offer.request.verbatim)
        authors = {candidate.engine for candidate in row.candidates}
        # One engine is enough, and one that didn't write the row is the fairer judge.
        for engine in sorted(allowed, key=lambda engine: engine in authors):
            answer = await engines.ask(Job(request, chat.id), [engine], wait_for_downloads)[engine]
            if answer.texts:
                return answer.texts[0]
        return None

    return await asyncio.gather(*map(translate, offer.rows))
