import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engines import masking, postprocessing
from bot.records import Pair, Request, Term


def masked(text, **request):
    return masking.mask_request(Request(text, Pair("en", "de"), **request))


@pytest.mark.parametrize("marker", ["[0]", "[ 0 ]", "【0】", "［０］", "[۰]"])
def test_a_marker_is_recognised_as_engines_rewrite_it(marker):
    assert masked("Call @bo99").restore(f"Ruf {marker} an") == "Ruf @bo99 an"


def test_a_letter_never_touches_a_link_or_handle():
    both = masked("@anna_k read https://a.org/b")
    assert both.restore("[0]さん、これ[1]を読んで") == "@anna_k さん、これ https://a.org/b を読んで"


def test_a_lost_or_invented_marker_is_not_repaired():
    assert masked("Call @bo99").restore("Ruf [7] an") == "Ruf [7] an"


def test_only_do_not_translate_terms_are_hidden():
    terms = (Term("apple", "apple"), Term("pie", "Kuchen"))
    assert masked("Apple pie, pineapple", terms=terms).text == "[0] pie, pineapple"


def test_the_senders_own_direction_marks_stay():
    assert postprocessing.clean("a\u200fb &copy=1", source="c\u200f") == "a\u200fb &copy=1"


@given(st.lists(st.sampled_from([*"[]01 \n\\a😅`【】", "@bo", "&amp;", "http://a.b", "[0]"])))
def test_an_untouched_text_is_restored(parts):
    text = "".join(parts)
    mask = masked(text)
    assert mask.restore(mask.text) == text
