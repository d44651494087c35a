"""Reads the usual meaning of an HTTP error response."""

import time
from email.utils import parsedate_to_datetime

import httpx

from bot.engines.faults import Cause
from bot.engines.health import MIN_BACKOFF_SECONDS

_CAUSE_BY_STATUS = {
    400: Cause.DECLINED,
    401: Cause.KEY,
    402: Cause.QUOTA,
    403: Cause.KEY,
    404: Cause.SETUP,
    405: Cause.SETUP,
    408: Cause.SLOW,
    413: Cause.DECLINED,
    414: Cause.DECLINED,
    422: Cause.DECLINED,
    429: Cause.RATE,
    456: Cause.QUOTA,  # not a standard status; DeepL uses it
    529: Cause.RATE,  # likewise
}


def usual_cause(response: httpx.Response) -> Cause:
    """Returns what the response's status means at most services."""
    if response.is_redirect:
        return Cause.SETUP
    return _CAUSE_BY_STATUS.get(response.status_code, Cause.UNAVAILABLE)


def retry_after(response: httpx.Response) -> float | None:
    """Returns how many seconds the service asks to wait. Its header gives a number or a date."""
    value = response.headers.get("Retry-After", "")
    is_number = value.replace(".", "", 1).isdecimal()
    try:
        if is_number:
            return float(value)
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        # A 503 asks for a pause even when it doesn't say how long.
        if response.status_code == httpx.codes.SERVICE_UNAVAILABLE:
            return MIN_BACKOFF_SECONDS
        return None
