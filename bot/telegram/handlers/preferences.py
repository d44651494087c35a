"""/settings and /formality, and the buttons on their panel."""

from bot.notes import Note
from bot.records import Formality
from bot.telegram import permissions
from bot.telegram.delivery.buttons import ticked
from bot.telegram.handlers import languages
from bot.telegram.turn import Turn

FORMALITY_LABELS: dict[Formality, Note] = {
    "default": Note("Any tone"),
    "formal": Note("Formal"),
    "informal": Note("Informal"),
}


async def show_panel(turn: Turn, _: str = "") -> None:
    preferences = turn.chat.preferences
    formality_buttons = []
    for formality, note in FORMALITY_LABELS.items():
        label = ticked(turn.localise(note), formality == preferences.formality)
        formality_buttons.append(turn.button(label, "tone", formality))
    keyboard = [
        [turn.button(f"🌐 {languages.summary(turn)}", "languages")],
        formality_buttons,
        [turn.button(Note("Engines"), "engines")],
    ]
    if turn.in_group:
        automatic = ticked(turn.localise(Note("Automatic")), preferences.automatic)
        on_demand = ticked(turn.localise(Note("Only on /tr")), not preferences.automatic)
        keyboard.append(
            [turn.button(automatic, "automatic", 1), turn.button(on_demand, "automatic", 0)]
        )
    await turn.say_in_place(Note("Settings"), keyboard=keyboard)


async def formality_command(turn: Turn, arguments: str) -> None:
    """/formality shows the panel. `/formality formal` sets it, as does a button's label."""
    if not arguments:
        await show_panel(turn)
        return
    by_label = {turn.localise(note).casefold(): name for name, note in FORMALITY_LABELS.items()}
    await _change_formality(turn, by_label.get(arguments.casefold(), arguments))
    label = FORMALITY_LABELS[turn.chat.preferences.formality]
    await turn.say(f"✓ {turn.localise(label)}")


async def set_formality(turn: Turn, formality: str) -> None:
    await _change_formality(turn, formality)
    await show_panel(turn)


async def set_automatic(turn: Turn, is_on: str) -> None:
    """Has a group translate every message ("1"), or only on /tr ("0")."""
    await permissions.require_admin(turn)
    turn.chat = await turn.service.chats.change(turn.chat, automatic=is_on == "1")
    await show_panel(turn)


async def _change_formality(turn: Turn, formality: str) -> None:
    await permissions.require_admin(turn)
    turn.chat = await turn.service.chats.change_formality(turn.chat, formality)
