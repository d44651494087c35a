"""The bot's own texts in its user's language, from gettext catalogues."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from bot.notes import Note
from bot.text.languages import INTERFACE_LANGUAGES

FOLDER = Path(__file__).with_name("catalogues")


def spoken(language_code: str | None) -> str:
    """The nearest language that the bot speaks."""
    language = (language_code or "").partition("-")[0].lower()
    return language if language in INTERFACE_LANGUAGES else "en"


def render(note: Note, locale: str) -> str:
    return note.render(catalogue(locale))


@cache
def catalogue(locale: str) -> NullTranslations:
    if locale == "en":
        return NullTranslations()
    compiled = BytesIO()
    with (FOLDER / f"{locale}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
