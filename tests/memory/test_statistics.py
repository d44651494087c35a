from io import BytesIO

from PIL import Image

from bot.memory.store import phrases
from bot.records import Pair, Phrase, Row

EN_DE = Pair("en", "de")
SHOWN = (
    Row.from_labels("Danke", ("deepl", "t5#2")),
    Row.from_labels("Dank", ("t5",)),
    Row.from_labels("Merci", ("argos",)),
)


async def test_a_summary_counts_shares_and_first_rows(service, chat):
    for day, text in enumerate(["Dank"] * 4 + ["Hab Dank"] + ["Danke"] * 5):
        origin = "edit" if text == "Hab Dank" else "use"
        pick = Phrase(EN_DE, "Thanks", text, origin, shown=SHOWN, created=day * 86400)
        await service.database.write(phrases.add, chat.id, pick)
    await service.database.write(phrases.add, chat.id, Phrase(EN_DE, "Yes", "Ja"))
    summary = await service.corpora.statistics(chat)
    assert (summary.phrases, summary.picks, summary.first_row_share) == (11, 10, 0.5)
    assert summary.engine_shares == {"t5": 0.9, "deepl": 0.5, "argos": 0}
    assert await service.corpora.engine_shares(chat) == summary.engine_shares
    assert [period.first_row_share for period in summary.periods] == [0, 1]
    assert Image.open(BytesIO(await service.corpora.chart(summary))).format == "PNG"


async def test_an_empty_chat_has_a_summary_and_a_picture(service, chat):
    summary = await service.corpora.statistics(chat)
    assert (summary.phrases, summary.engine_shares, summary.first_row_share) == (0, {}, None)
    assert (await service.corpora.chart(summary)).startswith(b"\x89PNG")
