import numpy as np

from bot.ranking import wording
from bot.ranking.taste import tally
from bot.ranking.taste.observations import engine_key, observe
from bot.records import Candidate, Pair, Phrase, Row


def taught(target, **shown):
    rows = tuple(Row.from_labels(text, (engine,)) for engine, text in shown.items())
    found = observe(Phrase(Pair("en", "de"), "A source", target, "use", shown=rows))
    return tally.updated(tally.EMPTY, [found.tally], [])


def for_word(summed, word):
    return tally.look_up(summed, wording.word_keys([word]))[0, 0]


def for_engines(summed, engines):
    return tally.look_up(summed, np.array([engine_key(Candidate("", name)) for name in engines]))[0]


def test_an_edit_says_most_and_a_tap_on_the_first_row_least():
    typed = taught("Die Faktura", a="Die Rechnung")
    lower = taught("Die Faktura", a="Die Rechnung", b="Die Faktura")
    first = taught("Die Faktura", b="Die Faktura", a="Die Rechnung")
    assert for_word(typed, "Faktura") > for_word(lower, "Faktura") > for_word(first, "Faktura") > 0
    assert for_word(typed, "Rechnung") < 0 == for_word(typed, "Die")


def test_an_edit_is_a_win_for_the_nearest_row():
    summed = taught("Der Zug kommt spät!", a="Die Bahn ist verspätet.", b="Der Zug kommt spät.")
    assert np.sign(for_engines(summed, "abc")).tolist() == [-1, 1, 0]


def test_an_engine_does_not_lose_for_its_formality():
    summed = taught("Kommst du mit?", a="Kommen Sie mit?", b="Kommst du mit?", c="Gehst du mit?")
    assert np.sign(for_engines(summed, "abc")).tolist() == [0, 1, -1]


def test_a_pick_without_rivals_teaches_nothing():
    assert not taught("Danke", a="Danke").size
