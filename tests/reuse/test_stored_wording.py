"""A chat's wording comes back sentence by sentence, and leads only where it fits."""

import pytest
import pytest_asyncio

from bot.records import OWNER, Kind, Pair, Phrase
from tests.helpers import EN_DE, load, opened, rank

pytestmark = pytest.mark.asyncio(loop_scope="module")
EN_ES = Pair("en", "es")
EDIT_OR_IMPORT = pytest.mark.parametrize("how", ["edit", "import"])


class Writer:
    """Someone who answers customers, with three engines that always agree."""

    def __init__(self, service, chat):
        self.service, self.chat, self.pair = service, chat, EN_DE

    async def send(self, message, engine):
        return await rank(self.service, self.chat, message, dict.fromkeys("abc", engine), self.pair)

    async def first(self, message, engine):
        return (await self.send(message, engine)).rows[0].text

    async def teach(self, how, source, wording, engine="Etwas anderes."):
        if how == "import":
            return await load(self.service, self.chat, [Phrase(self.pair, source, wording)])
        offer = await self.send(source, engine)
        return await self.service.picks.add(self.chat, OWNER, offer, wording)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def service(tmp_path_factory):
    async with opened(tmp_path_factory.mktemp("reuse"), STARLING_MEANING_MODEL="") as service:
        assert await service.meaning_model.is_available()
        yield service


@pytest_asyncio.fixture(loop_scope="module")
async def me(service, request):
    return Writer(service, await service.chats.get(request.node.name))


@EDIT_OR_IMPORT
async def test_sentences_are_aligned_by_meaning_in_any_order(me, how):
    await me.teach(
        how,
        "Your order has been cancelled. We are sorry for the trouble.",
        "Bitte entschuldigen Sie die Umstände. Ihre Bestellung wurde storniert.",
    )
    first = await me.first(
        "Your parcel arrives tomorrow. We are sorry for the trouble.",
        "Ihr Paket kommt morgen an. Wir entschuldigen uns für die Unannehmlichkeiten.",
    )
    assert first == "Ihr Paket kommt morgen an. Bitte entschuldigen Sie die Umstände."


@EDIT_OR_IMPORT
async def test_a_letters_sentences_return_with_other_names_and_numbers(me, how):
    await me.teach(
        how,
        "Dear Mr. Smith,\nWe received your order 4711 on 3 March. "
        "The goods will leave our warehouse this week. Please contact us if you have questions.",
        "Sehr geehrter Herr Smith,\nIhr Auftrag 4711 ist am 3. März bei uns eingegangen. "
        "Die Ware verlässt noch diese Woche unser Lager. Bei Fragen sind wir gern für Sie da.",
    )
    first = await me.first(
        "Dear Mr. Okafor,\nThank you for your call. We received your order 5090 on 9 March. "
        "The goods will leave our warehouse this week.",
        "Lieber Herr Okafor,\nVielen Dank für Ihren Anruf. Wir haben Ihre Bestellung 5090 am "
        "9. März erhalten. Die Waren werden unser Lager diese Woche verlassen.",
    )
    assert first == (
        "Sehr geehrter Herr Okafor,\nVielen Dank für Ihren Anruf. Ihr Auftrag 5090 ist am 9. März "
        "bei uns eingegangen. Die Ware verlässt noch diese Woche unser Lager."
    )


@EDIT_OR_IMPORT
@pytest.mark.parametrize(
    "wording",
    [
        "Vielen Dank für Ihre Geduld, Herr Neumann.",
        "Vielen Dank für Ihre Geduld bei Auftrag 5512.",
        "Vielen Dank für Ihre Geduld, wir erstatten Ihnen selbstverständlich den vollen Betrag.",
    ],
)
async def test_wording_that_adds_a_detail_is_marked_and_does_not_lead(me, how, wording):
    message, engine = "Thank you for your patience.", "Danke für Ihre Geduld."
    await me.teach(how, message, wording, engine)
    first, stored = (await me.send(message, engine)).rows
    assert (first.text, stored.text) == (engine, wording)
    assert stored.problems
    longer = await me.send(f"It is here. {message}", f"Es ist da. {engine}")
    assert len(longer.rows) == 1


@pytest.mark.parametrize(
    ("old", "new", "taught", "message", "engine"),
    [
        ("kein Problem", "selbstverständlich möglich",
         [("A refund is no problem.", "Eine Erstattung ist kein Problem."),
          ("An exchange is no problem.", "Ein Umtausch ist kein Problem.")],
         "Data loss is not a problem with this model.",
         "Datenverlust ist kein Problem bei diesem Modell."),
        ("nicht verfügbar", "ausverkauft",
         [("The lamp is not available.", "Die Lampe ist nicht verfügbar."),
          ("This size is not available.", "Diese Größe ist nicht verfügbar.")],
         "My manager is not available today.", "Mein Vorgesetzter ist heute nicht verfügbar."),
        ("Ihre Bestellung", "Ihren Auftrag",
         [("We got your order.", "Wir haben Ihre Bestellung erhalten."),
          ("Please confirm your order.", "Bitte bestätigen Sie Ihre Bestellung.")],
         "Your order is delayed.", "Ihre Bestellung verzögert sich."),
    ],
)  # fmt: skip
async def test_a_rewrite_of_several_words_does_not_lead(me, old, new, taught, message, engine):
    for source, text in taught:
        await me.teach("edit", source, text.replace(old, new), text)
    first, *others = (await me.send(message, engine)).rows
    assert first.text == engine
    assert all(row.problems for row in others)
    assert "nicht" not in str([*map(str, first.reasons)])


@EDIT_OR_IMPORT
async def test_a_row_keeps_one_tone(me, how):
    await me.teach(how, "Thanks for your message.", "Danke dir für deine Nachricht.")
    await me.teach(
        how, "We will call you tomorrow.", "Wir melden uns morgen telefonisch bei Ihnen."
    )
    first = await me.first(
        "Thanks for your message. We will call you tomorrow. Please keep your receipt.",
        "Danke für Ihre Nachricht. Wir rufen Sie morgen an. Bitte behalten Sie Ihren Beleg.",
    )
    assert first == (
        "Danke für Ihre Nachricht. Wir melden uns morgen telefonisch bei Ihnen. "
        "Bitte behalten Sie Ihren Beleg."
    )


@EDIT_OR_IMPORT
@pytest.mark.parametrize(
    ("pair", "source", "wording", "message", "engine"),
    [
        (EN_ES, "Dear Ana, you are now registered.", "Estimada Ana: ya está usted inscrita.",
         "Dear Pedro, you are now registered.", "Estimado Pedro, ya está registrado."),
        (EN_ES, "Dear Ana, you are now registered.", "Estimada Ana: ya está usted inscrita.",
         "Dear Pedro, you are now registered.", "Querido Pedro, ya se ha registrado."),
        (EN_DE, "We are open until 6 pm.", "Wir haben bis 6 Uhr abends geöffnet.",
         "We are open until 1 pm.", "Wir sind bis 13 Uhr geöffnet."),
        (EN_DE, "Enjoy.", "Lassen Sie sich Ihren Kaffee schmecken!",
         "Enjoy. Bye.", "Viel Spaß. Tschüss."),
        (EN_DE, "Your invoice is ready. I will send it today.",
         "Ihre Rechnung ist fertig. Ich schicke sie heute noch.",
         "Your parcel is ready. I will send it today.",
         "Ihr Paket ist fertig. Ich werde es heute senden."),
    ],
)  # fmt: skip
async def test_wording_for_another_context_does_not_lead(
    me, how, pair, source, wording, message, engine
):
    me.pair = pair
    await me.teach(how, source, wording)
    first, *others = (await me.send(message, engine)).rows
    assert first.text == engine
    assert all(row.problems for row in others)


async def test_a_corrected_ending_comes_back_although_the_engines_repeat_theirs(me):
    me.pair = EN_ES
    await me.teach("edit", "I am delighted to help.", "Estoy encantada de ayudar.",
                   "Estoy encantado de ayudar.")  # fmt: skip
    first = await me.first("Hello! I am delighted to help.", "¡Hola! Estoy encantado de ayudar.")
    assert first == "¡Hola! Estoy encantada de ayudar."


@EDIT_OR_IMPORT
async def test_another_order_number_casts_no_doubt_on_endings(me, how):
    wording = "Könnten Sie mir die Rechnung für Auftrag {} senden?"
    await me.teach(how, "Can you send me the invoice for order 4711?", wording.format(4711))
    first = await me.first(
        "Can you send me the invoice for order 5090?",
        "Können Sie mir die Rechnung für Bestellung 5090 senden?",
    )
    assert first == wording.format(5090)


async def test_an_edit_outlasts_a_change_of_formality_if_its_tone_fits(me):
    await me.teach("edit", "We will call you tomorrow.", "Wir melden uns morgen bei Ihnen.")
    await me.teach("edit", "Thanks for your message.", "Danke dir für deine Nachricht.")
    me.chat = await me.service.chats.change(me.chat, formality="formal")
    thanks, call = "Danke für Ihre Nachricht.", "Wir rufen Sie morgen an."
    assert await me.first("Thanks for your message.", thanks) == thanks
    assert await me.first("We will call you tomorrow.", call) == "Wir melden uns morgen bei Ihnen."
    first = await me.first(
        "Thanks for your message. We will call you tomorrow.", f"{thanks} {call}"
    )
    assert first == f"{thanks} Wir melden uns morgen bei Ihnen."


async def test_an_undone_pick_leaves_no_sentence_behind(me):
    pick = await me.teach(
        "edit", "The shop is closed. We open on Monday.", "Der Laden hat zu. Am Montag öffnen wir."
    )
    message, engine = "Thank you. We open on Monday.", "Danke. Wir öffnen am Montag."
    assert await me.first(message, engine) == "Danke. Am Montag öffnen wir."
    await me.service.picks.remove(me.chat, pick.id, OWNER)
    assert [row.kinds for row in (await me.send(message, engine)).rows] == [{Kind.ENGINE}]
