"""/lang, and a new chat's first languages."""

from bot.notes import Note
from bot.telegram.turn import Keyboard, Turn, grid
from bot.text import language_choice
from bot.text.languages import base, parse

OFFERED = (
    *("en", "de", "es", "fr", "it", "pt-BR", "nl", "pl", "ru", "uk", "tr", "ar", "fa", "hi"),
    *("zh", "ja", "ko", "vi"),
)


async def of_chat(turn: Turn, fallback: str | None = None, quiet: bool = False) -> tuple[str, ...]:
    """The chat's languages. If it has none and they can't be told, asks, and returns none."""
    await adopt_default(turn)
    if turn.chat.preferences.languages or fallback:
        return current(turn)
    if not quiet or turn.app.first_time("languages", turn.chat.id):
        await _ask(turn)
    return ()


async def adopt_default(turn: Turn) -> None:
    """Stored, so that a group's languages don't change with whoever writes next."""
    if not turn.chat.preferences.languages and len(chosen := current(turn)) > 1:
        turn.chat = await turn.service.chats.change(turn.chat, languages=chosen)


async def command(turn: Turn, typed: str) -> None:
    if not typed:
        await menu(turn)
        return
    await settle(turn, language_choice.typed(typed))
    await turn.say(summary(turn))


async def settle(turn: Turn, named: list[str]) -> None:
    await turn.change(languages=language_choice.choose(named, current(turn), _most(turn)))


async def menu(turn: Turn) -> None:
    chosen = current(turn)
    buttons = [
        turn.button(f"{'✓ ' * (tag in chosen)}{turn.language(tag)}", "lang", tag)
        for tag in dict.fromkeys((*OFFERED, *chosen))
    ]
    hint = (
        Note("Tap to add or remove a language, or type them: /lang en de uk")
        if turn.in_group
        else Note("Tap a language, or type one or two: /lang en pt-br")
    )
    keyboard = [*grid(buttons, 3), [turn.button(Note("« Settings"), "settings")]]
    await turn.show(summary(turn) if len(chosen) > 1 else [], hint, keyboard=keyboard)


async def toggle(turn: Turn, tag: str) -> None:
    tag, chosen = parse(tag), list(current(turn))
    if tag not in chosen:
        await settle(turn, [*chosen, tag] if turn.in_group else [chosen[0], tag])
    elif len(chosen) > 2:
        await settle(turn, [other for other in chosen if other != tag])
    elif len(chosen) == 2:
        # A tap replaces the second, so this is how the first gets replaced.
        await settle(turn, [tag, *(other for other in chosen if other != tag)])
        await turn.acknowledge(Note("{language} stays. Tap another.", language=turn.language(tag)))
    await menu(turn)


def summary(turn: Turn) -> str:
    return " ⇄ ".join(map(turn.language, current(turn)))


async def _ask(turn: Turn) -> None:
    """Quotes the message, which is how it is found again and translated after the answer."""
    question = Note("English and which other language? Tap one, or type it: /lang Swedish")
    buttons = [turn.button(turn.language(tag), "first", tag) for tag in OFFERED[1:]]
    keyboard: Keyboard = grid(buttons, 3)
    await turn.send(turn.tell(question), keyboard, turn.message.id if turn.message else None)


def current(turn: Turn) -> tuple[str, ...]:
    own = language_choice.of_user(turn.language_code)
    fresh = (own,) if base(own) == "en" else (own, "en")
    return turn.chat.preferences.languages or turn.service.settings.languages or fresh


def _most(turn: Turn) -> int:
    return language_choice.MOST_IN_A_GROUP if turn.in_group else 2
