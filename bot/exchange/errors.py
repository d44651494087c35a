"""The errors and size limits that all readers of files share."""

from bot.errors import StarlingError
from bot.notes import Note

MEGABYTE = 1_000_000
# The limit for one line or translation unit, so that a reader's memory is bounded.
MAX_RECORD_BYTES = 8 * MEGABYTE


class UnreadableFileError(StarlingError):
    """The file is in no format that Starling reads, or is broken as a whole."""

    def __init__(self) -> None:
        super().__init__(
            Note(
                "I can't read this file. Send a whole TMX, CSV, TSV or xlsx file, or an export of"
                " mine."
            )
        )


class DamagedFileError(StarlingError):
    """The file's format is known, but one of its lines breaks it."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(
            Note(
                "The file is damaged or cut off at line {line}: {cause}",
                line=line,
                cause=cause[:200],
            )
        )


class EmptyFileError(StarlingError):
    """The file has no entries, not even ones to skip."""

    def __init__(self) -> None:
        super().__init__(Note("The file holds no phrases."))


def check_size(size: int, limit: int) -> None:
    """Raises an error if a file's size in bytes is over the limit."""
    if size > limit:
        raise StarlingError(
            "The file is too large: the limit is {limit} MB, unpacked. Split it.",
            limit=limit // MEGABYTE,
        )
