import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import Message

from bot.telegram.delivery import formatting
from bot.telegram.delivery.splitting import utf16_length
from tests.fakes.telegram_limits import parse_html

TYPES = {"s": "strikethrough", "b": "bold", "i": "italic", "u": "underline", "code": "code"}


def as_message(html):
    """Returns the text and the entities that Telegram would send for this HTML."""
    text = ""
    entities = []
    starts = {}
    for part in re.split(r"(</?\w+>)", html):
        tag = part.strip("</>")
        if part.startswith("</"):
            length = utf16_length(text) - starts[tag]
            entities.append({"type": TYPES[tag], "offset": starts[tag], "length": length})
        elif part.startswith("<"):
            starts[tag] = utf16_length(text)
        else:
            text += part
    return {"text": text, "entities": entities}


def formatting_of(html):
    fields = {"message_id": 1, "date": 1, "chat": {"id": 1, "type": "private"}}
    message = Message.de_json(fields | as_message(html), None)
    return formatting.styled_parts(message, message.text.removeprefix("/tr "))


@pytest.mark.parametrize(
    ("message", "expected", "unmarked"),
    [
        ("The price is <s>80</s> 50 today", "Der Preis ist heute <s>80</s> 50", []),
        ("/tr 😀 Now <s>$1,080.50</s> $50", "😀 Jetzt <s>1.080,50 $</s> 50 $", []),
        ("80 seats for <s>80</s> 50", "80 Plätze für <s>80</s> 50", []),
        ("Ask <b>Anna</b> or <i><u>Bo</u></i>", "问<b>Anna</b>或<i><u>Bo</u></i>", []),
        ("<b>Sale</b>\nAll must go", "<b>Ausverkauf</b>\nAlles muss raus", []),
        ("<i>Good day.\nCome in.</i>", "<i>Guten Tag, herein.</i>", []),
        ("<s>Come at 5.</s> Come at 6.", "<s>Komm um 5.</s> Komm um 6.", []),
        ("<s>Come at 5.</s> Come at 6.", "Komm um 6. Nicht um <s>5</s>.", ["Come at 5"]),
        ("Come <b>in the morning</b>", "Komm in der Frühe", []),
        ("Run <s><code>rm</code></s> <b><code>ls</code></b>", "Nimm <s>rm</s> <code>ls</code>", []),
        ("It is <s>80 dollars</s> free", "Es ist <s>80</s> Dollar gratis", ["80 dollars"]),
        ("It is <s>eighty</s> fifty", "Es sind achtzig fünfzig", ["eighty"]),
        ("80 seats for <s>80</s> 50", "Achtzig Plätze für 80 50", ["80"]),
        ("<s>80</s> for kids, 80 for us", "80 für uns, 80 für Kinder", ["80"]),
        ("<s>80%</s> 50% off", "<s>80 %</s> 50 % Rabatt", []),
        ("It is <s>80</s>50", "Es sind 8050", ["8050"]),
    ],
)
def test_a_style_goes_where_its_words_are_found(message, expected, unmarked):
    row, _ = parse_html(expected)
    parts = formatting_of(message)

    assert "".join(piece.html() for piece in formatting.apply(row, parts)) == expected
    assert formatting.unmarked_strikethrough(row, parts) == unmarked


def test_in_a_later_row_bold_marks_only_differences():
    parts = formatting_of("<b>Anna</b> pays <s>80</s> 50")
    pieces = formatting.apply("Anna bezahlt 80 50", parts, compared_to="Anna zahlt 80 50")

    assert "".join(piece.html() for piece in pieces) == "Anna <b>bezahlt</b> <s>80</s> 50"


WORDS = st.lists(st.sampled_from(["80", "50", "Now", "a", "漢", "😀", "$", ".", "\n"]), max_size=8)


@given(WORDS, WORDS, WORDS)
def test_a_struck_price_is_struck_or_reported_and_the_text_is_unchanged(before, after, row_words):
    parts = formatting_of(" ".join([*before, "<s>99</s>", *after]))
    row = " ".join([*row_words[:3], "99", *row_words[3:]])
    pieces = formatting.apply(row, parts)

    assert "".join(piece.text for piece in pieces) == row
    is_struck = any("99" in piece.text and piece.has_tag("s") for piece in pieces)
    assert is_struck or formatting.unmarked_strikethrough(row, parts)


@pytest.mark.asyncio(loop_scope="module")
async def test_a_struck_price_stays_struck_after_a_pick_and_inside_a_spoiler(world):
    message = as_message("The price is <s>80</s> 50 today")
    world.set_answers(message["text"], "Der Preis ist heute 80 50")
    person = world.person()
    sent = await person.translate(**message)
    assert sent.styled("s") == ["80"]
    await person.tap(sent, "Use 1")
    assert (sent.text, sent.styled("s")) == ("Der Preis ist heute 80 50", ["80"])

    message["entities"].append({"type": "spoiler", "offset": 0, "length": 3})
    sent = await world.person().translate(**message)
    assert sent.styled("s") == ["80"]
    assert "".join(sent.styled("tg-spoiler")) == "Der Preis ist heute 80 50"


@pytest.mark.asyncio(loop_scope="module")
async def test_a_group_is_told_of_struck_words_that_were_not_found(world):
    message = as_message("We meet on <s>Monday</s> Tuesday")
    world.set_answers(message["text"], "Wir treffen uns am Montag Dienstag")
    _, member = world.group()

    sent = await member.translate(**message)

    assert "Struck out in the message, but not marked here: Monday" in sent.text
