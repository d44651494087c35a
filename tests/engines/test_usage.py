from bot.accounts import usage
from bot.accounts.usage import Ledger, Usage


def ledger_with(database, budget):
    ledger = Ledger(database)
    ledger.budgets["deepl"] = budget
    return ledger


async def test_processes_see_what_the_others_sent_and_not_what_they_reserved(database):
    one, other = ledger_with(database, 1000), ledger_with(database, 1000)
    await one.reserve("deepl", usage.this_month(), 400, 1000)
    one.record("deepl", 30)
    other.record("deepl", 5)
    await one.current_usage()
    await one.reserve("deepl", usage.this_month(), 400, 1000)

    assert await other.current_usage() == await one.current_usage() == [Usage("deepl", 35, 1000)]


async def test_a_budget_set_later_counts_what_was_sent_without_one(database):
    ledger = ledger_with(database, None)
    ledger.record("deepl", 70)
    await ledger.current_usage()

    assert await ledger.reserve("deepl", usage.this_month(), 100, 100) == 30


async def test_a_new_month_or_budget_has_a_warning_of_its_own(database, monkeypatch):
    async def warns(budget):
        ledger = ledger_with(database, budget)
        ledger.record("deepl", 90)
        (current,) = await ledger.current_usage()
        return current.is_running_out and await ledger.claim_warning(current)

    assert [await warns(budget) for budget in (100, 100, 1000, 400)] == [True, False, False, True]
    monkeypatch.setattr(usage, "this_month", lambda: "2099-01")
    assert [await warns(budget) for budget in (400, 400, 400, 400)] == [False, False, False, True]


async def test_a_request_that_was_turned_down_is_not_counted(engines, fake):
    client = await engines("deepl")
    fake["deepl"].status = 500
    assert (await client.one("Hello")).characters == 0
