"""/start greets a new user."""

from bot.notes import Note
from bot.telegram.handlers import groups, languages
from bot.telegram.turn import Turn


async def command(turn: Turn, _: str) -> None:
    if turn.in_group:
        await groups.introduce(turn)
        return
    welcome = Note(
        "Send me a message and I translate it with every engine, best first. Tap Use on the one "
        "you like, and I learn your taste."
    )
    if len(languages.current(turn)) < 2:
        await turn.say(welcome)
        await languages.get_or_ask(turn)
    else:
        keyboard = [[turn.button(Note("Settings"), "settings")]]
        await turn.say(welcome, languages.summary(turn), keyboard=keyboard)
