"""Logging that can't leak a token, a key or a user's text, at any level."""

import logging
import traceback


class _Discreet(logging.Formatter):
    """Libraries log URLs and payloads, and exceptions quote their input: both are left out."""

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.partition(".")[0] == "bot"
        message = record.getMessage() if ours else f"{record.name} ({record.funcName})"
        line = f"{self.formatTime(record)} {record.levelname} {message}"
        if record.exc_info and (error := record.exc_info[1]):
            frames = "".join(traceback.format_tb(error.__traceback__))
            line += f"\n{frames}{type(error).__name__}"
        return line


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Discreet())
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level.upper())
