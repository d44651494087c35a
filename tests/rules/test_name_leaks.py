"""A name from one customer's message must never be offered for another's."""

import pytest

from bot.records import Pair
from tests.rules.members import INVOICES, Member

ORDER = "our order {} has shipped."  # after an opening that ends in its “y”
GERMAN = "Ihre Bestellung {} ist unterwegs."


@pytest.mark.parametrize("how", ["edited", "imported"])
@pytest.mark.parametrize(
    ("language", "opening", "wording", "engine", "expected"),
    [
        *(
            ("de", "Hello, y", f"{address}, {GERMAN}", "Hallo, Ihre Ware 5090 ist weg.",
             f"Hallo, {GERMAN}")
            for address in ("Hallo Anna", "Sehr geehrter Herr Meier", "Guten Tag Herr Meier",
                            "Sehr geehrte Frau Dr. Schulz", "Anna", "Guten Morgen Anna")
        ),
        ("de", "Y", "Auftrag {} von Anna Schulz ist weg.", "Auftrag 5090 ging raus.", None),
        ("de", "Y", "Auftrag {} ist weg. Bis bald Anna!", "Auftrag 5090 ging raus.", None),
        ("de", "Y", "Auftrag {} ist weg, Anna.", "Auftrag 5090 ging raus.", None),
        ("ja", "Y", "田中様、ご注文{}を発送しました。", "注文5090は発送済み。",
         "ご注文{}を発送しました。"),
        ("ja", "Y", "お客様のご注文{}を発送しました。", "注文5090は発送済み。",
         "お客様のご注文{}を発送しました。"),
        ("zh", "Y", "王先生，您的订单{}已发货。", "订单5090已寄出。", "您的订单{}已发货。"),
        ("es", "Y", "El pedido {} de María López ya salió.", "Se envió el pedido 5090.", None),
        ("es", "Y", "Sr. López, el pedido {} ya salió.", "Se envió el pedido 5090.",
         "El pedido {} ya salió."),
        ("ru", "Y", "Анна, заказ {} в пути.", "Заказ 5090 отправлен.", None),
    ],
)  # fmt: skip
async def test_another_customers_name_is_never_offered(
    service, chat, how, language, opening, wording, engine, expected
):
    me = Member(service, chat, pair=Pair("en", language))
    source, message = (opening + ORDER.format(number) for number in (4711, 5090))
    if how == "edited":
        await me.pick(source, engine.replace("5090", "4711"), wording.format(4711))
    else:
        await me.import_phrases([(source, wording.format(4711))])
    wanted = [expected.format(5090)] if expected else []
    offered = await me.proposed(message, engine)
    if how == "imported" and language == "de" and wording.startswith("Anna"):
        wanted = []  # An import's wording does not patch an engine's row.
    assert offered == wanted
    assert await me.proposed(message) in ([], wanted)


async def test_a_greeting_does_not_take_its_name_to_other_sentences(me):
    for source, engine in INVOICES:
        await me.pick(f"Good morning, {source}", f"Hallo, {engine}", f"Hallo Anna, {engine}")
    await me.edit_rechnung_to_faktura_twice()
    await me.edit_rechnung_to_faktura_twice()
    offered = await me.proposed("Good morning, which invoice?", "Hallo, welche Rechnung?")
    assert offered == ["Hallo, welche Faktura?"]
