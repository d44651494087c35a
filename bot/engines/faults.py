"""The reasons why an engine gives no answer, and the sentence that explains each."""

from enum import StrEnum, auto

from bot.notes import Note
from bot.settings import variable_name

# These services report another wrong setting in the same way as a wrong key.
_CREDENTIALS = {"azure": ("key", "region"), "baidu": ("key", "app_id")}


class Cause(StrEnum):
    """Why an engine gave no answer. The values are also labels in the metrics."""

    KEY = auto()  # the service refused the key
    SETUP = auto()  # the address or the model name is wrong
    QUOTA = auto()  # the account at the service is used up
    BUDGET = auto()  # Starling's own monthly limit is used up
    RATE = auto()  # the service asks for fewer requests
    UNAVAILABLE = auto()  # the service is down or can't be reached
    SLOW = auto()  # the engine missed its deadline
    MALFORMED = auto()  # the response contains no usable translation
    DECLINED = auto()  # the engine works, but refused this text
    BUSY = auto()  # too many messages are waiting for the engine
    UNSUPPORTED = auto()  # the engine lacks the language pair
    PREPARING = auto()  # the model is still being downloaded
    DOWNLOAD = auto()  # the model's download failed
    DAMAGED = auto()  # the model on disk can't be loaded
    STORAGE = auto()  # the disk or the database failed


class Fault(Exception):
    """An engine's failure to answer. `retry_after` is how many seconds the service asks to wait.

    It never holds the service's own words, since those may repeat a key or the user's text.
    """

    def __init__(self, cause: Cause, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.retry_after = retry_after


def explain(cause: Cause, engine: str) -> Note:
    """Returns a sentence that says what went wrong and what to do about it."""
    match cause:
        case Cause.KEY:
            settings = _CREDENTIALS.get(engine, ("key",))
            return Note(
                "{engine} refused the key. Check {setting}.",
                engine=engine,
                setting=", ".join(variable_name(engine, setting) for setting in settings),
            )
        case Cause.SETUP:
            return Note(
                "{engine} is not set up right. Check the settings {setting}.",
                engine=engine,
                setting=variable_name(engine, "*"),
            )
        case Cause.QUOTA:
            return Note("{engine} has used up its quota. Check the account.", engine=engine)
        case Cause.BUDGET:
            return Note(
                "{engine} has used up this month's budget. Raise {setting}.",
                engine=engine,
                setting=variable_name(engine, "budget"),
            )
        case Cause.RATE | Cause.BUSY:
            return Note("{engine} has too many requests. Try again shortly.", engine=engine)
        case Cause.UNAVAILABLE:
            return Note(
                "{engine} is down or can't be reached. Try again later, or check {setting}.",
                engine=engine,
                setting=variable_name(engine, "url"),
            )
        case Cause.SLOW:
            return Note("{engine} did not answer in time. Try again later.", engine=engine)
        case Cause.MALFORMED:
            return Note("{engine} gave no usable answer. Try again later.", engine=engine)
        case Cause.DECLINED:
            return Note("{engine} would not translate this text.", engine=engine)
        case Cause.UNSUPPORTED:
            return Note("{engine} does not have this language pair.", engine=engine)
        case Cause.PREPARING:
            return Note("{engine} is fetching its model. Try again shortly.", engine=engine)
        case Cause.DOWNLOAD:
            return Note(
                "{engine} could not download its model. Check the internet connection.",
                engine=engine,
            )
        case Cause.DAMAGED:
            return Note(
                "{engine} can't load its model. Delete it from the models folder and restart.",
                engine=engine,
            )
        case Cause.STORAGE:
            return Note(
                "{engine} can't use the disk. Check free space and permissions.", engine=engine
            )
