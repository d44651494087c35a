"""The daily limit on how many characters one user may have translated."""

import time

from cachetools import TTLCache

from bot.errors import FairUseError

DAY_SECONDS = 24 * 3600
MAX_USERS = 100_000


class FairUse:
    """A leaky bucket for each user: what they spend comes back evenly over a day."""

    def __init__(self, daily_characters: int) -> None:
        self._limit = daily_characters  # 0 for no limit
        # For each user: the characters still counted against them, and as of when.
        self._spent: TTLCache[int, tuple[float, float]] = TTLCache(MAX_USERS, DAY_SECONDS)

    def charge(self, user: int, characters: int) -> None:
        """Counts the characters against the user, or raises if that would pass the limit."""
        if not self._limit:
            return
        now = time.monotonic()
        spent, since = self._spent.get(user, (0, now))
        returned = (now - since) * self._limit / DAY_SECONDS
        spent = max(0, spent - returned) + characters
        if spent > self._limit:
            raise FairUseError(
                "You have reached the limit of {limit} characters a day. Try again later.",
                limit=self._limit,
            )
        self._spent[user] = spent, now
