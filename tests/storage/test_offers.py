"""An offer comes back from the database as it was stored."""

from dataclasses import replace

from bot.notes import PluralNote
from bot.records import OWNER, Pair, Request, Row


async def test_a_stored_note_keeps_its_plural(service):
    chat = await service.chats.get("a")
    note = PluralNote("{count} engine agrees.", "{count} engines agree.", count=2)
    row = replace(Row.from_labels("Danke", ["x", "y"]), reasons=(note,))

    await service.offers.add(chat, OWNER, Request("Thanks", Pair("en", "de")), [row], None)

    [stored] = (await service.offers.latest(chat)).rows
    assert str(stored.reasons[0]) == "2 engines agree."
