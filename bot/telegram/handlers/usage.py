"""/usage shows the operator each engine's characters sent and budget left."""

from bot.errors import StarlingError
from bot.notes import Note
from bot.telegram.turn import Turn


async def command(turn: Turn, _: str) -> None:
    if turn.in_group:
        raise StarlingError("Send /usage to me in private.")
    lines = []
    for usage in await turn.service.ledger.current_usage():
        summary = turn.localise(usage.summary)
        lines.append(f"⚠️ {summary}" if usage.is_running_out else summary)
    await turn.say("\n".join(lines) or Note("This bot has no engines."))
