"""Induction, the genetic operators and selection, on a tiny grammar with agreement."""

from itertools import combinations, product

import pytest

from bot.records import Phrase
from bot.rules import alignment, examples, templates, training
from bot.rules.patterns import Rule
from bot.rules.selection import Selector
from bot.rules.tokenising import tokenise
from bot.rules.training import Method
from bot.rules.variables import FINAL_PUNCTUATION, GAP
from tests.helpers import EN_DE

SUBJECTS = {"I": ("Ich", "e"), "You": ("Du", "st"), "We": ("Wir", "en")}
VERBS = {"buy": "kauf", "need": "brauch", "paint": "mal"}
THINGS = {"hat": "den Hut", "lamp": "die Lampe", "book": "das Buch", "bag": "die Tasche"}


def sentence_pair(subject, verb, thing):
    pronoun, ending = SUBJECTS[subject]
    return (
        f"{subject} {verb} the {thing} now.",
        f"{pronoun} {VERBS[verb]}{ending} {THINGS[thing]} jetzt.",
    )


SENTENCES = [sentence_pair(*words) for words in product(SUBJECTS, VERBS, THINGS)]
HELD_OUT = SENTENCES[::5]
PHRASES = [
    Phrase(EN_DE, *both, id=number) for number, both in enumerate(SENTENCES) if both not in HELD_OUT
]
EXAMPLES = examples.from_templates(
    template for phrase in PHRASES for template in templates.from_phrase(phrase)
)


def new_sentences(method):
    similar = [both for both in combinations(EXAMPLES, 2) if examples.are_similar(*both)]
    return {
        rule.target.replace(FINAL_PUNCTUATION, ".")
        for rule in training.from_examples(similar, EXAMPLES, method)
        if not rule.is_word_rule and GAP not in rule.target
    }


def word_rules(method):
    rules = training.from_corpus(PHRASES, method)
    return {(rule.source, rule.target) for rule in rules if rule.is_word_rule}


def test_genetic_operators_find_new_sentences_and_selection_keeps_the_right_ones():
    right = {target for _, target in SENTENCES}
    unseen = {target for _, target in HELD_OUT}
    assert not new_sentences(Method(genetic_operators=False))
    assert new_sentences(Method()) & unseen
    assert new_sentences(Method()) - right < new_sentences(Method(selection=False)) - right


def test_selection_removes_a_word_rule_that_took_an_article_along():
    removed = word_rules(Method(selection=False)) - word_rules(Method())
    assert (("hat",), "den Hut") in removed


def test_the_same_phrases_give_the_same_rules():
    first = list(training.from_corpus(PHRASES, Method()))
    second = list(training.from_corpus(PHRASES, Method()))
    assert first == second


@pytest.mark.parametrize(
    ("target", "is_right"),
    [
        ("Ich kaufe den Hut jetzt", True),
        ("Ich kaufe die Hut jetzt", False),
        ("Ich kaufe die Lampe jetzt", False),
        ("Ich den Hut kaufe jetzt", False),
        ("Ich kaufe jetzt", False),
    ],
)
def test_selection_accepts_only_what_the_real_examples_support(target, is_right):
    source = tokenise("I buy the hat now").normalised
    rule = Rule(source, target, index_pattern=source, phrase=0)
    selector = Selector(alignment.align(EXAMPLES))
    assert selector.accepts(rule, from_offspring=True) == is_right
