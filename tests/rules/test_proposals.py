from hypothesis import given, settings
from hypothesis import strategies as st

from bot.records import Pair, Phrase, Request
from bot.rules import options, proposals, rewrites, training
from bot.rules.options import Mark, Voice
from bot.text import chunks

PAIR = Pair("en", "de")
BITS = [
    *(
        "Ok",
        "Anna",
        "the",
        "tea",
        "I",
        "İ",
        "ß",
        "好",
        "です",
        "4711",
        "1,5",
        "A-1",
        "`a b`",
        "@bo",
    ),
    *("https://a.example/1", "😅", "\ufdd0", "\ufdd2", "\u0301", "\x1c", "\xa0", "{0}", "\n"),
    *(" ", " ", " ", " ", ". ", ", ", "!", "?", "。", "-", "'"),
]
TEXTS = st.lists(st.sampled_from(BITS), min_size=1, max_size=9).map("".join).map(str.strip)
TEXTS = TEXTS.filter(bool)


@given(TEXTS)
def test_cutting_loses_nothing(text):
    assert all("".join(cut(text)) == text for cut in chunks.CUTTERS)


@settings(max_examples=300)
@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=3), TEXTS, st.none() | TEXTS)
def test_any_text_is_learned_and_no_variable_or_strange_number_is_proposed(pairs, more, engine):
    pairs += [(f"{source} {more}", f"{target} {more}") for source, target in pairs]
    phrases = [Phrase(PAIR, *pair, origin="edit", id=n) for n, pair in enumerate(pairs)]
    filed = {}
    for n, rule in enumerate(training.from_corpus(phrases, training.Method())):
        voice = Voice(Mark(0, n), tuple(" ".join(rule.source).split()), rule.target, True, "edit")
        filed.setdefault((rule.outline, rule.is_word), []).append(voice)

    def lookup(outlines, is_word):
        return {each: filed[each, is_word] for each in outlines if (each, is_word) in filed}

    edits = {old: new for old, new in rewrites.outcomes(*pairs[0]).items() if new}
    engine = engine and engine.replace("4711", "5090")
    for source, _ in pairs:
        message = source.replace("4711", "5090")
        found = options.find(message, lookup)
        for text in proposals.texts(Request(message, PAIR), found, edits, engine):
            given_marks = set(message + (engine or ""))
            assert text.strip() and "4711" not in text
            assert not any("\ufdd0" <= mark <= "\ufdef" for mark in set(text) - given_marks)
