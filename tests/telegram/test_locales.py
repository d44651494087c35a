"""Checks the catalogues against the code. `make catalogues` brings them up to date."""

import tomllib
from gettext import c2py
from string import Formatter

import pytest
from babel.messages.frontend import CommandLineInterface
from babel.messages.plurals import get_plural
from babel.messages.pofile import read_po

import bot.service
from bot.errors import StarlingError
from bot.notes import PluralNote
from bot.telegram import locales
from bot.text.languages import INTERFACE_LANGUAGES

MAPPING = locales.FOLDER / "babel.toml"

each_locale = pytest.mark.parametrize("locale", sorted(set(INTERFACE_LANGUAGES) - {"en"}))


def read_catalogue(path):
    with path.open("rb") as file:
        return read_po(file)


def messages(catalogue):
    return [message for message in catalogue if message.id]  # the header has an empty id


def forms(text):
    """Returns a text's singular and plural forms, or its only one."""
    return [text] if isinstance(text, str) else list(text)


def placeholders(template):
    return sorted(name for _, name, _, _ in Formatter().parse(template) if name)


def subclasses(parent):
    for child in parent.__subclasses__():
        yield child
        yield from subclasses(child)


@pytest.fixture(scope="module")
def texts_in_code(tmp_path_factory):
    template = tmp_path_factory.mktemp("catalogues") / "messages.pot"
    arguments = ["-q", "extract", "-F", MAPPING, "-o", template, *bot.__path__]
    CommandLineInterface().run(["pybabel", *map(str, arguments)])
    return {message.id for message in messages(read_catalogue(template))}


@each_locale
def test_a_catalogue_has_every_text_of_the_code_and_no_other(locale, texts_in_code):
    catalogue = read_catalogue(locales.FOLDER / f"{locale}.po")

    assert {message.id for message in messages(catalogue)} == texts_in_code


@each_locale
def test_every_text_is_translated_with_its_placeholders(locale):
    for message in messages(read_catalogue(locales.FOLDER / f"{locale}.po")):
        assert not message.fuzzy, message.id
        for translation in forms(message.string):
            assert translation, message.id
            assert placeholders(translation) == placeholders(forms(message.id)[-1]), message.id


@each_locale
def test_a_catalogue_has_its_languages_plural_rule(locale):
    in_catalogue = c2py(read_catalogue(locales.FOLDER / f"{locale}.po").plural_expr)
    expected = c2py(get_plural(locale).plural_expr)

    assert all(in_catalogue(count) == expected(count) for count in range(200))


@pytest.mark.parametrize(
    ("locale", "count", "text"),
    [
        ("en", 1, "1 phrase"),
        ("de", 2, "2 Sätze"),
        ("fr", 0, "0 phrase"),
        ("ru", 21, "21 фраза"),
        ("ru", 3, "3 фразы"),
        ("ru", 11, "11 фраз"),
        ("zh", 2, "2 个句子"),
    ],
)
def test_a_count_takes_the_form_that_the_language_requires(locale, count, text):
    note = PluralNote("{count} phrase", "{count} phrases", count=count)

    assert note.render(locales.catalogue(locale)) == text


def test_every_error_class_that_takes_a_text_is_a_keyword_for_extraction():
    mappings = tomllib.loads(MAPPING.read_text(encoding="utf-8"))["mappings"]
    keywords = {keyword for mapping in mappings for keyword in mapping.get("keywords", [])}
    taking_text = {
        error.__name__
        for error in subclasses(StarlingError)
        if error.__init__ is StarlingError.__init__
    }

    assert taking_text <= keywords
