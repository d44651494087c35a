from unittest.mock import Mock

import pytest

from bot.checks import loops, numbers, parsed_text
from bot.checks.checker import Checker
from bot.glossary import matching
from bot.records import Request, Term
from bot.text import detection, formality, spans
from tests.helpers import EN_DE

REQUEST = Request(
    "Please send @anna the invoice for order 4711 today.",
    EN_DE,
    formality="formal",
    terms=(Term("invoice", "Rechnung"),),
)
ROWS = [
    "Bitte senden Sie @anna heute die Rechnung für Bestellung 4711.",
    "Bitte schick du Anna heute die Faktura für Bestellung 4712.",
    "Stuur @anna vandaag alstublieft de factuur voor bestelling 4711.",
    "Bitte senden Sie @anna heute die die die die die Rechnung für Bestellung 4711.",
    REQUEST.text,
]


@pytest.mark.parametrize(
    ("module", "function"),
    [
        (parsed_text, "comparable_size"),
        (spans, "protected"),
        (detection, "is_clearly_not"),
        (detection, "scores"),
        (numbers, "Numbers"),
        (numbers.comparison, "first_difference"),
        (loops, "_longest_loop"),
        (matching, "missing_targets"),
        (formality, "FormsOfAddress"),
    ],
)
def test_rows_that_arrive_one_by_one_are_analysed_only_once(monkeypatch, module, function):
    spy = Mock(wraps=getattr(module, function))
    monkeypatch.setattr(module, function, spy)
    Checker(REQUEST).check(ROWS)
    calls_for_all_at_once = spy.call_count
    spy.reset_mock()

    checker = Checker(REQUEST)
    for count in range(1, len(ROWS) + 1):
        checker.check(ROWS[:count])
    checker.check(ROWS)

    assert spy.call_count == calls_for_all_at_once > 0


def test_the_message_is_parsed_once_for_all_rows(monkeypatch):
    spy = Mock(wraps=numbers.Numbers)
    monkeypatch.setattr(numbers, "Numbers", spy)
    Checker(REQUEST).check(ROWS)
    assert [call.args[1] for call in spy.call_args_list].count("en") == 1


def test_earlier_calls_do_not_change_the_problems():
    checker = Checker(REQUEST)
    for rows in (ROWS[:1], ROWS, ROWS[::-1], ROWS[2:], []):
        assert checker.check(rows) == Checker(REQUEST).check(rows)


def test_a_late_row_can_expose_an_error_in_an_earlier_one():
    checker = Checker(Request("Thanks", EN_DE))
    [alone] = checker.check(["Thanks"])
    beside_translation, _ = checker.check(["Thanks", "Danke"])
    assert not alone.errors
    assert beside_translation.errors
