from hypothesis import given
from hypothesis import strategies as st

from bot.engines import masking
from bot.engines.segments import split_lines, split_to_fit
from bot.records import Pair, Request

PAIR = Pair("en", "de")
TEXTS = st.lists(
    st.sampled_from([*" \n\r\t.,-•😅好。", "word", "Long" * 9, " @bo ", "1) ", ". We", "`a\nb`"])
).map("".join)


def lines(text):
    masked = masking.mask_request(Request(text, PAIR))
    return masked, split_lines(masked)


def test_only_the_wording_goes_to_an_engine():
    _, parts = lines("🎉 Buy: 😅\n- milk for @bo\n\n2) eggs\n42\nhttps://a.org")
    assert parts.segments == ("Buy:", "milk for [2]", "eggs")


def test_sentences_are_joined_as_the_target_writes_them():
    def joined(text, pair):
        _, unsplit = lines(text)
        parts = split_to_fit(unsplit, pair, lambda _: True, by_sentence=True)
        return parts.join(["A", "B"])

    assert joined("你好。再见。", Pair("zh", "en")) == "A B"
    assert joined("Hello. Bye.", Pair("en", "zh")) == "AB"


@given(TEXTS)
def test_lines_join_to_the_text_again(text):
    masked, parts = lines(text)
    assert masked.restore(parts.join(parts.segments)) == text


@given(TEXTS, st.integers(8, 40), st.booleans())
def test_every_segment_fits_and_nothing_is_cut(text, limit, by_sentence):
    masked, unsplit = lines(text)
    parts = split_to_fit(
        unsplit, PAIR, lambda segment: len(segment) <= limit, by_sentence=by_sentence
    )
    assert all(0 < len(segment) <= limit for segment in parts.segments)
    again = masked.restore(parts.join(parts.segments))
    assert "".join(again.split()) == "".join(text.split())
    assert again.count("\n") == text.count("\n")
