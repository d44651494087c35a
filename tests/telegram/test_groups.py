import time

import pytest

from tests.fakes.people import Person
from tests.fakes.telegram import BOT
from tests.fakes.telegram_limits import RateLimit, Refusal
from tests.fakes.world import CASUAL, FORMAL, INVOICE, OPERATOR, PLAIN

pytestmark = pytest.mark.asyncio(loop_scope="module")

PLACEHOLDER = {"id": 1087968824, "is_bot": True, "first_name": "Group"}


def anonymously(person):
    return {"from": PLACEHOLDER, "sender_chat": person.chat}


def add_bot(person):
    change = {"chat": person.chat, "from": person.user, "date": int(time.time())}
    change["old_chat_member"] = {"status": "left", "user": BOT}
    change["new_chat_member"] = {"status": "member", "user": BOT}
    person.telegram.push(my_chat_member=change)


async def test_a_group_gets_the_first_row_quietly_and_a_button_for_the_rest(world):
    _, member = world.group()
    sent = await member.ask(INVOICE)

    assert (sent.text, list(sent.buttons)) == (FORMAL, ["More"])
    assert sent.fields["disable_notification"] == "true"
    await member.tap(sent, "More")
    assert CASUAL in sent.text
    await member.tap(sent, "Less")
    assert sent.text == FORMAL


async def test_a_pick_is_signed_and_only_its_maker_can_undo_it(world):
    admin, member = world.group()
    sent = await admin.ask(INVOICE)
    await member.tap(sent, "More")
    assert "sender" in await member.tap(sent, "⇄")
    await member.tap(sent, sent.use_label(CASUAL))

    assert sent.text == f"{CASUAL}\n✓ Chosen by Member"
    assert "someone else's" in await admin.tap(sent, "Undo")
    await member.tap(sent, "Undo")
    assert sent.text == FORMAL


async def test_one_members_picks_do_not_overrule_anothers(world):
    admin, member = world.group()
    for person, text in ((admin, PLAIN), (member, CASUAL), (member, CASUAL)):
        sent = await person.ask(INVOICE)
        await person.tap(sent, "More")
        await person.tap(sent, sent.use_label(text))

    assert (await admin.ask(INVOICE)).text == PLAIN
    assert (await member.ask(INVOICE)).text == CASUAL


async def test_messages_without_words_or_from_bots_get_no_reply_and_no_engine_call(world):
    _, member = world.group()
    asked = world.engine_request_count()
    for text in ("👍🏽", "+1", "https://example.org/a", "/other_bots_command", "/help@other_bot"):
        member.write(text)
    sticker = {"type": "regular", "width": 1, "height": 1, "is_animated": False, "is_video": False}
    member.write(sticker=member.attach(b"", **sticker))
    member.write(INVOICE, **{"from": BOT | {"id": 77}})
    member.write(INVOICE, via_bot=BOT)
    await member.settle()

    assert member.received == []
    assert world.engine_request_count() == asked


async def test_a_translation_that_equals_the_message_is_not_sent(world):
    _, member = world.group()
    world.set_answers("Hotel Berlin", "Hotel Berlin")
    member.write("Hotel Berlin")
    await member.settle()

    assert member.received == []


async def test_a_reply_stays_in_its_topic_and_a_reply_chain_is_no_topic(world):
    _, member = world.group()

    in_topic = await member.ask(INVOICE, message_thread_id=42, is_topic_message=True)
    in_chain = await member.ask(INVOICE, message_thread_id=7)

    assert in_topic.fields["message_thread_id"] == 42
    assert "message_thread_id" not in in_chain.fields


async def test_only_admins_change_settings_and_anonymous_ones_count(world):
    admin, member = world.group()
    panel = await member.ask("/settings")

    assert "admins" in (await member.ask("/lang fr")).text
    assert "admins" in (await member.ask("/glossary a = b")).text
    assert "admins" in await member.tap(panel, "Formal")
    await admin.tap(panel, "Formal")
    assert "✓ Formal" in panel.buttons
    assert (await member.ask(INVOICE, **anonymously(member))).text == FORMAL
    assert (await member.ask("/lang fr", **anonymously(member))).text == "English ⇄ French"
    channel = {"from": PLACEHOLDER, "sender_chat": {"id": -1005, "type": "channel"}}
    assert "admins" in (await member.ask("/lang es", **channel)).text


async def test_on_demand_translates_only_what_tr_asks_for(world):
    admin, member = world.group()
    world.set_answers("Good morning, friends", "Bonjour, les amis")
    await admin.tap(await admin.ask("/settings"), "Only on /tr")
    message = member.write(INVOICE)
    await member.settle()
    assert len(member.received) == 1

    sent = await admin.ask("/tr@starling_bot", reply_to_message=message)
    assert (sent.text, sent.quoted) == (FORMAL, message["message_id"])
    assert (await member.ask("/tr fr Good morning, friends")).text == "Bonjour, les amis"
    assert world.engines["google"].requests[-1].target == "fr"
    assert "Reply to a message" in (await member.ask("/tr")).text


async def test_a_group_with_three_languages_gets_one_reply_with_both_others(launch):
    world = await launch()
    admin, member = world.group()
    french = "Pourriez-vous m'envoyer la facture aujourd'hui ?"
    for name in ("deepl", "google", "azure", "libretranslate", "llm"):
        world.engines[name].translate = lambda text, source, target: (
            french if target.lower().startswith("fr") else FORMAL
        )
    await admin.ask("/lang en de fr")

    sent = await member.ask(INVOICE)
    assert sent.text == f"German\n{FORMAL}\n\nFrench\n{french}"
    await member.tap(sent, "French ▾")
    assert FORMAL in sent.text
    assert "English → French" in sent.text


async def test_a_member_who_opts_out_reaches_no_engine(world):
    admin, member = world.group()
    await member.ask("/optout")
    asked = world.engine_request_count()

    message = member.write("This is nobody's business")
    assert "opted out" in (await admin.ask("/tr", reply_to_message=message)).text
    assert world.engine_request_count() == asked

    await member.ask("/optin")
    assert (await member.ask(INVOICE)).text == FORMAL


async def test_on_joining_the_bot_says_who_gets_the_text_and_how_to_fix_privacy_mode(launch):
    world = await launch(STARLING_ACCESS="")
    world.telegram.reads_groups = False
    operator = Person(world.telegram, OPERATOR, group=-100)
    add_bot(operator)

    [greeting] = await world.telegram.until(lambda: operator.received)
    assert all(fact in greeting.text for fact in ("deepl, google, azure", "7 days", "/setprivacy"))


async def test_corpus_settings_and_access_follow_a_group_to_its_new_id(launch):
    world = await launch(STARLING_ACCESS="")
    old, new = (Person(world.telegram, 50, group) for group in (-50, -1000000000050))
    world.telegram.admins.add((-50, 50))
    await world.operator.ask("/allow -50")
    await old.ask("/engines off deepl")
    sent = await old.ask(INVOICE)
    await old.tap(sent, "More")
    await old.tap(sent, sent.use_label(CASUAL))

    add_bot(new)
    new.write(migrate_from_chat_id=old.chat["id"])
    await new.settle()
    old.write("A straggler")
    old.write(migrate_to_chat_id=new.chat["id"])

    assert (await new.ask(INVOICE)).text == CASUAL
    assert "deepl: off" in (await new.ask("/engines")).text
    await world.bot.stop()
    assert (len(new.received), len(old.received)) == (2, 2)


async def test_a_flood_wait_delays_only_its_own_chat_and_keeps_the_order(launch):
    world = await launch(flood_limits=True, STARLING_SEND_RATE="")
    world.telegram.flood_control.group_limit = RateLimit(seconds=4, messages=20)
    (_, member), other = world.group(), world.person()
    written = [member.write(INVOICE)["message_id"] for _ in range(30)]

    await world.telegram.until(lambda: world.telegram.flood_control.refusals)
    await other.ask(INVOICE)
    assert len(member.received) < 30
    await world.telegram.until(lambda: len(member.received) == 30)

    assert [sent.quoted for sent in member.received] == written


async def test_a_user_who_blocks_the_bot_causes_no_retry_and_affects_nobody_else(world):
    blocker, other = world.person(), world.person()
    refused = []

    def refuse(method, fields):
        if fields.get("chat_id") == blocker.chat["id"]:
            refused.append(method)
            raise Refusal("Forbidden: bot was blocked by the user", 403)

    world.telegram.refuse = refuse
    blocker.write(INVOICE)
    await world.telegram.until(lambda: refused)
    await other.translate(INVOICE)
    world.telegram.refuse = lambda *_: None

    assert refused == ["sendMessage"]
    assert (await blocker.translate(INVOICE)).first_row == FORMAL


async def test_a_reaction_brings_back_no_message_that_was_left_out_or_erased(world):
    _, member = world.group()
    await member.ask("/optout")
    left_out = member.write("This was written while opted out")
    await member.ask("/optin")
    erased = member.write("This one will be erased")
    await member.settle()
    await member.tap(await member.ask("/forget"), "Erase mine")
    asked = world.engine_request_count()

    for message in (left_out, erased):
        member.edit(message, message["text"])
    await member.settle()

    assert world.engine_request_count() == asked


async def test_a_message_without_words_is_translated_once_edited_into_some(world):
    _, member = world.group()
    member.edit(member.write("👍"), INVOICE)
    await member.settle()

    assert [sent.text for sent in member.received] == [FORMAL]


async def test_a_message_translated_with_tr_follows_its_authors_edit_opt_out_and_erasure(world):
    admin, member = world.group()
    await admin.tap(await admin.ask("/settings"), "Only on /tr")
    message = member.write("My secret is a giraffe")
    sent = await admin.ask("/tr into German", reply_to_message=message)

    member.edit(message, INVOICE)
    await world.telegram.until(lambda: sent.text == FORMAL)
    await admin.tap(sent, "More")
    await member.ask("/optout")
    assert "opted out" in await admin.tap(sent, "Why?")
    await member.tap(await member.ask("/forget"), "Erase mine")
    assert "expired" in await admin.tap(sent, "Use 1")


async def test_an_anonymous_admin_edits_without_being_named(world):
    admin, _ = world.group()
    world.telegram.anonymous.add(admin.user["id"])
    sent = await admin.ask(INVOICE, **anonymously(admin))
    await admin.tap(sent, "More")
    await admin.tap(sent, "Edit")
    prompt = world.telegram.as_json(admin.received[-1])

    await admin.ask("Rechnung her!", reply_to_message=prompt, **anonymously(admin))

    assert sent.text == "Rechnung her!\n✓ Chosen by Family"
    assert not any("Admin" in each.text for each in world.telegram.sent[admin.chat["id"]])


async def test_a_spoiler_stays_hidden(world):
    _, member = world.group()
    sent = await member.ask(INVOICE, entities=[{"type": "spoiler", "offset": 29, "length": 7}])
    assert sent.styled("tg-spoiler") == [FORMAL]

    await member.tap(sent, "More")
    assert sent.styled("tg-spoiler") == [FORMAL, PLAIN, CASUAL]
