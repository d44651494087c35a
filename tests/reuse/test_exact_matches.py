from dataclasses import replace

import pytest

from bot.ranking.drafts import Priority
from bot.records import Pair, Phrase, Request, Row
from bot.reuse.exact_matches import choose
from tests.helpers import candidates

PAIR = Pair("en", "de")
ME, OTHER = 1, 2


def pick(source, target, user=ME, **shown):
    rows = tuple(Row.from_labels(text, (engine,)) for engine, text in shown.items())
    return Phrase(PAIR, source, target, "use", user, shown=rows)


def recalled(text, phrases, formality="default", **answers):
    found = choose(Request(text, PAIR, formality), ME, phrases, candidates(answers))
    return [(match.candidate.text, match.priority) for match in found]


def test_spacing_makes_no_difference():
    assert recalled("Good \n day", [pick("Good day", "Tag")]) == [("Tag", Priority.OWN_PICK)]


def test_another_text_with_the_same_key_is_not_recalled():
    assert recalled("Good day", [pick("Good night", "Nacht")], a="Nacht") == []


def test_each_member_speaks_once_and_the_user_first():
    phrases = [pick("Hi", text, OTHER) for text in ("Moin", "Servus", "Tach")]
    phrases += [Phrase(PAIR, "Hi", "Guten Tag"), pick("Hi", "Hallo"), pick("Hi", "Hey")]
    assert recalled("Hi", phrases) == [
        ("Hallo", Priority.OWN_PICK),
        ("Guten Tag", Priority.IMPORTED),
        ("Moin", Priority.NONE),
    ]


def test_a_pick_under_another_formality_has_no_priority():
    informal = replace(pick("Hi", "Moin"), formality="informal")
    assert recalled("Hi", [informal], "formal") == [("Moin", Priority.NONE)]


@pytest.mark.parametrize(
    ("text", "earlier", "answers", "expected"),
    [
        ("US", pick("us", "uns", a="uns", b="USA"), {"a": "USA", "b": "USA", "c": "die USA"}, None),
        ("US", pick("us", "uns", a="uns", b="wir"), {"a": "USA", "b": "USA", "c": "uns"}, None),
        ("US", pick("us", "uns", a="uns"), {}, None),
        ("thanks", pick("Thanks", "Merci", a="Danke"), {"a": "danke"}, "Merci"),
        ("thanks", pick("Thanks", "Merci", a="Danke"), {"new": "Danke"}, "Merci"),
        ("THANKS", pick("Thanks", "Dank", a="Danke", b="Dank"), {"b": "DANK"}, "DANK"),
    ],
)
def test_another_letter_case_needs_the_engines_behind_it(text, earlier, answers, expected):
    found = recalled(text, [earlier], **answers)
    assert found == ([(expected, Priority.OWN_PICK_IN_OTHER_CASE)] if expected else [])
