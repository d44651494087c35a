import asyncio
from contextlib import suppress

import pytest

from bot.accounts.usage import Ledger
from bot.engines import budget
from bot.engines.budget import Budget
from bot.engines.faults import Fault
from bot.storage.database import open_database


async def spendable(allowance, step=10):
    """Spends the whole budget, and returns how many characters that was."""
    total = 0
    with suppress(Fault):
        while True:
            await allowance.spend(step)
            total += step
    return total


async def test_a_spent_budget_stops_the_engine_and_is_reported_once(engines, fake):
    client = await engines("deepl", DEEPL_BUDGET=25)
    answers = [await client.one(f"Ten long {n}") for n in range(4)]
    assert [bool(answer.texts) for answer in answers] == [True, True, False, False]
    assert len(fake["deepl"].requests) == 2
    assert "STARLING_DEEPL_BUDGET" in str(answers[-1].failure)
    assert client.alerts == [answers[-1].failure] == [client.status().not_ready_reason]


async def test_a_refused_request_costs_nothing(engines, fake):
    client = await engines("deepl", DEEPL_BUDGET=5)
    fake["deepl"].status = 500
    await client.one("Hello")
    fake["deepl"].status = 200
    assert await client.text("Hello")


@pytest.mark.parametrize(
    ("name", "changes", "limited"),
    [
        ("deepl", {"DEEPL_BUDGET": None}, True),
        ("deepl", {"DEEPL_BUDGET": "unlimited"}, False),
        ("llm", {"LLM_BUDGET": None}, True),
        ("llm", {"LLM_BUDGET": None, "LLM_OWN": "true"}, False),
    ],
)
async def test_an_engine_with_a_key_has_a_budget_by_default(
    engines, database, name, changes, limited
):
    await Budget(name, budget.DEFAULT_CHARACTERS, Ledger(database)).spend(budget.DEFAULT_CHARACTERS)
    client = await engines(name, **changes)
    assert bool((await client.one("Hello")).failure) == limited


async def test_a_restart_loses_nothing_and_a_crash_at_most_a_block(database):
    stopped, killed, last = (Budget("deepl", 25_000, Ledger(database)) for _ in range(3))
    await stopped.spend(10)
    await stopped.release_unused()
    await killed.spend(10)
    assert await spendable(last) == 25_000 - 10 - 100


async def test_two_processes_share_one_budget(database):
    async with open_database(database.path.parent) as other:
        budgets = [Budget("deepl", 10_000, Ledger(db)) for db in (database, other)]
        assert sum(await asyncio.gather(*map(spendable, budgets * 3))) == 10_000


async def test_most_messages_cost_no_write(database):
    allowance = Budget("deepl", 500_000, Ledger(database))
    before = await database.write(lambda db: db.total_changes)
    for _ in range(100):
        await allowance.spend(40)
    assert await database.write(lambda db: db.total_changes) - before == 2


async def test_a_new_month_starts_afresh(database, monkeypatch):
    allowance = Budget("deepl", 100, Ledger(database))
    assert await spendable(allowance) == 100
    monkeypatch.setattr(budget, "this_month", lambda: "2099-01")
    assert not allowance.is_spent
    assert await spendable(allowance) == 100


async def test_short_messages_cannot_run_up_an_llms_bill(engines, fake):
    client = await engines("llm", LLM_BUDGET=250)
    answers = [await client.one(word) for word in ("Yes", "No", "Maybe")]
    assert [bool(answer.texts) for answer in answers] == [True, True, False]
