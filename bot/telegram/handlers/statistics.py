"""/stats gives the size of the chat's corpus, and a chart of its picks."""

from bot.notes import Note, PluralNote
from bot.telegram.turn import Turn


async def command(turn: Turn, _: str) -> None:
    statistics = await turn.service.corpora.statistics(turn.chat)
    if not statistics.phrases:
        await turn.say(Note("No phrases yet."))
        return
    phrases = PluralNote("{count} phrase", "{count} phrases", count=statistics.phrases)
    picks = PluralNote("{count} pick", "{count} picks", count=statistics.picks)
    size = f"{turn.localise(phrases)}, {turn.localise(picks)}"
    if statistics.first_row_share is None:
        await turn.say(size)
        return
    legend = Note(
        "The bars are each engine's share of picks. The line is how often the first row was "
        "used: {percent}% in all.",
        percent=round(100 * statistics.first_row_share),
    )
    chart = await turn.service.corpora.chart(statistics)
    await turn.destination.send_picture(chart, caption=f"{size}\n{turn.localise(legend)}")
