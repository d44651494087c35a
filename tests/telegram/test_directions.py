import pytest

from tests.telegram.test_inline import listed, texts

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_code_that_is_also_a_word_names_the_target(world):
    person = world.person()
    await person.ask("/lang en es")
    assert "English → Spanish" in (await person.translate("/tr es bank")).text
    assert world.engines["deepl"].requests[-1].texts == ["bank"]


async def test_an_inline_query_may_start_with_a_code(world):
    world.set_answers("Good morning", "Bonjour")
    assert texts(await listed(world.person(), "fr Good morning")) == ["Bonjour"]


async def test_an_inline_query_that_was_cut_is_not_translated(world):
    answer = await listed(world.person(), ("The shop is closed. " * 20)[:256])
    assert not answer["results"]
    assert "Too long" in str(answer["button"])


async def test_each_reader_in_a_group_gets_the_part_that_they_cannot_read(world):
    admin, member = world.group()
    await admin.ask("/lang en es")
    world.set_answers("I need money for rent.", "Necesito dinero para el alquiler.")
    world.set_answers("Te quiero mucho mamá", "I love you very much mum")
    reply = await member.translate("I need money for rent. Te quiero mucho mamá")
    assert "Necesito dinero" in reply.text
    assert "I love you" in reply.text
