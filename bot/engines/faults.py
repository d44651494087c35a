"""Why an engine gave no answer, divided by what Starling does about it."""

from enum import StrEnum, auto

from bot.notes import Note


class Cause(StrEnum):
    KEY = auto()
    SETUP = auto()  # a wrong address or model name
    QUOTA = auto()
    BUDGET = auto()
    RATE = auto()
    UNAVAILABLE = auto()
    SLOW = auto()
    MALFORMED = auto()
    DECLINED = auto()  # this text only; the engine is well
    BUSY = auto()
    UNSUPPORTED = auto()
    PREPARING = auto()
    DOWNLOAD = auto()
    DAMAGED = auto()  # a model on disk
    STORAGE = auto()


class Fault(Exception):
    """Holds nothing that a service wrote, since that may repeat a key or the user's text."""

    def __init__(self, cause: Cause, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.retry_after = retry_after


def explain(cause: Cause, engine: str) -> Note:
    prefix = f"STARLING_{engine.upper()}"
    match cause:
        case Cause.KEY:
            return Note(
                "{engine} refused the key. Check {setting}.", engine=engine, setting=f"{prefix}_KEY"
            )
        case Cause.SETUP:
            return Note(
                "{engine} is not set up right. Check the settings {setting}.",
                engine=engine,
                setting=f"{prefix}_*",
            )
        case Cause.QUOTA:
            return Note("{engine} has used up its quota. Check the account.", engine=engine)
        case Cause.BUDGET:
            return Note(
                "{engine} has used up this month's budget. Raise {setting}.",
                engine=engine,
                setting=f"{prefix}_BUDGET",
            )
        case Cause.RATE | Cause.BUSY:
            return Note("{engine} has too many requests. Try again shortly.", engine=engine)
        case Cause.UNAVAILABLE:
            return Note(
                "{engine} is down or can't be reached. Try again later, or check {setting}.",
                engine=engine,
                setting=f"{prefix}_URL",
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
