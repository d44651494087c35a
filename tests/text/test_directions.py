import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.text.directions import requests_for
from bot.text.styled_letters import to_plain
from bot.text.wrapping import unwrap

KEYS = "The tenant must return all keys to the front desk before the end of the last working day."
RENT = "I need money for rent."
LOVE = "Te quiero mucho mamá, buenas noches"


def prepared(text, **options):
    return requests_for(text, ("en", "de"), **options)[0].text


def directions(text, chat):
    requests = requests_for(text, chat.split(), split_mixed=True)
    return [(*request.pair, request.text) for request in requests]


@pytest.mark.parametrize("width", range(30, 90, 7))
def test_a_wrapped_sentence_is_joined_and_its_greeting_and_signature_are_not(width):
    letter = "Dear Ben,\n{}\nBest wishes\nAnna Smith"
    assert prepared(letter.format(textwrap.fill(KEYS, width))) == letter.format(KEYS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Take the medi-\ncine daily.", "Take the medicine daily."),
        ("It is state-of-\nthe-art.", "It is state-of-the-art."),
        ("Der Ein-\nund Ausgang ist zu.", "Der Ein- und Ausgang ist zu."),
        (
            "租户必须在最后一个工作日结束之\n前把所有钥匙交回前台。",
            "租户必须在最后一个工作日结束之前把所有钥匙交回前台。",
        ),
        ("> Please return the\n> keys today.", "> Please return the keys today."),
        ("𝐓𝐡𝐞 𝐬𝐡𝐨𝐩 𝐢𝐬 𝐜𝐥𝐨𝐬𝐞𝐝", "The shop is closed"),
        ("ᴛʜᴇ sʜᴏᴘ ɪs ᴄʟᴏsᴇᴅ ғᴏʀ 5 m² ™", "the shop is closed for 5 m² ™"),
        ("Ｈｅｌｌｏ！ ⓗⓘ 🅗🅘 🅰️ `𝐱𝐲`", "Hello! hi HI 🅰️ `𝐱𝐲`"),
    ],
)
def test_the_request_has_the_plain_unwrapped_text(text, expected):
    assert prepared(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "- two bottles of milk from the shop\n- three loaves of bread and butter.",
        "Whose woods these are I think I know.\nHis house is in the village though;\nHe will not.",
        "Wer reitet so spät durch Nacht und Wind,\nes ist der Vater mit seinem Kind.",
        "Acme International Trading Company\n12 Long Acre Road\nLondon",
        "are you coming to the party tonight\ni can pick you up at eight",
        "```\nprint the total of all the lines in the\nfile and stop.\n```",
        "床前明月光，\n疑是地上霜。",
        "Let x ∈ ℝ, as in /ʃɪp/. 你好，世界！",
    ],
)
def test_deliberate_lines_and_symbols_stay(text):
    assert prepared(text) == text


@given(st.text(alphabet="ab the-A.,>\n\r 字。𝐱`", max_size=200))
def test_preparing_a_text_loses_no_letter(text):
    def letters(text):
        return [character for character in text if character.isalpha()]

    assert letters(unwrap(text)) == letters(text)
    assert len(to_plain(text)) == len(text)


def test_each_language_gets_the_sentences_that_are_not_in_it():
    text = f"{RENT} {LOVE}"
    assert directions(text, "en es ru") == [
        ("es", "en", LOVE),
        ("en", "es", RENT),
        ("es", "ru", text),
    ]
    assert [request.text for request in requests_for(text, ("en", "es"))] == [text]


@pytest.mark.parametrize("addition", ["Ok.", "Gracias!", "Museo Nacional Reina Sofía"])
def test_a_name_or_a_word_makes_no_mixed_message(addition):
    text = f"I am going there tomorrow with my friends. {addition}"
    assert directions(text, "en es") == [("en", "es", text)]
