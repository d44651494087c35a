"""The bot's own texts in its user's language, from gettext catalogues."""

from functools import cache
from pathlib import Path

from babel.messages.pofile import read_po

from bot.notes import Note
from bot.text.languages import SPOKEN

FOLDER = Path(__file__).with_name("catalogues")


def spoken(language_code: str | None) -> str:
    """The nearest language that the bot speaks."""
    language = (language_code or "").partition("-")[0].lower()
    return language if language in SPOKEN else "en"


def render(note: Note, locale: str) -> str:
    texts = catalogue(locale)
    return note.render(lambda template: texts.get(template, template))


@cache
def catalogue(locale: str) -> dict[str, str]:
    if locale == "en":
        return {}
    with (FOLDER / f"{locale}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id}
