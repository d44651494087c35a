"""Logs the failures that no user can be told of."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from telegram.error import TelegramError

from bot.errors import StarlingError, StorageError

log = logging.getLogger(__name__)

# Telegram's own words come first. What it quotes from the request follows a colon or a quotation
# mark, and a token starts with a digit.
_TELEGRAMS_OWN_WORDS = re.compile(r"(?:forbidden: )?[a-z_' ,-]{0,120}")


def cause_of(error: TelegramError) -> str:
    """Returns Telegram's description of the error, up to where it may quote the request."""
    own_words = _TELEGRAMS_OWN_WORDS.match(error.message.lower())
    return (own_words[0].strip() if own_words else "") or type(error).__name__


def log_failure(error: BaseException) -> None:
    """Logs the error at the level that it deserves, without any text that a user wrote."""
    if isinstance(error, StorageError):
        log.error("%s", error)
    elif isinstance(error, TelegramError):
        log.warning("A reply was not delivered: %s.", cause_of(error))
    elif isinstance(error, StarlingError):
        log.warning("A reply was not delivered: %s.", type(error).__name__)
    else:
        log.error("A fault in Starling:", exc_info=error)


@contextmanager
def log_and_suppress() -> Iterator[None]:
    """Logs any exception that ends the block, and carries on after it."""
    try:
        yield
    except Exception as error:
        log_failure(error)
