"""The one table of commands and buttons, from which the menu and /help are made."""

from collections.abc import Awaitable, Callable
from typing import Literal, NamedTuple

from telegram import (
    BotCommand,
    BotCommandScope,
    BotCommandScopeAllGroupChats,
    BotCommandScopeDefault,
)

from bot.notes import Note
from bot.telegram import (
    exporting,
    glossary,
    groups,
    importing,
    languages,
    learned,
    locales,
    messages,
    operators,
    panel,
    phrases,
    privacy,
    rewording,
    taps,
)
from bot.telegram.app import App
from bot.telegram.turn import Turn
from bot.text.languages import INTERFACE_LANGUAGES

Audience = Literal["anyone", "group", "operator"]


class Command(NamedTuple):
    handler: Callable[[Turn, str], Awaitable[None]]
    purpose: Note | None  # None keeps it out of the menu and /help
    audience: Audience = "anyone"


async def start(turn: Turn, _: str) -> None:
    if turn.in_group:
        await groups.introduce(turn)
        return
    welcome = Note(
        "Send me a message and I translate it with every engine, best first. Tap Use on the one "
        "you like, and I learn your taste."
    )
    if len(languages.current(turn)) < 2:
        await turn.say(welcome)
        await languages.of_chat(turn)
    else:
        keyboard = [[turn.button(Note("Settings"), "settings")]]
        await turn.say(welcome, languages.summary(turn), keyboard=keyboard)


async def show_help(turn: Turn, _: str) -> None:
    audiences = _audiences(turn.in_group) + ["operator"] * (turn.is_operator and not turn.in_group)
    await turn.say(
        Note(
            "🌟 grades the translations against each other. Use saves one, Edit saves your own "
            "wording, Why? explains the order, and ⇄ flips the direction."
        ),
        "\n".join(f"/{name} – {turn.tell(purpose)}" for name, purpose in _listed(audiences)),
        Note("In any chat, type @{bot} and your text.", bot=turn.app.bot.username),
    )


COMMANDS = {
    "start": Command(start, None),
    "tr": Command(messages.translate, Note("Translate the message that you reply to"), "group"),
    "settings": Command(panel.settings, Note("Languages, tone and engines")),
    "lang": Command(languages.command, Note("Choose languages")),
    "formality": Command(panel.formality, Note("Formal or informal")),
    "engines": Command(panel.engines, Note("See, switch off or pin engines")),
    "glossary": Command(glossary.command, Note("Fix how terms are translated")),
    "phrases": Command(phrases.command, Note("Search and delete saved phrases")),
    "word": Command(learned.word, Note("How you translate a word")),
    "rules": Command(learned.rules, Note("What I learned from your picks")),
    "stats": Command(phrases.stats, Note("Your picks in figures")),
    "export": Command(exporting.command, Note("Get your phrases as a file")),
    "import": Command(importing.command, Note("Add phrases from a file")),
    "optout": Command(groups.opt_out, Note("Leave my messages out"), "group"),
    "optin": Command(groups.opt_in, None, "group"),
    "forget": Command(privacy.ask_to_forget, Note("Erase your data")),
    "privacy": Command(privacy.command, Note("Who gets your text, and what is kept")),
    "cancel": Command(rewording.cancel, None),
    "help": Command(show_help, Note("How it works")),
    "allow": Command(operators.allow, Note("Let a user or group in"), "operator"),
    "deny": Command(operators.deny, Note("Shut a user or group out"), "operator"),
    "corpora": Command(exporting.corpora, Note("Every chat and its size"), "operator"),
}

# A button's data is its action and its handler's arguments, joined by colons.
BUTTONS: dict[str, Callable[..., Awaitable[None]]] = {
    "use": taps.use,
    "undo": taps.undo,
    "why": taps.why,
    "edit": rewording.ask,
    "flip": taps.flip,
    "more": taps.more,
    "less": taps.less,
    "close": taps.close,
    "settings": panel.settings,
    "tone": panel.tone,
    "automatic": panel.automatic,
    "engines": panel.engines,
    "engine": panel.engine,
    "languages": languages.menu,
    "lang": languages.toggle,
    "first": messages.first_language,
    "terms": glossary.page,
    "unterm": glossary.remove,
    "swap": glossary.swap,
    "suggested": glossary.accept,
    "phrases": phrases.page,
    "unphrase": phrases.remove,
    "rules": learned.rules_page,
    "unrule": learned.remove_rule,
    "export": exporting.tapped,
    "forget": privacy.forget,
}


async def publish_menus(app: App) -> None:
    scopes: dict[bool, BotCommandScope] = {
        False: BotCommandScopeDefault(),
        True: BotCommandScopeAllGroupChats(),
    }
    for locale in INTERFACE_LANGUAGES:
        for in_group, scope in scopes.items():
            listed = _listed(_audiences(in_group))
            menu = [BotCommand(name, locales.render(purpose, locale)) for name, purpose in listed]
            await app.bot.set_my_commands(menu, scope, None if locale == "en" else locale)


def _audiences(in_group: bool) -> list[str]:
    return ["anyone", "group"] if in_group else ["anyone"]


def _listed(audiences: list[str]) -> list[tuple[str, Note]]:
    return [(n, c.purpose) for n, c in COMMANDS.items() if c.purpose and c.audience in audiences]
