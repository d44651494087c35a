from itertools import combinations, product

import pytest

from bot.records import Pair, Phrase
from bot.rules import induction, patterns, templates, training
from bot.rules.patterns import ENDING, STRETCH, Rule
from bot.rules.selection import Evidence

WHO = {"I": ("Ich", "e"), "You": ("Du", "st"), "We": ("Wir", "en")}
VERBS = {"buy": "kauf", "need": "brauch", "paint": "mal"}
THINGS = {"hat": "den Hut", "lamp": "die Lampe", "book": "das Buch", "bag": "die Tasche"}
PAIRS = [
    (
        f"{who} {verb} the {thing} now.",
        f"{WHO[who][0]} {VERBS[verb]}{WHO[who][1]} {THINGS[thing]} jetzt.",
    )
    for who, verb, thing in product(WHO, VERBS, THINGS)
]
HELD_OUT = PAIRS[::5]
PHRASES = [Phrase(Pair("en", "de"), *p, id=n) for n, p in enumerate(PAIRS) if p not in HELD_OUT]


REAL = induction.examples(rule for phrase in PHRASES for rule in templates.of_phrase(phrase))


def bred(method):
    couples = [couple for couple in combinations(REAL, 2) if induction.alike(*couple)]
    found = training.induced(couples, REAL, method)
    return {r.target.replace(ENDING, ".") for r in found if not (r.is_word or STRETCH in r.target)}


def test_breeding_finds_new_sentences_and_selection_keeps_the_right_ones():
    right, unseen = ({target for _, target in pairs} for pairs in (PAIRS, HELD_OUT))
    assert not bred(training.Method(genetic=False))
    assert bred(training.Method()) & unseen
    assert bred(training.Method()) - right < bred(training.Method(selection=False)) - right


def test_selection_removes_a_word_rule_that_took_an_article_along():
    def words(method):
        return {(r.source, r.target) for r in training.from_corpus(PHRASES, method) if r.is_word}

    assert (("hat",), "den Hut") in words(training.Method(selection=False)) - words(
        training.Method()
    )


def test_the_same_phrases_teach_the_same_rules():
    first, second = (list(training.from_corpus(PHRASES, training.Method())) for _ in range(2))
    assert first == second


@pytest.mark.parametrize(
    ("source", "target", "is_right"),
    [
        ("I buy the hat", "Ich kaufe den Hut", True),
        ("I buy the hat", "Ich kaufe die Hut", False),
        ("I buy the hat", "Ich kaufe die Lampe", False),
        ("I buy the hat", "Ich den Hut kaufe", False),
        ("I buy the hat", "Ich kaufe", False),
    ],
)
def test_selection_against_the_real_examples(source, target, is_right):
    tokens = patterns.read(f"{source} now").plain
    assert (
        Evidence(REAL).supports(Rule(tokens, f"{target} jetzt", tokens, 0), bred=True) == is_right
    )
