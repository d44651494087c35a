from hypothesis import given
from hypothesis import strategies as st

from bot.engines import layout, masking
from bot.records import Pair, Request

PAIR = Pair("en", "de")
TEXTS = st.lists(
    st.sampled_from([*" \n\r\t.,-•😅好。", "word", "Long" * 9, " @bo ", "1) ", ". We", "`a\nb`"])
).map("".join)


def lines(text):
    masked = masking.mask_request(Request(text, PAIR))
    return masked, layout.lines(masked)


def test_only_the_wording_goes_to_an_engine():
    _, parts = lines("🎉 Buy: 😅\n- milk for @bo\n\n2) eggs\n42\nhttps://a.org")
    assert parts.pieces == ("Buy:", "milk for [2]", "eggs")


def test_sentences_are_joined_as_the_target_writes_them():
    def joined(text, pair):
        parts = layout.fitted(lines(text)[1], pair, lambda _: True, by_sentence=True)
        return parts.join(["A", "B"])

    assert joined("你好。再见。", Pair("zh", "en")) == "A B"
    assert joined("Hello. Bye.", Pair("en", "zh")) == "AB"


@given(TEXTS)
def test_lines_join_to_the_text_again(text):
    masked, parts = lines(text)
    assert masked.restore(parts.join(parts.pieces)) == text


@given(TEXTS, st.integers(8, 40), st.booleans())
def test_every_piece_fits_and_nothing_is_cut(text, limit, by_sentence):
    masked, whole = lines(text)
    parts = layout.fitted(whole, PAIR, lambda piece: len(piece) <= limit, by_sentence=by_sentence)
    assert all(0 < len(piece) <= limit for piece in parts.pieces)
    again = masked.restore(parts.join(parts.pieces))
    assert "".join(again.split()) == "".join(text.split())
    assert again.count("\n") == text.count("\n")
