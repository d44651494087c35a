from hypothesis import given, settings
from hypothesis import strategies as st

from bot.telegram.delivery import formatting, markup, splitting
from bot.telegram.delivery.markup import Piece
from tests.fakes.telegram_limits import parse_html

WORDS = st.text(st.sampled_from("ab <>&\"'.\n😀漢"), max_size=12)
TEXTS = st.builds(lambda word, times: word * times, WORDS, st.sampled_from([1, 1, 30, 900]))
STYLES = st.sampled_from([Piece, markup.bold, markup.code, lambda t: markup.link(t, 'x:"&<' * 40)])
PARAGRAPHS = st.lists(
    st.lists(st.builds(lambda style, text: style(text), STYLES, TEXTS), max_size=5)
)


@settings(max_examples=60)
@given(PARAGRAPHS)
def test_any_text_fits_telegrams_limits_and_nothing_is_cut(paragraphs):
    shown = ""
    for html in splitting.to_messages(*paragraphs):
        text, _ = parse_html(html)
        assert text.strip()
        assert splitting.utf16_length(text) <= 4096
        assert len(html.encode()) <= 32_768
        shown += text

    written = "".join(piece.text for paragraph in paragraphs for piece in paragraph)
    assert "".join(shown.split()) == "".join(written.split())


def test_no_style_is_lost_to_telegrams_limit_on_entities():
    pieces = [piece for n in range(250) for piece in (markup.code(str(n)), " ")]

    styles = [style for html in splitting.to_messages(pieces) for style in parse_html(html)[1]]

    assert len(styles) == 250


def test_a_paragraph_that_fits_a_message_is_not_split():
    assert splitting.to_messages(["a. " * 1000], ["b. " * 1000]) == ["a. " * 1000, "b. " * 1000]


@given(WORDS, WORDS, st.lists(WORDS.filter(str.strip), max_size=2))
def test_styling_never_changes_the_text(text, other, coded):
    pieces = formatting.apply(text, [markup.code(part) for part in coded], compared_to=other)

    assert "".join(piece.text for piece in pieces) == text


def test_differences_are_bold_in_a_script_without_spaces_too():
    pieces = formatting.apply("私は先生です。", [], compared_to="私は学生です。")

    assert [piece.text for piece in pieces if piece.opening] == ["先生"]
