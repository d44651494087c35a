"""/lang and its menu, and the languages that a new chat starts with."""

from bot.notes import Note
from bot.telegram import permissions
from bot.telegram.delivery.buttons import grid, ticked
from bot.telegram.turn import Turn
from bot.text import language_choice
from bot.text.languages import base, parse

# The languages that have a button. Any other can be typed.
MENU_LANGUAGES = (
    *("en", "de", "es", "fr", "it", "pt-BR", "nl", "pl", "ru", "uk", "tr", "ar", "fa", "hi"),
    *("zh", "ja", "ko", "vi"),
)


async def command(turn: Turn, arguments: str) -> None:
    """/lang shows the menu, and `/lang en de` sets the languages."""
    if arguments:
        await change(turn, language_choice.parse_list(arguments))
        await turn.say(summary(turn))
    else:
        await show_menu(turn)


async def show_menu(turn: Turn) -> None:
    chosen = current(turn)
    buttons = [
        turn.button(ticked(turn.language_name(tag), tag in chosen), "lang", tag)
        for tag in dict.fromkeys([*MENU_LANGUAGES, *chosen])
    ]
    keyboard = [*grid(buttons, width=3), [turn.button(Note("« Settings"), "settings")]]
    heading = summary(turn) if len(chosen) > 1 else ""
    if turn.in_group:
        hint = Note("Tap to add or remove a language, or type them: /lang en de uk")
    else:
        hint = Note("Tap a language, or type one or two: /lang en pt-br")
    await turn.say_in_place(heading, hint, keyboard=keyboard)


async def toggle(turn: Turn, tag: str) -> None:
    """Adds or removes the tapped language. In a private chat, a new one replaces the second."""
    tapped = parse(tag)
    chosen = current(turn)
    others = [other for other in chosen if other != tapped]
    if tapped not in chosen:
        kept = chosen if turn.in_group else chosen[:1]
        await change(turn, [*kept, tapped])
    elif len(chosen) > 2:
        await change(turn, others)
    elif len(chosen) == 2:
        # Two must stay. The tapped one moves to the front, so the next tap replaces the other.
        await change(turn, [tapped, *others])
        name = turn.language_name(tapped)
        await turn.acknowledge(Note("{language} stays. Tap another.", language=name))
    await show_menu(turn)


async def change(turn: Turn, named: list[str]) -> None:
    """Sets the chat's languages to those that an admin named."""
    limit = language_choice.MAX_IN_GROUP if turn.in_group else 2
    chosen = language_choice.choose(named, current(turn), limit)
    await permissions.require_admin(turn)
    turn.chat = await turn.service.chats.change(turn.chat, languages=chosen)


def current(turn: Turn) -> tuple[str, ...]:
    """Returns the chat's languages, or else the operator's, or else the sender's and English.

    A private chat gets only the first two of the operator's. In the last case, an English-speaking
    sender gets only one.
    """
    if chosen := turn.chat.preferences.languages:
        return chosen
    if default := turn.service.settings.languages:
        return default if turn.in_group else default[:2]
    own = language_choice.from_telegram_code(turn.language_code)
    return (own,) if base(own) == "en" else (own, "en")


def summary(turn: Turn) -> str:
    """Returns the chat's languages as in "English ⇄ German"."""
    return " ⇄ ".join(map(turn.language_name, current(turn)))


async def store_default(turn: Turn) -> None:
    """Stores a new chat's languages, so that a group's don't change with whoever writes next."""
    default = current(turn)
    if not turn.chat.preferences.languages and len(default) > 1:
        turn.chat = await turn.service.chats.change(turn.chat, languages=default)


async def get_or_ask(turn: Turn, *, quiet: bool = False) -> tuple[str, ...]:
    """Returns the chat's languages. If they can't be guessed, it asks for them and returns none.

    If `quiet`, a question that was asked lately is not repeated.
    """
    await store_default(turn)
    if turn.chat.preferences.languages:
        return turn.chat.preferences.languages
    if not quiet or turn.app.throttle.allow("language question", turn.chat.id):
        await _ask_for_language(turn)
    return ()


async def _ask_for_language(turn: Turn) -> None:
    question = Note("English and which other language? Tap one, or type it: /lang Swedish")
    buttons = [
        turn.button(turn.language_name(tag), "first", tag) for tag in MENU_LANGUAGES if tag != "en"
    ]
    # The question replies to the message, which is how that is found and translated afterwards.
    reply_to = turn.message.id if turn.message else None
    await turn.destination.send(turn.localise(question), grid(buttons, width=3), reply_to)
