"""/engines shows each engine's state, with buttons that switch it off or pin it."""

from collections.abc import Sequence

from bot.notes import Note
from bot.records import Pair
from bot.service import Status
from bot.telegram import permissions
from bot.telegram.delivery.buttons import Button, Keyboard, ticked
from bot.telegram.delivery.markup import Paragraph, bold
from bot.telegram.handlers import languages
from bot.telegram.turn import Turn


async def command(turn: Turn, arguments: str) -> None:
    """Makes any change, as in `/engines off google` or `/engines local`, and shows the panel."""
    if arguments:
        await permissions.require_admin(turn)
        turn.chat = await turn.service.chats.change_engines(turn.chat, arguments)
    await show_panel(turn)


async def change(turn: Turn, verb: str, engine: str = "") -> None:
    """Handles a button on the panel, whose values are the words that could follow /engines."""
    await command(turn, f"{verb} {engine}")


async def show_panel(turn: Turn) -> None:
    # German stands in while the chat has only one language.
    source, target, *_ = (*languages.current(turn), "de")
    statuses = turn.service.engines.status(Pair(source, target))
    shares = await turn.service.corpora.engine_shares(turn.chat)
    keyboard = _keyboard(turn, statuses)
    if statuses:
        paragraphs = [_describe(turn, status, shares.get(status.engine)) for status in statuses]
        await turn.say_in_place(*paragraphs, keyboard=keyboard)
    else:
        await turn.say_in_place(Note("This bot has no engines."), keyboard=keyboard)


def _describe(turn: Turn, status: Status, share_of_picks: float | None) -> Paragraph:
    notes = [Note("sends text to a third party") if status.third_party else Note("local")]
    if status.average_seconds is not None:
        notes.append(Note("{milliseconds} ms", milliseconds=round(1000 * status.average_seconds)))
    if share_of_picks is not None:
        notes.append(Note("{percent}% of picks", percent=round(100 * share_of_picks)))
    facts = " · ".join(map(turn.localise, notes))

    is_on = status.engine in turn.service.engines.allowed(turn.chat.preferences)
    if is_on and status.not_ready_reason:
        return [bold(status.engine), f": {facts}\n⚠️ {turn.localise(status.not_ready_reason)}"]
    state = Note("ready") if is_on else Note("off")
    return [bold(status.engine), f": {turn.localise(state)} · {facts}"]


def _keyboard(turn: Turn, statuses: Sequence[Status]) -> Keyboard:
    preferences = turn.chat.preferences
    third_parties = [status.engine for status in statuses if status.third_party]
    keyboard = [_engine_buttons(turn, engine) for engine in turn.service.engines.names]
    if third_parties or preferences.local_only:
        label = ticked(turn.localise(Note("Local engines only")), preferences.local_only)
        verb = "all" if preferences.local_only else "local"
        keyboard.append([turn.button(label, "engine", verb)])
    if any(engine.startswith("llm") for engine in third_parties):
        label = ticked(turn.localise(Note("Show my phrases to the LLM")), preferences.share_phrases)
        verb = "unshare" if preferences.share_phrases else "share"
        keyboard.append([turn.button(label, "engine", verb)])
    keyboard.append([turn.button(Note("« Settings"), "settings")])
    return keyboard


def _engine_buttons(turn: Turn, engine: str) -> list[Button]:
    if engine in turn.chat.preferences.disabled:
        switch = turn.button(f"✗ {engine}", "engine", "on", engine)
    else:
        switch = turn.button(f"✓ {engine}", "engine", "off", engine)
    if engine == turn.chat.preferences.pinned:
        pin = turn.button(Note("📌 Pinned"), "engine", "unpin", engine)
    else:
        pin = turn.button(Note("Pin first"), "engine", "pin", engine)
    return [switch, pin]
