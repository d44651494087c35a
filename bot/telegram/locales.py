"""Translates the bot's own texts into its user's language, with gettext catalogues."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from bot.text.languages import INTERFACE_LANGUAGES

FOLDER = Path(__file__).with_name("catalogues")


def for_language(language_code: str) -> str:
    """Returns the locale for a code such as `de-AT`, or English if there is no catalogue for it."""
    language, _, _ = language_code.lower().partition("-")
    return language if language in INTERFACE_LANGUAGES else "en"


@cache
def catalogue(locale: str) -> NullTranslations:
    """Returns the locale's translations. They are compiled here, so no build step is needed."""
    if locale == "en":
        return NullTranslations()
    compiled = BytesIO()
    with (FOLDER / f"{locale}.po").open("rb") as file:
        write_mo(compiled, read_po(file))
    compiled.seek(0)
    return GNUTranslations(compiled)
