"""/privacy says who gets the chat's text and what is kept, and /forget erases it."""

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Pair
from bot.telegram import permissions
from bot.telegram.turn import Turn

# Whether an engine is a third party is the same for every pair of languages.
_ANY_PAIR = Pair("en", "de")


async def command(turn: Turn, _: str) -> None:
    await turn.say(*statement(turn))


def statement(turn: Turn) -> list[Note]:
    """Returns what happens to this chat's text, with its preferences and the operator's engines."""
    notes = _recipients(turn)
    notes.append(
        Note(
            "I keep messages for 7 days, so that their buttons work. Phrases that someone picks "
            "or imports stay until /forget, with who did it and when. The bot's operator can read "
            "and export them."
        )
    )
    if turn.in_group:
        notes.append(Note("The group's admins can export them too. /optout leaves you out."))
    return notes


async def forget_command(turn: Turn, _: str) -> None:
    """Asks for confirmation, with buttons that only the sender can use."""
    choices = [turn.button(Note("Erase everything"), "forget", turn.sender, "chat")]
    if turn.in_group:
        question = Note("Erase your own picks, or all of this group's data? This can't be undone.")
        choices.insert(0, turn.button(Note("Erase mine"), "forget", turn.sender, "mine"))
    else:
        question = Note(
            "Erase this chat's phrases, glossary and all that I learned from them? This can't be "
            "undone; /export jsonl makes a copy first."
        )
    cancel = turn.button(Note("Cancel"), "forget", turn.sender, "nothing")
    await turn.say(question, keyboard=[choices, [cancel]])


async def answer_forget(turn: Turn, asker: str, scope: str) -> None:
    """Erases what the tapped button names: the chat's data, the member's own, or nothing."""
    if asker != str(turn.sender):
        raise StarlingError("Send /forget yourself to erase your own data.")
    match scope:
        case "chat":
            await permissions.require_admin(turn)
            await turn.acknowledge()
            await turn.service.erase(turn.chat)
            await turn.say_in_place(Note("Erased."))
        case "mine":
            await turn.acknowledge()
            await turn.app.replies.erase_member(turn.chat, turn.user)
            await turn.app.prompts.erase_member(turn.chat, turn.user)
            await turn.service.erase(turn.chat, turn.user)
            await turn.say_in_place(Note("Erased."))
        case "nothing":
            await turn.say_in_place(Note("Cancelled."))
        case _:
            raise ExpiredError


def _recipients(turn: Turn) -> list[Note]:
    """Returns which third parties get the chat's text, and what they get with it."""
    allowed = turn.service.engines.allowed(turn.chat.preferences)
    third_parties = [
        status.engine
        for status in turn.service.engines.status(_ANY_PAIR)
        if status.third_party and status.engine in allowed
    ]
    if not third_parties:
        return [
            Note(
                "Messages are translated on the operator's own machines. No third party gets them."
            )
        ]
    if turn.chat.preferences.share_phrases:
        extra = Note(
            "They get matching glossary terms too, and an LLM gets similar stored phrases."
        )
    else:
        extra = Note("They get matching glossary terms too, but no stored phrases.")
    engines = ", ".join(third_parties)
    return [Note("Messages are sent to these third parties: {engines}.", engines=engines), extra]
