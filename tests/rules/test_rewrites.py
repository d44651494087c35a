import pytest

from bot.rules import rewrites


def changes(offered, chosen):
    found = rewrites.outcomes(offered, chosen)
    return {old: new for old, new in found.items() if new not in (old, None)}


def test_an_inserted_word_is_learned_with_each_neighbour():
    assert changes("Danke dir", "Danke schön dir") == {"Danke": "Danke schön", "dir": "schön dir"}


def test_numbers_and_links_are_never_learned():
    assert changes("Paket 12 kam", "Paket 4711 kam") == {}
    assert changes("Siehe dort", "Siehe https://a.example/x") == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die Rechnung, bitte.", "Die Faktura, bitte."),
        ("Die Rechnungen", "Die Rechnungen"),
        ("`Rechnung` https://a.example/Rechnung", "`Rechnung` https://a.example/Rechnung"),
        ("Danke\n\nRechnung", "Danke schön\n\nFaktura"),
        ("Danke schön", "Danke schön"),
    ],
)
def test_only_whole_words_of_prose_are_rewritten(text, expected):
    assert rewrites.apply(text, {"Rechnung": "Faktura", "Danke": "Danke schön"}) == expected


def test_a_glossary_term_is_left_alone():
    assert rewrites.apply("Die Rechnung", {"Rechnung": "Faktura"}, ["Rechnung"]) == "Die Rechnung"
