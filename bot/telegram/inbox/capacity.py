"""Limits the number of unfinished updates, so that no sender or chat takes the others' room."""

from collections import Counter

from bot.telegram.inbox.ordering import Ordering

CAPACITY = 5_000
CAPACITY_PER_CHAT = 1_000
CAPACITY_PER_SENDER = 200
# Only this many of a chat's updates count towards CAPACITY. A longer queue shows that the chat is
# held up, by a flood wait for example, and not that the bot is overloaded.
COUNTED_PER_CHAT = 20


class Capacity:
    """Counts the unfinished updates of each sender and each chat."""

    def __init__(self) -> None:
        self._counted = 0
        self._unfinished = Counter[str]()  # by the name of a sender or a chat
        self._warned: set[str] = set()

    @property
    def is_full(self) -> bool:
        return self._counted >= CAPACITY

    def has_room_for(self, ordering: Ordering) -> bool:
        return not self._at_limit(ordering)

    def should_warn(self, ordering: Ordering) -> bool:
        """Returns True for the first update that finds no room, until the queue has emptied."""
        at_limit = self._at_limit(ordering)
        is_first = self._warned.isdisjoint(at_limit)
        self._warned.update(at_limit)
        return is_first

    def add(self, ordering: Ordering) -> None:
        if self._unfinished[ordering.chat] < COUNTED_PER_CHAT:
            self._counted += 1
        self._unfinished.update([ordering.sender, ordering.chat])

    def remove(self, ordering: Ordering) -> None:
        for name in (ordering.sender, ordering.chat):
            self._unfinished[name] -= 1
            if not self._unfinished[name]:
                del self._unfinished[name]
                self._warned.discard(name)
        if self._unfinished[ordering.chat] < COUNTED_PER_CHAT:
            self._counted -= 1

    def _at_limit(self, ordering: Ordering) -> list[str]:
        limits = {ordering.sender: CAPACITY_PER_SENDER, ordering.chat: CAPACITY_PER_CHAT}
        return [name for name, limit in limits.items() if self._unfinished[name] >= limit]
