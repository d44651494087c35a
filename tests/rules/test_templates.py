"""What one pick teaches about messages that differ in a number, a link or a name."""

import pytest

from bot.records import OWNER, Request
from tests.helpers import EN_DE, candidates


@pytest.mark.parametrize(
    ("source", "chosen", "message", "engine", "expected"),
    [
        ("Your order 4711 has shipped", "Dein Paket 4711 ist auf dem Weg",
         "Your order 5090 has shipped", "Ihre Bestellung 5090 wurde versandt",
         "Dein Paket 5090 ist auf dem Weg"),
        ("Hi Anna, see https://a.example/1", "Moin Anna, schau auf https://a.example/1",
         "Hi Tom Lee, see https://b.example/2", "Hallo Tom Lee, siehe https://b.example/2",
         "Moin Tom Lee, schau auf https://b.example/2"),
        ("Anna will call you.", "Anna meldet sich bei dir.",
         "Tom will call you.", "Tom ruft Sie an.", "Tom meldet sich bei dir."),
        ("Dear Mr. Smith, it is here.", "Guten Tag Herr Smith, es ist da.",
         "Dear Mr. Ng-Li O'Day, it is here.", None, "Guten Tag Herr Ng-Li O'Day, es ist da."),
        ("Please call Anne-Marie", "Ruf doch Anne-Marie an",
         "Please call Jean-Luc", None, "Ruf doch Jean-Luc an"),
        ("Move 3 boxes to gate 7.", "An Tor 7 gehören 3 Kisten.",
         "Move 7 boxes to gate 12.", None, "An Tor 12 gehören 7 Kisten."),
        ("Refund 1,250.50 EUR", "Erstatte 1.250,50 EUR",
         "Refund 9.99 EUR", None, "Erstatte 9,99 EUR"),
        ("Order AB-12 is late.", "Auftrag AB-12 verspätet sich.",
         "Order XY-907 is late!", None, "Auftrag XY-907 verspätet sich!"),
        ("Thanks a lot. We are closed today.", "Heute haben wir geschlossen. Herzlichen Dank.",
         "We are closed today.\nThanks a lot.", "Wir sind heute geschlossen.\nHerzlichen Dank!",
         "Heute haben wir geschlossen.\nHerzlichen Dank."),
        ("Thanks a lot.", "Tausend Dank.",
         "It has arrived. Thanks a lot.", "Es ist da. Vielen Dank.", "Es ist da. Tausend Dank."),
    ],
)  # fmt: skip
async def test_one_pick_gives_a_template_for_similar_messages(
    me, source, chosen, message, engine, expected
):
    await me.pick(source, "Etwas anderes", chosen)
    assert await me.proposed(message, engine) == [expected]


@pytest.mark.parametrize(
    ("source", "chosen", "message", "engine"),
    [
        ("Order 4711 has shipped", "Auftrag 4711 von Kunde 998 ist weg",
         "Order 5090 has shipped", None),
        ("Order 4711 has shipped", "Auftrag 4711 ist weg: https://t.example/4711",
         "Order 5090 has shipped", None),
        ("Order 4711 has shipped", "Auftrag 47-11 ist weg", "Order 5090 has shipped", None),
        ("Order 4711 has shipped.", "Auftrag 4711 ist weg, Frau Müller.",
         "Order 5090 has shipped.", None),
        ("Hello, order 4711 has shipped.", "Hallo Anna, Auftrag 4711 ist weg.",
         "Hello, order 5090 has shipped.", None),
        ("Ask Anna about her car.", "Frag Anna nach Annas Auto.",
         "Ask Eva about her car.", "Frag Eva nach ihrem Auto."),
        ("Dear Anna, order 4711 has shipped.", "Liebe Anna, Annas Paket 4711 ist weg.",
         "Dear Peter, order 5090 has shipped.", None),
        ("Hi there Anna. The parcel is here.", "Hallo du da. Anna, das Paket ist da.",
         "The parcel is here.", None),
        ("Anna will call you.", "Anna meldet sich.", "Someone will call you.", "Jemand ruft an."),
        ("Ask Anna Smith today.", "Frag heute Annchen Smith.", "Ask Eva Jones today.", None),
        ("Order 1 comes at 7pm", "Auftrag 1 kommt abends zu 4711", "Order 2 comes at 7pm", None),
        ("Room 2 has 2 beds.", "2 Betten hat Zimmer 2.", "Room 5 has 3 beds.", None),
        ("I love US", "Ich liebe die USA", "I love us", "Ich liebe uns"),
        ("Turkey", "Türkei", "turkey", "Truthahn"),
    ],
)  # fmt: skip
async def test_no_template_carries_one_messages_details_into_another(
    me, source, chosen, message, engine
):
    await me.pick(source, "Etwas anderes", chosen)
    assert await me.proposed(message, engine) == []


async def test_the_latest_picked_template_wins(me):
    for number in (1, 2, 3):
        await me.pick(f"Order {number} is late", "x", f"Auftrag {number} ist spät")
    await me.pick("Order 4 is late", "x", "Auftrag 4 verzögert sich")
    assert await me.proposed("Order 5 is late") == ["Auftrag 5 verzögert sich"]


@pytest.mark.parametrize(("place", "old", "new"), [(0, 4711, 5090), (1, 4711, 5090), (1, 12, 13)])
async def test_a_used_row_is_offered_again_and_leads_if_it_was_a_lower_one(me, place, old, new):
    async def send(number, wordings):
        request = Request(f"Your order {number} has shipped.", EN_DE)
        texts = {f"e{n}": text.format(number) for n, text in enumerate(wordings)}
        return await me.service.rank(me.chat, request, candidates(texts))

    wordings = ["Ihre Bestellung {} wurde versandt.", "Ihre Bestellung {} ist versandt."]
    offer = await send(old, wordings)
    used, other = (offer.rows[n].text.replace(str(old), "{}") for n in (place, 1 - place))
    await me.service.picks.add(me.chat, OWNER, offer, used.format(old))
    texts = [row.text for row in (await send(new, [other, other])).rows]
    assert used.format(new) in (texts[:1] if place else texts)
