"""How picks, imports, undo and erasure change what the rules propose, and to whom."""

import pytest

from bot.memory.store import phrases
from bot.records import Pair
from bot.rules import learner
from bot.storage import workers
from tests.helpers import opened
from tests.rules.members import INVOICES, LIKES, NEW_INVOICE, Member


async def test_an_edit_made_twice_is_applied_to_the_engine(me):
    first, second = INVOICES
    await me.pick(*first, first[1].replace("Rechnung", "Faktura"))
    assert await me.proposed(*NEW_INVOICE) == []
    await me.pick(*second, second[1].replace("Rechnung", "Faktura"))
    assert await me.proposed(*NEW_INVOICE) == ["Wo ist meine Faktura jetzt?"]


async def test_a_rewrite_stops_when_the_engines_word_is_taken(me):
    await me.edit_rechnung_to_faktura_twice()
    for source, engine in [("No invoice came.", "Keine Rechnung kam."), NEW_INVOICE]:
        await me.pick(source, engine, engine)
    assert await me.proposed("An invoice, please.", "Eine Rechnung, bitte.") == []


async def test_a_rule_that_keeps_failing_is_dropped(me):
    await me.import_phrases(LIKES)
    await me.import_phrases(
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
        await me.import_phrases(LIKES)
    assert await me.proposed("I like water.") == ["Ich mag Wasser."]
    stored = await me.service.database.read(phrases.select, me.chat.id, "")
    assert sorted((phrase.source, phrase.target) for phrase in stored) == sorted(LIKES)


async def test_languages_without_spaces(service, chat):
    me = Member(service, chat, pair=Pair("zh", "ja"))
    await me.pick("您的订单4711已发货。", "注文4711は出荷済み。", "ご注文4711を発送しました。")
    assert await me.proposed("您的订单5090已发货。") == ["ご注文5090を発送しました。"]

    await me.import_phrases(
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
    await me.edit_rechnung_to_faktura_twice()
    await me.pick("Your order 1 is here", "x", "Dein Paket 1 ist da")
    formal = await service.chats.change(chat, formality="formal")
    for other in (
        Member(service, await service.chats.get("other")),
        Member(service, chat, pair=Pair("en", "de-CH")),
        Member(service, formal),
    ):
        assert await other.proposed(*NEW_INVOICE) == []
        assert await other.proposed("Your order 2 is here") == []


async def test_a_member_does_not_overrule_another(service, chat):
    anna, ben, new = (Member(service, chat, user) for user in (1, 2, 3))
    await anna.pick("Order 1 is here", "x", "Dein Paket 1 ist da")
    await ben.edit_rechnung_to_faktura_twice()
    for number in range(2, 22):
        await ben.pick(f"Order {number} is here", "x", f"Auftrag {number} liegt vor")
    assert await anna.proposed("Order 99 is here") == ["Dein Paket 99 ist da"]
    assert await anna.proposed(*NEW_INVOICE) == []
    assert await new.proposed("Order 99 is here") == ["Auftrag 99 liegt vor"]


async def test_undo_restores_exactly_what_was_learned(me):
    await me.edit_rechnung_to_faktura_twice()
    for source, target in LIKES:
        await me.pick(source, target, target)
    for pick in [
        (*NEW_INVOICE, NEW_INVOICE[1]),
        ("I like water.", "Wasser ist gut.", "Ich liebe Wasser."),
    ]:
        before = await me.stored_rows()
        picked = await me.pick(*pick)
        assert await me.stored_rows() != before
        await me.undo(picked)
        assert await me.stored_rows() == before


async def test_a_deleted_phrase_leaves_no_words_behind(me):
    picked = [await me.pick(source, "Etwas anderes.", target) for source, target in LIKES]
    assert "Kaffee" in str(await me.stored_rows())
    await me.undo(picked[1])
    left = str(await me.stored_rows())
    assert "affee" not in left and "coffee" not in left


async def test_relearning_after_an_erasure_leaves_only_the_others(service, chat):
    anna, ben = Member(service, chat, 1), Member(service, chat, 2)
    await ben.pick("Order 1 is here", "x", "Paket 1 ist da")
    picked = await anna.edit_rechnung_to_faktura_twice()
    await learner.relearn(service.database, chat.id, "en>de", 1)
    for pick in picked:
        await service.database.write(phrases.remove, chat.id, pick)
    await learner.relearn(service.database, chat.id, "en>de", 1)
    left = str(await ben.stored_rows()).lower()
    assert "faktura" not in left and "rechnung" not in left
    assert await ben.proposed("Order 2 is here") == ["Paket 2 ist da"]

    await service.database.write(lambda db: db.execute("DELETE FROM chats").rowcount)
    assert await ben.stored_rows() == []


async def test_imported_edits_teach_rewrites_too(service, me):
    picked = await me.edit_rechnung_to_faktura_twice()
    copy = Member(service, await service.chats.get("copy"))
    for pick in picked:
        await service.database.write(phrases.add, copy.chat.id, pick)
    await learner.relearn(service.database, copy.chat.id, "en>de", 1)
    assert await copy.proposed(*NEW_INVOICE) == ["Wo ist meine Faktura jetzt?"]


async def test_rules_outlast_a_restart(tmp_path):
    async with opened(tmp_path) as service:
        await Member(service, await service.chats.get("a")).edit_rechnung_to_faktura_twice()
    async with opened(tmp_path) as service:
        me = Member(service, await service.chats.get("a"))
        assert await me.proposed(*NEW_INVOICE) == ["Wo ist meine Faktura jetzt?"]


async def test_the_rulebook_pages_and_deletes_for_good(service, chat, me):
    await me.edit_rechnung_to_faktura_twice()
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
    assert await me.proposed(*NEW_INVOICE) == []
    assert await me.proposed("Order 3 is for Tom?") == []
