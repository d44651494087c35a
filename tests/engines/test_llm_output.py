import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.engines.hosted.llm_output import without_added_quotes, without_reasoning
from tests.fakes.engines import llm_reply


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("Hello", '"Hallo"', "Hallo"),
        ("Hello", "„Hallo“\n", "Hallo"),
        ("Hello", "« Salut »", "Salut"),
        ("Hello", "「こんにちは」", "こんにちは"),
        ("I'm hungry", "'J'ai faim'", "J'ai faim"),
        ('He said "hi"', '"Er sagte "hi""', 'Er sagte "hi"'),
        ('"Hello"', '"„Hallo“"', "„Hallo“"),
        ('"Hello"', "„Hallo“", "„Hallo“"),
        ("'Hello'.", "“Hallo.”", "“Hallo.”"),
        ("Titanic and Avatar", "«Титаник» и «Аватар»", "«Титаник» и «Аватар»"),
        ('Say "a", not "b"', '"a" sagen, nicht "b"', '"a" sagen, nicht "b"'),
        ("One\ntwo", '"Eins\nzwei"', "Eins\nzwei"),
        ('One\n"two"\nthree', '"Eins"\n"zwei"\n"drei"', 'Eins\n"zwei"\ndrei'),
        ("Hello", '<thought>Hm.</thought>\n"Hallo"', "Hallo"),
        ("Hello", "<Thinking>a <reflection>b</reflection> c</Thinking>Hallo", "Hallo"),
        ("Hello", "<reasoning>a</reasoning><think>b</think>Hallo", "Hallo"),
        ("Hello", "The user greets.</think>Hallo", "Hallo"),
        ("Hello", "Hallo\n[THINK]Done.[/THINK]", "Hallo"),
        ("<think>Hi</think>", "<thought>Hm</thought><think>Tag</think>", "<think>Tag</think>"),
    ],
)
async def test_only_what_the_model_added_is_removed(engines, fake, source, answer, expected):
    fake["llm"].reply = llm_reply(answer)
    assert await (await engines("llm")).text(source) == expected


async def test_reasoning_that_never_ends_is_no_translation(engines, fake):
    fake["llm"].reply = llm_reply("<think>The user greets")
    assert not (await (await engines("llm")).one("Hello")).texts


@given(st.lists(st.sampled_from([*"a \"'«»„“.\n", "<think>", "</think>"])).map("".join))
def test_an_answer_that_equals_its_source_is_unchanged(text):
    assert without_added_quotes(without_reasoning(text, text), text) == text
