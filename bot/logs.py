"""Sets up logging so that no level can leak a token, a key or a user's text."""

import logging
import traceback


class _RedactingFormatter(logging.Formatter):
    """Leaves out the text of libraries' records and of exceptions.

    Libraries log URLs and payloads, and exceptions quote their input.
    """

    def format(self, record: logging.LogRecord) -> str:
        package, _, _ = record.name.partition(".")
        message = record.getMessage() if package == "bot" else f"{record.name} ({record.funcName})"
        line = f"{self.formatTime(record)} {record.levelname} {message}"
        _, error, _ = record.exc_info or (None, None, None)
        if error:
            frames = "".join(traceback.format_tb(error.__traceback__))
            line += f"\n{frames}{type(error).__name__}"
        return line


def configure(level: str) -> None:
    """Logs to standard error: Starling's records from `level` up, and libraries' errors."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter())
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level.upper())
