"""Properties that hold for any text, however odd."""

from collections import defaultdict

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.records import Phrase, Request
from bot.rules import matching, proposals, rewrites, training, variables
from bot.rules.fitness import RuleId, RuleRecord
from bot.text import chunks, passages
from tests.helpers import EN_DE

WORDS = ["Ok", "Anna", "the", "tea", "I", "İ", "ß", "好", "です"]
VALUES = ["4711", "1,5", "A-1", "`a b`", "@bo", "https://a.example/1", "😅"]
ODDITIES = [variables.VALUE, variables.GAP, "\u0301", "\x1c", "\xa0", "{0}", "\n"]
SEPARATORS = [" ", " ", " ", " ", ". ", ", ", "!", "?", "。", "-", "'"]
PARTS = st.lists(st.sampled_from(WORDS + VALUES + ODDITIES + SEPARATORS), min_size=1, max_size=9)
TEXTS = PARTS.map("".join).map(str.strip).filter(bool)


class RulesInMemory:
    """A `matching.RuleIndex` without a database."""

    def __init__(self, rules):
        self._sentence_rules = defaultdict(list)
        self._word_rules = defaultdict(list)
        for number, rule in enumerate(rules):
            source = tuple(" ".join(rule.source).split())  # as it comes back from the database
            index = self._word_rules if rule.is_word_rule else self._sentence_rules
            record = RuleRecord(RuleId(0, number), source, rule.target, True, "edit")
            index[rule.index_pattern].append(record)

    def sentence_rules(self, index_patterns):
        known = self._sentence_rules
        return {pattern: known[pattern] for pattern in index_patterns if pattern in known}

    def word_rules(self, source):
        return self._word_rules[source]


@given(TEXTS)
def test_chunks_join_to_the_text(text):
    assert "".join(chunks.opening_and_rest(text)) == text
    assert "".join(passages.split(text, "en")) == text


@given(st.lists(TEXTS, min_size=1, max_size=8), st.lists(TEXTS, min_size=1, max_size=8))
def test_paired_sentences_cover_both_texts_in_order(sources, targets):
    pairs = passages.pair_in_order(sources, targets)
    assert [i for own, _ in pairs for i in own] == list(range(len(sources)))
    assert [j for _, theirs in pairs for j in theirs] == list(range(len(targets)))


@settings(max_examples=300)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), TEXTS, st.none() | TEXTS)
def test_no_variable_and_no_other_messages_number_is_proposed(texts, suffix, engine):
    texts += [(f"{source} {suffix}", f"{target} {suffix}") for source, target in texts]
    phrases = [Phrase(EN_DE, *both, origin="edit", id=number) for number, both in enumerate(texts)]
    index = RulesInMemory(training.from_corpus(phrases, training.Method()))
    replacements = {old: new for old, new in rewrites.outcomes(*texts[0]).items() if new}

    engine = engine and engine.replace("4711", "5090")
    for source, _ in texts:
        message = source.replace("4711", "5090")
        request = Request(message, EN_DE)
        wording = proposals.translate(request, matching.find_applications([message], index), engine)
        rewritten = engine and proposals.rewrite(engine, replacements, request)
        for text in filter(None, (wording and wording.text, rewritten)):
            new_characters = set(text) - set(message + (engine or ""))
            assert text.strip() and "4711" not in text
            assert not any(map(variables.has_variable, new_characters))
