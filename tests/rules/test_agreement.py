"""The endings of the words beside a count or a name that a template copies."""

import pytest

from bot.records import Pair
from tests.rules.members import Member


@pytest.mark.parametrize(
    ("language", "source", "taken", "message", "engine"),
    [
        ("ru", "Delivery takes 2 days", "Доставка занимает 2 дня",
         "Delivery takes 5 days", "Доставка занимает 5 дней"),
        ("ru", "I am 21 years old", "Мне 21 год", "I am 35 years old", "Мне 35 лет"),
        ("fr", "I live in Paris", "J'habite à Paris", "I live in France", "J'habite en France"),
        ("de", "Dear Anna, thanks for writing.", "Liebe Anna, danke für die Nachricht.",
         "Dear Peter, thanks for writing.", "Lieber Peter, danke für die Nachricht."),
        ("pl", "Anna sent 2 files", "Anna wysłała 2 pliki",
         "Peter sent 5 files", "Peter wysłał 5 plików"),
    ],
)  # fmt: skip
async def test_an_unedited_template_gives_way_to_the_engines_grammar(
    service, chat, language, source, taken, message, engine
):
    me = Member(service, chat, pair=Pair("en", language))
    await me.pick(source, taken, taken)
    assert (await me.send(message, engine)).rows[0].text == engine


@pytest.mark.parametrize(
    ("edited", "engine", "expected"),
    [
        ("Привезём за 2 дня", "Доставим за 5 дней", "Привезём за 5 дней"),
        ("Привезём в течение 2 дней", "Доставим за 3 дня", "Привезём в течение 3 дней"),
        # The engine's “день” shows that 21 takes another ending, but not which one here.
        ("Привезём в течение 2 дней", "Доставим за 21 день", "Доставим за 21 день"),
    ],
)
async def test_an_edit_takes_the_engines_endings_in_the_same_construction(
    service, chat, edited, engine, expected
):
    me = Member(service, chat, pair=Pair("en", "ru"))
    await me.pick("Delivery takes 2 days", "Доставим за 2 дня", edited)
    offer = await me.send(f"Delivery takes {engine.split()[-2]} days", engine)
    assert offer.rows[0].text == expected
