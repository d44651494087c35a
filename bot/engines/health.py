"""How an engine has been doing: when it rests, and when the operator hears of it."""

import time
from collections.abc import Callable

from bot.engines.faults import Cause, Fault

MINUTE, HOUR, DAY = 60, 3_600, 86_400

# Seconds of rest after one such failure.
_RESTS = {Cause.KEY: 15 * MINUTE, Cause.SETUP: 5 * MINUTE, Cause.QUOTA: HOUR, Cause.RATE: 10}
# These may be a hiccup, so only several in a row bring a rest, which doubles each time.
_HICCUPS = (Cause.UNAVAILABLE, Cause.SLOW, Cause.MALFORMED)
STRIKES = 3
FIRST_REST, LONGEST_REST = 5, 5 * MINUTE
# These come and go between good answers, so an incident lasts a day.
_RECURRING = (Cause.RATE, Cause.BUDGET, Cause.DOWNLOAD, Cause.DAMAGED, Cause.STORAGE)


class Health:
    def __init__(
        self, tell: Callable[[Cause], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.seconds: float | None = None
        self._tell = tell
        self._clock = clock
        self._rest: tuple[Cause, float] | None = None
        self._strikes = 0
        self._quiet_until: dict[Cause, float] = {}

    @property
    def resting(self) -> Cause | None:
        return self._rest[0] if self._rest and self._clock() < self._rest[1] else None

    def succeeded(self, seconds: float) -> None:
        self.seconds = seconds if self.seconds is None else 0.8 * self.seconds + 0.2 * seconds
        # An answer that was already on its way says nothing about the cause of a rest.
        if not self.resting:
            self._strikes = 0
            self._quiet_until = {c: t for c, t in self._quiet_until.items() if c in _RECURRING}

    def failed(self, fault: Fault) -> None:
        if self.resting:
            return
        cause, now = fault.cause, self._clock()
        rest: float | None = _RESTS.get(cause)
        if fault.retry_after is not None:
            rest = min(fault.retry_after, DAY)
        if cause in _HICCUPS:
            self._strikes += 1
            if self._strikes >= STRIKES:
                doubled = min(FIRST_REST * 2 ** (self._strikes - STRIKES), LONGEST_REST)
                rest = max(rest or 0, doubled)
        if rest is not None:
            self._rest = (cause, now + rest)
        if (rest is not None or cause in _RECURRING) and now >= self._quiet_until.get(cause, now):
            self._quiet_until[cause] = now + DAY if cause in _RECURRING else float("inf")
            self._tell(cause)
