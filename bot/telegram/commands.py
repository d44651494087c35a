"""The tables of all commands and buttons. Telegram's command menu and /help are made from them."""

from collections.abc import Awaitable, Callable, Collection
from typing import Literal, NamedTuple

from telegram import Bot, BotCommand, BotCommandScopeAllGroupChats, BotCommandScopeDefault

from bot.notes import Note
from bot.telegram import locales
from bot.telegram.handlers import (
    editing,
    engines,
    exporting,
    glossary,
    groups,
    importing,
    languages,
    lexicon,
    messages,
    operators,
    phrases,
    picks,
    preferences,
    privacy,
    rules,
    start,
    statistics,
    translating,
    usage,
    why,
)
from bot.telegram.turn import Turn
from bot.text.languages import INTERFACE_LANGUAGES

Audience = Literal["anyone", "group", "operator"]


class Command(NamedTuple):
    """A slash command. Its handler gets the text that follows the command's name."""

    handler: Callable[[Turn, str], Awaitable[None]]
    description: Note | None  # None keeps it out of the menu and /help
    audience: Audience = "anyone"  # for whom it is listed; an operator's is refused to others


async def help_command(turn: Turn, _: str) -> None:
    """/help explains the buttons, and lists the commands that apply here."""
    audiences: list[Audience] = ["anyone"]
    if turn.in_group:
        audiences.append("group")
    elif turn.is_operator:
        audiences.append("operator")
    descriptions = _descriptions(audiences, turn.locale)
    await turn.say(
        Note(
            "🌟 grades the translations against each other. Use saves one, Edit saves your own "
            "wording, Why? explains the order, and ⇄ flips the direction."
        ),
        "\n".join(f"/{name} – {description}" for name, description in descriptions.items()),
        Note("In any chat, type @{bot} and your text.", bot=turn.app.bot.username),
    )


COMMANDS = {
    "start": Command(start.command, None),
    "tr": Command(messages.tr_command, Note("Translate the message that you reply to"), "group"),
    "settings": Command(preferences.show_panel, Note("Languages, tone and engines")),
    "lang": Command(languages.command, Note("Choose languages")),
    "formality": Command(preferences.formality_command, Note("Formal or informal")),
    "engines": Command(engines.command, Note("See, switch off or pin engines")),
    "glossary": Command(glossary.command, Note("Fix how terms are translated")),
    "phrases": Command(phrases.command, Note("Search and delete saved phrases")),
    "word": Command(lexicon.word_command, Note("How you translate a word")),
    "rules": Command(rules.command, Note("What I learned from your picks")),
    "stats": Command(statistics.command, Note("Your picks in figures")),
    "export": Command(exporting.command, Note("Get your phrases as a file")),
    "import": Command(importing.command, Note("Add phrases from a file")),
    "optout": Command(groups.opt_out_command, Note("Leave my messages out"), "group"),
    "optin": Command(groups.opt_in_command, None, "group"),
    "forget": Command(privacy.forget_command, Note("Erase your data")),
    "privacy": Command(privacy.command, Note("Who gets your text, and what is kept")),
    "cancel": Command(editing.cancel_command, None),
    "help": Command(help_command, Note("How it works")),
    "allow": Command(operators.allow_command, Note("Let a user or group in"), "operator"),
    "deny": Command(operators.deny_command, Note("Shut a user or group out"), "operator"),
    "usage": Command(usage.command, Note("Characters sent and budget left"), "operator"),
    "corpora": Command(operators.corpora_command, Note("Every chat and its size"), "operator"),
}

# A button's data is its action and its handler's arguments, joined by colons. Buttons stay in
# users' chats, so an action keeps its name and its arguments from one release to the next.
BUTTONS: dict[str, Callable[..., Awaitable[None]]] = {
    "use": picks.use,
    "undo": picks.undo,
    "why": why.explain,
    "differences": why.explain_differences,
    "close": why.close,
    "edit": editing.send_prompt,
    "flip": translating.flip,
    "more": groups.show_all_rows,
    "less": groups.show_first_row,
    "settings": preferences.show_panel,
    "tone": preferences.set_formality,
    "automatic": preferences.set_automatic,
    "engines": engines.show_panel,
    "engine": engines.change,
    "languages": languages.show_menu,
    "lang": languages.toggle,
    "first": messages.set_first_language,
    "terms": glossary.show_page,
    "unterm": glossary.delete,
    "swap": glossary.swap_languages,
    "suggested": glossary.accept_suggestion,
    "phrases": phrases.show_page,
    "unphrase": phrases.delete,
    "rules": rules.show_page,
    "unrule": rules.delete,
    "export": exporting.export_for_admin,
    "forget": privacy.answer_forget,
}


async def publish_menus(bot: Bot) -> None:
    """Gives Telegram the command menus for private chats and for groups, in each locale."""
    for locale in INTERFACE_LANGUAGES:
        language_code = None if locale == "en" else locale  # English is the default for all others
        private_menu = _menu(["anyone"], locale)
        await bot.set_my_commands(private_menu, BotCommandScopeDefault(), language_code)
        group_menu = _menu(["anyone", "group"], locale)
        await bot.set_my_commands(group_menu, BotCommandScopeAllGroupChats(), language_code)


def _menu(audiences: Collection[Audience], locale: str) -> list[BotCommand]:
    return [BotCommand(name, text) for name, text in _descriptions(audiences, locale).items()]


def _descriptions(audiences: Collection[Audience], locale: str) -> dict[str, str]:
    """Returns the description of each command that is listed for the audiences, by its name."""
    return {
        name: command.description.render(locales.catalogue(locale))
        for name, command in COMMANDS.items()
        if command.description and command.audience in audiences
    }
