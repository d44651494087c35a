"""Ranking translations that the caller brings."""

from collections.abc import Mapping

from bot.corpus import offers
from bot.corpus.database import Database
from bot.records import OWNER, Chat, Offer, Pair, Request
from bot.service import candidates


async def rank(
    database: Database, chat: Chat, text: str, pair: Pair, brought: Mapping[str, str]
) -> Offer:
    request = Request(candidates.checked(text), pair)
    texts = {
        name: candidates.checked(wording)
        for name, wording in brought.items()
        if wording.strip() and name.partition("#")[0] not in chat.preferences.disabled
    }
    knowledge = await database.read(candidates.gather, chat, OWNER, request)
    rows = knowledge.rank(texts)
    return await database.write(offers.add, chat.id, OWNER, None, knowledge.request, rows)
