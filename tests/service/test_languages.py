import pytest

from bot.service import languages


@pytest.mark.parametrize(
    ("typed", "tags"),
    [
        ("en pt-br", ["en", "pt-BR"]),
        ("en-de", ["en", "de"]),
        ("de-ch", ["de-CH"]),
        ("en-gb", ["en-GB"]),
        ("zh-tw", ["zh-TW"]),
        ("en->de", ["en", "de"]),
        ("English, German and French", ["en", "de", "fr"]),
        ("German to Brazilian Portuguese", ["de", "pt-BR"]),
    ],
)
def test_languages_as_people_type_them(typed, tags):
    assert languages.typed(typed) == tags


def test_one_language_joins_the_chats_first_but_not_its_own_variant():
    assert languages.choose(["fr"], ("de", "en")) == ("de", "fr")
    assert languages.choose(["en-GB"], ("en", "de")) == ("de", "en-GB")


def test_a_terms_languages_are_told_from_both_its_sides():
    assert languages.sides("Vorgang", "ticket", ("en", "de")) == ("de", "en")
