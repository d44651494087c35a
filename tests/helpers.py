"""Shorter ways for tests to open the service, rank candidates and fill a corpus."""

from dataclasses import replace

from bot import settings
from bot.memory.learners import Learners
from bot.memory.store import phrases
from bot.records import Candidate, Pair, Request
from bot.service import LEARNERS, open_service
from tests.fakes.people import isolated

EN_DE = Pair("en", "de")


def opened(folder, **variables):
    """Opens the service on `folder / "data"`, with no engine unless `variables` name some."""
    return open_service(settings.load(isolated(folder) | variables), print, terminal=True)


def candidates(texts_by_label):
    return [Candidate.from_label(label, text) for label, text in texts_by_label.items()]


async def rank(service, chat, text, texts_by_label, pair=EN_DE, **options):
    return await service.rank(chat, Request(text, pair), candidates(texts_by_label), **options)


async def load(service, chat, loaded):
    """Stores phrases and learns from them, as an import does."""
    await service.database.write(lambda db: [phrases.add(db, chat.id, replace(p)) for p in loaded])
    await Learners(service.database, LEARNERS).relearn(chat.id, {p.pair for p in loaded})
