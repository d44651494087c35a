"""Wrong responses, refusals, and the less known rules of the Bot API."""

import asyncio
import time
from collections import Counter
from urllib.parse import urlsplit

import pytest
from aiohttp import web

from bot.telegram.delivery.pacing import MAX_WRITES_PER_CHAT
from bot.telegram.inbox.capacity import CAPACITY, Capacity
from bot.telegram.inbox.ordering import ordering_of
from tests.fakes.telegram_limits import Refusal
from tests.fakes.world import FORMAL, INVOICE

pytestmark = pytest.mark.asyncio(loop_scope="module")

TABLE = b"en,de\nGood night,Gute Nacht\nGood morning,Guten Morgen\nThank you,Danke\n"


async def endless_body():
    while True:
        yield b" " * 1_000_000


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, b"null"),
        (200, b"{}"),
        (200, b"<html>Please sign in</html>"),
        (200, b'{"ok": true, "result": {"messa'),
        (200, b'{"ok": true, "result": null}'),
        (200, b'{"ok": true, "result": [{"update_id": "x"}]}'),
        (200, b"[" * 100_000),
        (200, endless_body),
        (204, b""),
        (400, b"<html>Bad request</html>"),
        (401, b"<html>Sign in</html>"),
        (403, b"[]"),
        (404, b"<html>Not found</html>"),
        (404, b'{"ok": false, "error_code": 404, "description": "Not Found"}'),
        (429, b'{"ok": false, "description": "Wait", "parameters": {"retry_after": "soon"}}'),
    ],
    ids=lambda value: str(value)[:40],
)
async def test_a_wrong_response_to_any_call_is_retried(world, status, body):
    calls = Counter()

    async def answer_first_calls_wrongly(method, fields):
        calls[method] += 1
        if calls[method] == 1:
            return web.Response(status=status, body=body() if callable(body) else body)
        return None

    world.telegram.proxy = answer_first_calls_wrongly
    person = world.person()
    await person.upload("phrases.csv", TABLE)
    corpus = await person.corpus()
    world.telegram.proxy = None

    assert "Gute Nacht" in corpus
    assert min(calls[name] for name in ("getUpdates", "sendMessage", "getFile", "download")) > 1


@pytest.mark.parametrize(
    ("description", "status"),
    [
        ("Bad Request: not enough rights to send text messages to the chat", 400),
        ("Forbidden: bot was kicked from the supergroup chat", 403),
    ],
)
async def test_a_chat_that_refuses_messages_costs_nothing_until_it_takes_them(
    launch, description, status
):
    world = await launch()
    _, member = world.group()
    refused = []

    def refuse(method, fields):
        if method == "sendMessage" and "Something went wrong" not in fields["text"]:
            refused.append(fields)
        if method == "sendMessage":
            raise Refusal(description, status)

    world.telegram.refuse = refuse
    member.write(INVOICE)
    await world.bot.wait_for_log(description.partition(": ")[2])
    for number in range(3):
        member.write(f"Where is my parcel number {number}?")
    await world.telegram.until(lambda: len(refused) == 4)
    assert not any("parcel" in str(each.texts) for each in world.engines["deepl"].requests)

    world.telegram.refuse = lambda *_: None
    member.write(INVOICE)
    await member.settle()
    assert [sent for sent in member.received if FORMAL in sent.text]
    assert not [sent for sent in member.received if sent.text == "⏳"]


async def test_a_new_message_with_an_edit_date_is_no_edit(world):
    person = world.person()
    now = int(time.time())

    assert (await person.translate(INVOICE, edit_date=now)).first_row == FORMAL
    assert (await person.ask("/cancel", edit_date=now)).text == "Nothing to cancel."


async def test_an_admin_is_known_although_telegram_refuses_to_describe_members(world):
    admin, member = world.group()
    world.telegram.hides_members.add(admin.chat["id"])

    assert "admins" in (await member.ask("/lang en fr")).text
    assert "French" in (await admin.ask("/lang en fr")).text


async def test_a_channels_direct_messages_are_not_served(world):
    subscriber, _ = world.group()
    subscriber.chat["is_direct_messages"] = True
    secret = "My account number is 4711."

    subscriber.write(secret, direct_messages_topic={"topic_id": 1})
    subscriber.write("/phrases", direct_messages_topic={"topic_id": 1})
    # Without the flag the chat is served, and its messages are handled in order.
    subscriber.chat = subscriber.chat | {"is_direct_messages": False}
    await subscriber.settle()

    assert not subscriber.received
    assert not any(secret in request.texts for request in world.engines["deepl"].requests)


async def test_a_self_hosted_server_gives_files_only_with_local(launch, tmp_path):
    world = await launch()
    world.telegram.serves_files = False
    person = world.person()

    assert "can't get that file" in (await person.upload("phrases.csv", TABLE)).text
    assert "--local" in world.bot.log

    world.telegram.local_folder = tmp_path
    await person.ask(document=person.attach(TABLE, file_name="large.csv", file_size=30_000_000))
    assert "Gute Nacht" in await person.corpus()


async def test_a_webhook_on_the_port_of_a_self_hosted_server_stops_the_start(launch):
    world = await launch(start=False, STARLING_WEBHOOK_URL="https://127.0.0.1/telegram")
    world.bot.environment["STARLING_WEBHOOK_PORT"] = str(urlsplit(world.telegram.url).port)
    await world.bot.start(wait_for="The Bot API server at STARLING_TELEGRAM_URL uses port")

    assert await world.bot.process.wait() == 1


async def test_a_chats_hung_calls_hold_only_a_few_connections(launch):
    world = await launch()
    stuck, bystander = world.person(), world.person()
    replies = [await stuck.translate(f"This is message {number}") for number in range(8)]
    hung = []
    released = asyncio.Event()

    async def hang(method, fields):
        if fields.get("chat_id") == stuck.chat["id"]:
            hung.append(method)
            await released.wait()

    world.telegram.proxy = hang
    taps = [stuck.press(sent, sent.buttons["Use 1"]) for sent in replies]
    await world.telegram.until(lambda: all(tap in world.telegram.answers for tap in taps))

    assert (await bystander.translate(INVOICE)).first_row == FORMAL
    assert len(hung) <= MAX_WRITES_PER_CHAT
    released.set()


async def test_a_few_chats_cannot_fill_the_inbox_but_many_can():
    def message(chat, sender):
        return ordering_of({"message": {"chat": {"id": chat}, "from": {"id": sender}}})

    capacity = Capacity()
    held_up = [message(-chat, sender) for chat in range(1, 11) for sender in range(CAPACITY)]
    added = []
    for ordering in held_up:
        if capacity.has_room_for(ordering):
            capacity.add(ordering)
            added.append(ordering)
    assert not capacity.is_full
    for ordering in added:
        capacity.remove(ordering)

    for chat in range(CAPACITY):
        assert not capacity.is_full
        capacity.add(message(chat, chat))
    assert capacity.is_full
