"""Conversations that version 1 began go on after an upgrade."""

import json

import pytest
import pytest_asyncio

from tests.fakes.people import Person
from tests.fakes.telegram import Sent
from tests.fakes.world import CASUAL, INVOICE, PLAIN, running
from tests.released import samples
from tests.released.samples import DENIED_USER, GROUP, MEMBER, OPTED_OUT_MEMBER, USER

pytestmark = pytest.mark.asyncio(loop_scope="module")

FIRST_UNUSED_ID = 10_000  # above the ids of the sample's messages and updates


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def telegram(tmp_path_factory):
    """Today's bot on the old database. It serves only those whom the database lets in."""
    folder = tmp_path_factory.mktemp("released")
    samples.install_database(folder / "data")
    async with running(folder, STARLING_ACCESS="") as world:
        world.telegram.number_from(FIRST_UNUSED_ID)
        yield world.telegram


def old_message(telegram, name):
    """Puts a message that version 1 sent into its chat, and returns it."""
    sent = Sent(fields={}, **json.loads(samples.read_text("messages.json"))[name])
    telegram.sent[sent.chat].append(sent)
    return sent


async def test_an_old_use_button_stores_its_row(telegram):
    user, sent = Person(telegram, USER), old_message(telegram, "unpicked")

    assert await user.tap(sent, "Use 2") == "Saved"

    assert sent.text == "Wir sehen uns nächste Woche."
    assert sent.text in await user.corpus()


async def test_an_old_undo_button_removes_the_pick_and_brings_the_rows_back(telegram):
    user, sent = Person(telegram, USER), old_message(telegram, "picked")
    assert CASUAL in await user.corpus()

    await user.tap(sent, "Undo")

    assert "Use 3" in sent.buttons
    assert CASUAL not in await user.corpus()


async def test_an_old_edit_prompt_takes_the_users_wording(telegram):
    user, wording = Person(telegram, USER), "Vielen Dank für die Geduld."
    sent, prompt = old_message(telegram, "being_edited"), old_message(telegram, "edit_prompt")

    user.write(wording, reply_to_message=telegram.as_json(prompt))
    await user.settle()

    assert sent.text == wording
    assert wording in await user.corpus()


async def test_an_old_pick_in_a_group_is_undone_only_by_its_maker(telegram):
    sent = old_message(telegram, "picked_in_group")

    assert "someone else's" in await Person(telegram, OPTED_OUT_MEMBER, GROUP).tap(sent, "Undo")
    await Person(telegram, MEMBER, GROUP).tap(sent, "Undo")

    assert PLAIN not in sent.text


async def test_a_denied_user_stays_out(telegram):
    assert "private" in (await Person(telegram, DENIED_USER).ask(INVOICE)).text


async def test_a_member_who_opted_out_is_not_translated(telegram):
    opted_out, member = Person(telegram, OPTED_OUT_MEMBER, GROUP), Person(telegram, MEMBER, GROUP)

    ignored = opted_out.write(INVOICE)
    answered = member.write(INVOICE)
    await member.settle()

    quoted = [sent.quoted for sent in member.received]
    assert answered["message_id"] in quoted
    assert ignored["message_id"] not in quoted
