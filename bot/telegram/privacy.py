"""/privacy and /forget."""

from bot.errors import ExpiredError, StarlingError
from bot.notes import Note
from bot.records import Pair
from bot.telegram.store import replies
from bot.telegram.turn import Turn


def facts(turn: Turn) -> list[Note]:
    """What is true of this chat, on this installation, now."""
    engines = turn.service.engines
    used = engines.allowed(turn.chat.preferences)
    outside = [s.engine for s in engines.status(Pair("en", "de")) if s.third_party]
    outside = [name for name in outside if name in used]
    notes = [
        Note("Messages are sent to these third parties: {engines}.", engines=", ".join(outside))
        if outside
        else Note(
            "Messages are translated on the operator's own machines. No third party gets them."
        )
    ]
    if outside:
        notes.append(
            Note("They get matching glossary terms too, and an LLM gets similar stored phrases.")
            if turn.chat.preferences.share_phrases
            else Note("They get matching glossary terms too, but no stored phrases.")
        )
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


async def command(turn: Turn, _: str) -> None:
    await turn.say(*facts(turn))


async def ask_to_forget(turn: Turn, _: str) -> None:
    choices = [turn.button(Note("Erase everything"), "forget", turn.sender, "chat")]
    question = Note(
        "Erase this chat's phrases, glossary and all that I learned from them? This can't be "
        "undone; /export makes a copy first."
    )
    if turn.in_group:
        question = Note("Erase your own picks, or all of this group's data? This can't be undone.")
        choices.insert(0, turn.button(Note("Erase mine"), "forget", turn.sender, "mine"))
    cancel = turn.button(Note("Cancel"), "forget", turn.sender, "nothing")
    await turn.say(question, keyboard=[choices, [cancel]])


async def forget(turn: Turn, asker: str, what: str) -> None:
    if asker != str(turn.sender):
        raise StarlingError("Send /forget yourself to erase your own data.")
    if what == "nothing":
        await turn.show(Note("Cancelled."))
        return
    if what not in ("chat", "mine"):
        raise ExpiredError
    if what == "chat":
        await turn.require_admin()
    await turn.acknowledge()
    if what == "mine":
        await turn.database.write(replies.forget_member, turn.chat.id, turn.user)
    await turn.service.erase(turn.chat, turn.user if what == "mine" else None)
    await turn.show(Note("Erased."))
