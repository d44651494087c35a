from io import BytesIO

from PIL import Image

from bot.corpus import phrases
from bot.records import Pair, Phrase, Row
from bot.service import statistics

EN_DE = Pair("en", "de")
SHOWN = (Row("Danke", ("deepl", "t5#2")), Row("Dank", ("t5",)), Row("Merci", ("argos",)))


async def test_a_summary_counts_shares_and_first_rows(database, chat):
    for day, text in enumerate(["Dank"] * 4 + ["Hab Dank"] + ["Danke"] * 5):
        origin = "edit" if text == "Hab Dank" else "use"
        pick = Phrase(EN_DE, "Thanks", text, origin, shown=SHOWN, created=day * 86400)
        await database.write(phrases.add, chat.id, pick)
    await database.write(phrases.add, chat.id, Phrase(EN_DE, "Yes", "Ja"))
    summary = await statistics.summary(database, chat)
    assert (summary.phrases, summary.picks, summary.edits, summary.first_row) == (11, 10, 1, 0.5)
    assert summary.engines == {"t5": 0.9, "deepl": 0.5, "argos": 0}
    assert await statistics.engine_shares(database, chat) == summary.engines
    assert [period.first_row for period in summary.periods] == [0, 1]
    assert Image.open(BytesIO(await statistics.picture(summary))).format == "PNG"


async def test_an_empty_chat_has_a_summary_and_a_picture(database, chat):
    summary = await statistics.summary(database, chat)
    assert (summary.phrases, summary.engines, summary.first_row) == (0, {}, None)
    assert (await statistics.picture(summary)).startswith(b"\x89PNG")
