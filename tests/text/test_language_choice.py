import pytest

from bot.errors import StarlingError
from bot.text import language_choice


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
    assert language_choice.parse_list(typed) == tags


def test_one_language_joins_the_chats_first_but_not_its_own_variant():
    assert language_choice.choose(["fr"], ("de", "en")) == ("de", "fr")
    assert language_choice.choose(["en-GB"], ("en", "de")) == ("de", "en-GB")


def test_a_terms_languages_are_told_from_both_its_sides():
    assert language_choice.guess_pair("Vorgang", "ticket", ("en", "de")) == ("de", "en")


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        *(("fr good morning", "fr"), ("it Good morning", "it"), ("French see you", "fr")),
        *(("it works now", None), ("is this the train?", None), ("Hi Anna", None), ("fr", None)),
        ("the end is near", None),
    ],
)
def test_a_first_word_is_a_language_only_where_it_can_be_nothing_else(typed, target):
    text = typed.partition(" ")[2] if target else typed

    assert language_choice.split_target(typed, ("en", "de")) == (target, text)


def test_a_misspelt_target_is_an_error_and_a_sentence_is_none():
    assert language_choice.parse_target("to French") == "fr"
    assert language_choice.parse_target("fr Good morning") is None
    with pytest.raises(StarlingError, match="frensh"):
        language_choice.parse_target("frensh")


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        *(("es bank", "es"), ("fr Good morning", "fr"), ("en Buenos días", "en")),
        *(("es verdad", None), ("no problem", None), ("it works", None), ("hi Anna", None)),
        *(("German cars are good", None), ("UK visa", None), ("no I am not", None)),
    ],
)
def test_an_inline_query_names_a_language_only_by_a_clear_code(typed, target):
    assert language_choice.split_code(typed, ("en", "es"))[0] == target
