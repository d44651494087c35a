import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text import spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See https://example.org/a_b?x=1&y=2.", ["https://example.org/a_b?x=1&y=2"]),
        ("(at https://a.org/wiki/Go_(game)), ok", ["https://a.org/wiki/Go_(game)"]),
        ("„www.a.de/x“ und (http://b.de)", ["www.a.de/x", "http://b.de"]),
        (
            "请看https://a.cn/b今天。https://a.cn/wiki/北京，好",
            ["https://a.cn/b", "https://a.cn/wiki/北京"],
        ),
        ("@anna_kさん、@bo99に", ["@anna_k", "@bo99"]),
        ("Mail a.b+c@d-e.co.uk.", ["a.b+c@d-e.co.uk"]),
        ("#Größe and #2go, not order #4711, C# or &#x27;", ["#Größe", "#2go"]),
        ("`a @b` and ```\nx = 1\n```", ["`a @b`", "```\nx = 1\n```"]),
        ("👍🏽 👨‍👩‍👧🇩🇪 1️⃣ Acme® 5*3", ["👍🏽", "👨‍👩‍👧🇩🇪", "1️⃣"]),
        ("5 @ 3 each", []),
        ("Check example.com/help.", ["example.com/help"]),
        ("shop.de/invoice/4711, t.me/my_group", ["shop.de/invoice/4711", "t.me/my_group"]),
        ("On Amazon.co.uk or my-shop.com.au?", ["Amazon.co.uk", "my-shop.com.au"]),
        ("请看example.com今天 a.org?q=1", ["example.com", "a.org?q=1"]),
        ("my.info@example.com", ["my.info@example.com"]),
        ("Ok.So fertig.Danke, ok.so done.it is.come and.or...net", []),
        ("yes.and/or 10.km/h z.B. 1.5/2", []),
    ],
)
def test_what_is_protected(text, expected):
    assert [text[start:end] for start, end in spans.protected(text)] == expected


def test_a_verbatim_word_does_not_protect_longer_words():
    assert spans.protected("I said id", ["id"]) == [(7, 9)]
    assert spans.protected("unwrapped", ["wrap", ""]) == [(2, 6)]


def test_removing_protected_spans_leaves_the_other_words():
    assert spans.without_protected("Ask @bo99 😅 now", ["now"]).split() == ["Ask"]


@given(st.text("ab@#.:/`htps 😅\n"), st.lists(st.text("ab@ ", max_size=3), max_size=3))
def test_spans_are_in_order_and_apart(text, verbatim):
    edges = [edge for span in spans.protected(text, verbatim) for edge in span]
    assert edges == sorted(edges)
