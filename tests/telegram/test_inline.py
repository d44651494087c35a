import pytest

from tests.fakes.world import CASUAL, FORMAL, INVOICE, PLAIN

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def listed(person, text):
    query = person.type_inline(text)
    return await person.telegram.until(lambda: person.telegram.answers.get(query))


def texts(answer):
    return [result["input_message_content"]["message_text"] for result in answer["results"]]


def choose(person, result):
    chosen = {"result_id": result["id"], "from": person.user, "query": INVOICE}
    person.telegram.push(chosen_inline_result=chosen)


async def test_rows_are_personal_and_the_chosen_one_is_a_pick(world):
    person, other = world.person(), world.person()
    answer = await listed(person, INVOICE)
    assert texts(answer) == [FORMAL, PLAIN, CASUAL]
    assert (answer["is_personal"], answer["cache_time"]) == ("true", "0")

    choose(person, answer["results"][2])
    choose(other, answer["results"][1])

    assert (await person.translate(INVOICE)).first_row == CASUAL
    assert await other.corpus() == ""


async def test_half_typed_queries_reach_no_engine(world):
    person, text = world.person(), "Where is the nearest station?"
    before = len(world.engines["deepl"].requests)
    for length in range(len(text)):
        person.type_inline(text[:length])
    await listed(person, text)

    assert [request.texts for request in world.engines["deepl"].requests[before:]] == [[text]]
