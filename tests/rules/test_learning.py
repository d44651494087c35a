import pytest

from bot.memory.store import phrases
from bot.records import OWNER, Kind, Pair, Phrase, Request
from bot.rules import learner
from bot.storage import workers
from tests.helpers import candidates, opened, rank

EN_DE = Pair("en", "de")
TABLES = ("rules", "rewrites", "edits", "deleted_rules", "word_links")
INVOICES = [
    ("Please send the invoice.", "Bitte senden Sie die Rechnung."),
    ("The invoice is wrong.", "Die Rechnung ist falsch."),
]
THIRD = ("Where is my invoice now?", "Wo ist meine Rechnung jetzt?")
LIKES = [
    ("I like tea.", "Ich mag Tee."),
    ("I like coffee.", "Ich mag Kaffee."),
    ("We need water.", "Wir brauchen Wasser."),
    ("We need milk.", "Wir brauchen Milch."),
    ("Give me tea.", "Gib mir Tee."),
    ("Give me milk.", "Gib mir Milch."),
]


class Person:
    def __init__(self, service, chat, user=OWNER, pair=EN_DE):
        self.service, self.chat, self.user, self.pair = service, chat, user, pair

    async def send(self, source, engine=None):
        answers = {"engine": engine} if engine else {}
        return await rank(self.service, self.chat, source, answers, self.pair, user=self.user)

    async def proposed(self, source, engine=None):
        rows = (await self.send(source, engine)).rows
        return [row.text for row in rows if Kind.RULES in row.kinds]

    async def pick(self, source, engine, chosen):
        offer = await self.send(source, engine)
        return await self.service.picks.add(self.chat, self.user, offer, chosen)

    async def prefer_faktura(self):
        return [await self.pick(s, t, t.replace("Rechnung", "Faktura")) for s, t in INVOICES]

    async def bring(self, pairs):
        for pair in pairs:
            await self.service.database.write(phrases.add, self.chat.id, Phrase(self.pair, *pair))
        await learner.relearn(
            self.service.database, self.chat.id, phrases.direction_key(self.pair), 1
        )

    async def undo(self, pick):
        await self.service.picks.remove(self.chat, pick.id, self.user)

    async def learned(self):
        return await self.service.database.read(
            lambda db: [row for t in TABLES for row in db.execute(f"SELECT * FROM {t}")]
        )


@pytest.fixture
def me(service, chat):
    return Person(service, chat)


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
        ("Move 3 boxes to gate 7.", "An Tor 7 gehören 3 Kisten.",
         "Move 7 boxes to gate 12.", None, "An Tor 12 gehören 7 Kisten."),
        ("Refund 1,250.50 EUR", "Erstatte 1.250,50 EUR",
         "Refund 9.99 EUR", None, "Erstatte 9,99 EUR"),
        ("Order AB-12 is late.", "Auftrag AB-12 verspätet sich.",
         "Order XY-907 is late!", None, "Auftrag XY-907 verspätet sich!"),
        ("Thanks a lot. We are closed.", "Tausend Dank. Wir haben zu.",
         "We are closed.\nThanks a lot.", None, "Wir haben zu.\nTausend Dank."),
        ("Thanks a lot.", "Tausend Dank.",
         "It has arrived. Thanks a lot.", "Es ist da. Vielen Dank.", "Es ist da. Tausend Dank."),
    ],
)  # fmt: skip
async def test_one_pick_carries_over(me, source, chosen, message, engine, expected):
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
async def test_what_belongs_to_one_message_stays_there(me, source, chosen, message, engine):
    await me.pick(source, "Etwas anderes", chosen)
    assert await me.proposed(message, engine) == []


async def test_the_latest_form_of_a_letter_holds(me):
    for number in (1, 2, 3):
        await me.pick(f"Order {number} is late", "x", f"Auftrag {number} ist spät")
    await me.pick("Order 4 is late", "x", "Auftrag 4 verzögert sich")
    assert await me.proposed("Order 5 is late") == ["Auftrag 5 verzögert sich"]


async def test_an_edit_made_twice_is_applied_to_the_engine(me):
    first, second = INVOICES
    await me.pick(*first, first[1].replace("Rechnung", "Faktura"))
    assert await me.proposed(*THIRD) == []
    await me.pick(*second, second[1].replace("Rechnung", "Faktura"))
    assert await me.proposed(*THIRD) == ["Wo ist meine Faktura jetzt?"]


async def test_a_rewrite_stops_when_the_engines_word_is_taken(me):
    await me.prefer_faktura()
    for source, engine in [("No invoice came.", "Keine Rechnung kam."), THIRD]:
        await me.pick(source, engine, engine)
    assert await me.proposed("An invoice, please.", "Eine Rechnung, bitte.") == []


async def test_a_rule_that_keeps_failing_is_dropped(me):
    await me.bring(LIKES)
    await me.bring(
        [("We need bread.", "Wir brauchen Brot."), ("We need jam.", "Wir brauchen Mus.")]
    )
    assert await me.proposed("I like bread.") == ["Ich mag Brot."]
    for word, german in (("water", "Wasser"), ("milk", "Milch")):
        engine = f"{german} schmeckt mir."
        assert await me.proposed(f"I like {word}.", engine)
        await me.pick(f"I like {word}.", engine, engine)
    assert "Ich mag Brot." not in await me.proposed("I like bread.")


@pytest.mark.parametrize("how", ["picked", "imported", "imported in a process"])
async def test_sentence_and_word_rules_make_a_new_sentence(me, how, monkeypatch):
    if how == "picked":
        for source, target in LIKES:
            await me.pick(source, target, target)
    else:
        if "process" in how:
            monkeypatch.setattr(workers, "PHRASES_WORTH_A_PROCESS", 0)
        await me.bring(LIKES)
    assert await me.proposed("I like water.") == ["Ich mag Wasser."]
    stored = await me.service.database.read(phrases.select, me.chat.id, "")
    assert sorted((phrase.source, phrase.target) for phrase in stored) == sorted(LIKES)


async def test_languages_without_spaces(service, chat):
    me = Person(service, chat, pair=Pair("zh", "ja"))
    await me.pick("您的订单4711已发货。", "注文4711は出荷済み。", "ご注文4711を発送しました。")
    assert await me.proposed("您的订单5090已发货。") == ["ご注文5090を発送しました。"]

    await me.bring(
        [
            ("我喜欢咖啡。", "私はコーヒーが好きです。"),
            ("我喜欢音乐。", "私は音楽が好きです。"),
            ("他需要牛奶。", "彼はミルクが必要だ。"),
            ("他需要时间。", "彼は時間が必要だ。"),
        ]
    )
    assert await me.proposed("我喜欢牛奶。") == ["私はミルクが好きです。"]

    me.pair = Pair("en", "zh")
    await me.pick("Send the invoice.", "请发送发票。", "请发送账单。")
    await me.pick("The invoice is wrong.", "发票有错误。", "账单有错误。")
    assert await me.proposed("I need an invoice.", "我需要发票。") == ["我需要账单。"]


async def test_rules_keep_to_their_chat_variety_and_formality(service, chat, me):
    await me.prefer_faktura()
    await me.pick("Your order 1 is here", "x", "Dein Paket 1 ist da")
    formal = await service.chats.change(chat, formality="formal")
    for other in (
        Person(service, await service.chats.get("other")),
        Person(service, chat, pair=Pair("en", "de-CH")),
        Person(service, formal),
    ):
        assert await other.proposed(*THIRD) == []
        assert await other.proposed("Your order 2 is here") == []


async def test_a_member_does_not_overrule_another(service, chat):
    anna, ben, new = (Person(service, chat, user) for user in (1, 2, 3))
    await anna.pick("Order 1 is here", "x", "Dein Paket 1 ist da")
    await ben.prefer_faktura()
    for number in range(2, 22):
        await ben.pick(f"Order {number} is here", "x", f"Auftrag {number} liegt vor")
    assert await anna.proposed("Order 99 is here") == ["Dein Paket 99 ist da"]
    assert await anna.proposed(*THIRD) == []
    assert await new.proposed("Order 99 is here") == ["Auftrag 99 liegt vor"]


async def test_undo_restores_exactly_what_was_learned(me):
    await me.prefer_faktura()
    for source, target in LIKES:
        await me.pick(source, target, target)
    for pick in [(*THIRD, THIRD[1]), ("I like water.", "Wasser ist gut.", "Ich liebe Wasser.")]:
        before = await me.learned()
        made = await me.pick(*pick)
        assert await me.learned() != before
        await me.undo(made)
        assert await me.learned() == before


async def test_a_deleted_phrase_leaves_no_words_behind(me):
    made = [await me.pick(source, "Etwas anderes.", target) for source, target in LIKES]
    assert "Kaffee" in str(await me.learned())
    await me.undo(made[1])
    assert "affee" not in str(await me.learned()) and "coffee" not in str(await me.learned())


async def test_relearning_after_an_erasure_leaves_only_the_others(service, chat):
    anna, ben = Person(service, chat, 1), Person(service, chat, 2)
    await ben.pick("Order 1 is here", "x", "Paket 1 ist da")
    made = await anna.prefer_faktura()
    await learner.relearn(service.database, chat.id, "en>de", 1)
    for pick in made:
        await service.database.write(phrases.remove, chat.id, pick)
    await learner.relearn(service.database, chat.id, "en>de", 1)
    left = str(await ben.learned()).lower()
    assert "faktura" not in left and "rechnung" not in left
    assert await ben.proposed("Order 2 is here") == ["Paket 2 ist da"]

    await service.database.write(lambda db: db.execute("DELETE FROM chats").rowcount)
    assert await ben.learned() == []


async def test_imported_edits_teach_rewrites_too(service, me):
    made = await me.prefer_faktura()
    copy = Person(service, await service.chats.get("copy"))
    for pick in made:
        await service.database.write(phrases.add, copy.chat.id, pick)
    await learner.relearn(service.database, copy.chat.id, "en>de", 1)
    assert await copy.proposed(*THIRD) == ["Wo ist meine Faktura jetzt?"]


async def test_rules_outlast_a_restart(tmp_path):
    async with opened(tmp_path) as service:
        await Person(service, await service.chats.get("a")).prefer_faktura()
    async with opened(tmp_path) as service:
        me = Person(service, await service.chats.get("a"))
        assert await me.proposed(*THIRD) == ["Wo ist meine Faktura jetzt?"]


async def test_the_rulebook_pages_and_deletes_for_good(service, chat, me):
    await me.prefer_faktura()
    await me.pick("Order 1 is for Anna?", "x", "Ist Paket 1 für Anna?")
    (rewrite, template), total = await service.rules.page(chat, 0, 2)
    assert (rewrite.source, rewrite.target, rewrite.is_rewrite) == ("Rechnung", "Faktura", True)
    assert (template.source, template.target) == ("order {1} is for {2}?", "Ist Paket {1} für {2}?")
    assert len((await service.rules.page(chat, 2, 50))[0]) == total - 2

    other = await service.chats.get("other")
    for rule in (rewrite, template):
        assert not await service.rules.delete(other, rule.id)
        assert await service.rules.delete(chat, rule.id)
        assert not await service.rules.delete(chat, rule.id)
    await me.pick("An invoice came.", "Eine Rechnung kam.", "Eine Faktura kam.")
    await me.pick("Order 2 is for Eva?", "x", "Ist Paket 2 für Eva?")
    await learner.relearn(service.database, chat.id, "en>de", 1)
    assert await me.proposed(*THIRD) == []
    assert await me.proposed("Order 3 is for Tom?") == []


ORDER = "our order {} has shipped."
GERMAN = "Ihre Bestellung {} ist unterwegs."


@pytest.mark.parametrize("how", ["edited", "imported"])
@pytest.mark.parametrize(
    ("language", "opening", "taught", "engine", "expected"),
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
    service, chat, how, language, opening, taught, engine, expected
):
    me = Person(service, chat, pair=Pair("en", language))
    source, message = (opening + ORDER.format(number) for number in (4711, 5090))
    if how == "edited":
        await me.pick(source, engine.replace("5090", "4711"), taught.format(4711))
    else:
        await me.bring([(source, taught.format(4711))])
    wanted = [expected.format(5090)] if expected else []
    offered = await me.proposed(message, engine)
    if how == "imported" and language == "de" and taught.startswith("Anna"):
        wanted = []  # An import's wording does not patch an engine's row.
    assert offered == wanted
    assert await me.proposed(message) in ([], wanted)


async def test_a_greeting_does_not_take_its_name_to_other_sentences(me):
    for source, engine in INVOICES:
        await me.pick(f"Good morning, {source}", f"Hallo, {engine}", f"Hallo Anna, {engine}")
    await me.prefer_faktura()
    await me.prefer_faktura()
    offered = await me.proposed("Good morning, which invoice?", "Hallo, welche Rechnung?")
    assert offered == ["Hallo, welche Faktura?"]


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
async def test_an_engines_own_words_do_not_overrule_its_grammar(
    service, chat, language, source, taken, message, engine
):
    me = Person(service, chat, pair=Pair("en", language))
    await me.pick(source, taken, taken)
    assert (await me.send(message, engine)).rows[0].text == engine


@pytest.mark.parametrize(
    ("edited", "engine", "expected"),
    [
        ("Привезём за 2 дня", "Доставим за 5 дней", "Привезём за 5 дней"),
        ("Привезём в течение 2 дней", "Доставим за 3 дня", "Привезём в течение 3 дней"),
    ],
)
async def test_an_edit_takes_the_engines_endings_in_the_same_construction(
    service, chat, edited, engine, expected
):
    me = Person(service, chat, pair=Pair("en", "ru"))
    await me.pick("Delivery takes 2 days", "Доставим за 2 дня", edited)
    offer = await me.send(f"Delivery takes {engine.split()[-2]} days", engine)
    assert offer.rows[0].text == expected


@pytest.mark.parametrize(("place", "old", "new"), [(0, 4711, 5090), (1, 4711, 5090), (1, 12, 13)])
async def test_a_used_row_is_offered_again_and_leads_if_it_was_a_lower_one(me, place, old, new):
    async def send(number, wordings):
        request = Request("Y" + ORDER.format(number), EN_DE)
        texts = {f"e{n}": text.format(number) for n, text in enumerate(wordings)}
        return await me.service.rank(me.chat, request, candidates(texts))

    wordings = ["Ihre Bestellung {} wurde versandt.", "Ihre Bestellung {} ist versandt."]
    offer = await send(old, wordings)
    used, other = (offer.rows[n].text.replace(str(old), "{}") for n in (place, 1 - place))
    await me.service.picks.add(me.chat, OWNER, offer, used.format(old))
    texts = [row.text for row in (await send(new, [other, other])).rows]
    assert used.format(new) in (texts[:1] if place else texts)
