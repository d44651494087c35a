"""Decides which earlier updates an update must wait for.

A chat's messages are handled in order. A tap waits only for earlier taps on the same message, so
that it is not held up by a slow translation. A message also waits for the chat's latest tap, which
may change the translation that it gets.
"""

from typing import NamedTuple

from bot.telegram.store.updates import RawUpdate


class Ordering(NamedTuple):
    """An update's place among the others, in terms of named sequences of updates."""

    joins: list[str]  # the sequences in which it becomes the latest update
    waits_for: list[str]  # the sequences whose latest update must finish before it starts
    # The names of the two limits on waiting updates that it counts against.
    sender: str
    chat: str


def ordering_of(update: RawUpdate) -> Ordering:
    try:
        return _read_ordering(update)
    except AttributeError:  # a field has the wrong type, which the router will log
        return Ordering(joins=[], waits_for=[], sender="unknown sender", chat="unknown chat")


def _read_ordering(update: RawUpdate) -> Ordering:
    # Beside its id, an update has one field, whose name says what kind of event it is.
    event: RawUpdate = next((value for value in update.values() if isinstance(value, dict)), {})
    sender = event.get("sender_chat") or event.get("from", {})
    user = sender.get("id")
    if "inline_query" in update:
        queries = f"inline queries by {user}"
        return Ordering([queries], [queries], sender=queries, chat=f"inline queries in {user}")

    message = event.get("message") or event
    chat = message.get("chat", {}).get("id", user)
    messages = f"messages in {chat}"
    taps = f"taps in {chat}"
    if "callback_query" not in update:
        return Ordering([messages], [messages, taps], sender=f"{messages} by {user}", chat=messages)

    waits_for = [f"{taps} on {message.get('message_id')}"]
    if event.get("data", "").startswith("forget:"):
        # An erasure must also catch the messages that are still being translated.
        waits_for.append(messages)
    return Ordering([*waits_for, taps], waits_for, sender=f"{taps} by {user}", chat=taps)
