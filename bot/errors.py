"""The errors whose cause can be shown to a user."""

from bot.notes import Note


class StarlingError(Exception):
    """An error with a sentence for the user. Takes a `Note`, or the arguments for one."""

    def __init__(self, note: Note | str, /, **values: str | int | float) -> None:
        self.note = note if isinstance(note, Note) else Note(note, **values)
        super().__init__(str(self.note))

    def __reduce__(self) -> tuple[object, ...]:
        # Lets the error keep its class on the way from a worker process, whatever its arguments.
        return type(self).__new__, (type(self), *self.args), vars(self)


class StorageError(StarlingError):
    """The disk or the database file failed. The same request may succeed later."""


class DamagedDatabaseError(StorageError):
    """The database file is damaged. Unlike other storage errors, this won't clear by retrying."""

    def __init__(self) -> None:
        super().__init__(Note("The database is damaged. Restore a backup."))


class FairUseError(StarlingError):
    """The user has reached the daily limit on translated characters."""


class ExpiredError(StarlingError):
    """A button refers to something that is no longer stored."""

    def __init__(self) -> None:
        super().__init__(Note("This button has expired. Send the text again."))


class FileWriteError(StarlingError):
    """An export or a backup could not be written."""

    def __init__(self, error: OSError) -> None:
        cause = error.strerror or str(error)
        super().__init__(Note("The file can't be written: {cause}.", cause=cause))
