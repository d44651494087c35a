"""Decides when an engine's faults start a cooldown, and when the operator is told of them."""

import math
import time
from collections.abc import Callable

from bot.engines.faults import Cause, Fault

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR

# One fault with any of these causes starts a cooldown of this many seconds.
COOLDOWN_SECONDS = {
    Cause.KEY: 15 * MINUTE,
    Cause.SETUP: 5 * MINUTE,
    Cause.QUOTA: HOUR,
    Cause.RATE: 10,
}
MAX_RETRY_AFTER_SECONDS = DAY

# These may pass by themselves, so only several in a row start a cooldown: exponential backoff.
TRANSIENT_CAUSES = (Cause.UNAVAILABLE, Cause.SLOW, Cause.MALFORMED)
FAULTS_BEFORE_BACKOFF = 3
MIN_BACKOFF_SECONDS = 5
MAX_BACKOFF_SECONDS = 5 * MINUTE

# These come and go between good answers, so the operator is told at most once a day.
RECURRING_CAUSES = (Cause.RATE, Cause.BUDGET, Cause.DOWNLOAD, Cause.DAMAGED, Cause.STORAGE)

LATENCY_SMOOTHING = 0.2  # the newest answer's weight in the exponential moving average


class Health:
    """The record of one engine's successes and faults. It calls `alert` once for each incident."""

    def __init__(
        self, alert: Callable[[Cause], None], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.average_seconds: float | None = None
        self._alert = alert
        self._clock = clock
        self._cooldown_cause: Cause | None = None
        self._cooldown_end = -math.inf
        self._transient_faults = 0
        self._next_alert_at: dict[Cause, float] = {}

    @property
    def cooldown_cause(self) -> Cause | None:
        """Why the engine is in a cooldown, or None if it may be asked."""
        return self._cooldown_cause if self._clock() < self._cooldown_end else None

    def record_success(self, seconds: float) -> None:
        """Updates the average time to answer, and ends the current incident."""
        if self.average_seconds is None:
            self.average_seconds = seconds
        else:
            self.average_seconds += LATENCY_SMOOTHING * (seconds - self.average_seconds)
        # An answer that was already on its way does not show that the cause has gone.
        if self.cooldown_cause:
            return
        self._transient_faults = 0
        for cause in list(self._next_alert_at):
            if cause not in RECURRING_CAUSES:
                del self._next_alert_at[cause]

    def record_fault(self, fault: Fault) -> None:
        """Starts a cooldown and alerts the operator, if the fault calls for either."""
        if self.cooldown_cause:
            return
        if fault.cause in TRANSIENT_CAUSES:
            self._transient_faults += 1
        seconds = self._cooldown_seconds(fault)
        if seconds is not None:
            self._cooldown_cause = fault.cause
            self._cooldown_end = self._clock() + seconds
        if seconds is not None or fault.cause in RECURRING_CAUSES:
            self._alert_if_due(fault.cause)

    def _cooldown_seconds(self, fault: Fault) -> float | None:
        """Returns the length of the cooldown that the fault starts, or None if it starts none."""
        seconds: float | None = COOLDOWN_SECONDS.get(fault.cause)
        if fault.retry_after is not None:
            seconds = min(fault.retry_after, MAX_RETRY_AFTER_SECONDS)
        if fault.cause in TRANSIENT_CAUSES and self._transient_faults >= FAULTS_BEFORE_BACKOFF:
            doublings = self._transient_faults - FAULTS_BEFORE_BACKOFF
            backoff = min(MIN_BACKOFF_SECONDS * 2**doublings, MAX_BACKOFF_SECONDS)
            seconds = max(seconds or 0, backoff)
        return seconds

    def _alert_if_due(self, cause: Cause) -> None:
        now = self._clock()
        if now < self._next_alert_at.get(cause, now):
            return
        # Any other cause is reported again only after the engine has worked in between.
        self._next_alert_at[cause] = now + DAY if cause in RECURRING_CAUSES else math.inf
        self._alert(cause)
