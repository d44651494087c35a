"""/settings, /formality and /engines: panels of buttons."""

from bot.notes import Note
from bot.records import Formality, Pair
from bot.service import Status
from bot.telegram import languages
from bot.telegram.markup import Text, bold
from bot.telegram.turn import Turn

FORMALITIES: dict[Formality, Note] = {
    "default": Note("Any tone"),
    "formal": Note("Formal"),
    "informal": Note("Informal"),
}


async def settings(turn: Turn, _: str = "") -> None:
    now = turn.chat.preferences
    keyboard = [
        [turn.button(f"🌐 {languages.summary(turn)}", "languages")],
        [
            turn.button(_ticked(turn, label, tone == now.formality), "tone", tone)
            for tone, label in FORMALITIES.items()
        ],
        [turn.button(Note("Engines"), "engines")],
    ]
    if turn.in_group:
        modes = {1: Note("Automatic"), 0: Note("Only on /tr")}
        keyboard.append(
            [
                turn.button(_ticked(turn, label, on == now.automatic), "automatic", on)
                for on, label in modes.items()
            ]
        )
    await turn.show(Note("Settings"), keyboard=keyboard)


async def formality(turn: Turn, typed: str) -> None:
    if not typed:
        await settings(turn)
        return
    labels = {turn.tell(label).casefold(): tone for tone, label in FORMALITIES.items()}
    await turn.require_admin()
    turn.chat = await turn.service.chats.change_formality(
        turn.chat, labels.get(typed.casefold(), typed)
    )
    await turn.say(f"✓ {turn.tell(FORMALITIES[turn.chat.preferences.formality])}")


async def tone(turn: Turn, chosen: str) -> None:
    await turn.require_admin()
    turn.chat = await turn.service.chats.change_formality(turn.chat, chosen)
    await settings(turn)


async def automatic(turn: Turn, on: str) -> None:
    await turn.change(automatic=on == "1")
    await settings(turn)


async def engines(turn: Turn, typed: str = "") -> None:
    """Also typed: /engines off google, /engines pin deepl, /engines local."""
    names = turn.service.engines.names
    if typed:
        await turn.require_admin()
        turn.chat = await turn.service.chats.change_engines(turn.chat, typed)
    now = turn.chat.preferences
    chosen = (*languages.current(turn), "de")
    statuses = turn.service.engines.status(Pair(chosen[0], chosen[1]))
    shares = await turn.service.corpora.engine_shares(turn.chat)
    keyboard = []
    for name in names:
        on, pinned = name not in now.disabled, name == now.pinned
        pin = Note("📌 Pinned") if pinned else Note("Pin first")
        keyboard.append(
            [
                turn.button(f"{'✓' if on else '✗'} {name}", "engine", "off" if on else "on", name),
                turn.button(pin, "engine", "unpin" if pinned else "pin", name),
            ]
        )
    if any(status.third_party for status in statuses) or now.local_only:
        label = _ticked(turn, Note("Local engines only"), now.local_only)
        keyboard.append([turn.button(label, "engine", "all" if now.local_only else "local")])
    if any(status.third_party and status.engine.startswith("llm") for status in statuses):
        label = _ticked(turn, Note("Show my phrases to the LLM"), now.share_phrases)
        change = "unshare" if now.share_phrases else "share"
        keyboard.append([turn.button(label, "engine", change)])
    keyboard.append([turn.button(Note("« Settings"), "settings")])
    lines = [_describe(turn, status, shares.get(status.engine)) for status in statuses]
    await turn.show(*lines, [] if lines else Note("This bot has no engines."), keyboard=keyboard)


async def engine(turn: Turn, change: str, name: str = "") -> None:
    await engines(turn, f"{change} {name}")


def _describe(turn: Turn, status: Status, share: float | None) -> Text:
    now = turn.chat.preferences
    off = status.engine in now.disabled or (now.local_only and status.third_party)
    facts = [Note("sends text to a third party") if status.third_party else Note("local")]
    if status.seconds is not None:
        facts.append(Note("{milliseconds} ms", milliseconds=round(1000 * status.seconds)))
    if share is not None:
        facts.append(Note("{percent}% of picks", percent=round(100 * share)))
    line = " · ".join(map(turn.tell, facts))
    if status.detail and not off:
        return [bold(status.engine), f": {line}\n⚠️ {turn.tell(status.detail)}"]
    return [bold(status.engine), f": {turn.tell(Note('off') if off else Note('ready'))} · {line}"]


def _ticked(turn: Turn, label: Note, on: bool) -> str:
    return "✓ " * on + turn.tell(label)
