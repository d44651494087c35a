import pytest

from bot.engines.faults import Cause, Fault, explain
from bot.engines.health import Health


class Simulation:
    """An engine's health on a clock that the test moves."""

    def __init__(self):
        self.now = 0
        self.alerts = []
        self.health = Health(self.alerts.append, lambda: self.now)

    def cooldown_after(self, cause, retry_after=None):
        """Fails once, waits until the cooldown is over, and returns its seconds."""
        start = self.now
        self.health.record_fault(Fault(cause, retry_after))
        while self.health.cooldown_cause:
            self.now += 1
        return self.now - start


@pytest.mark.parametrize(
    ("cause", "seconds"), [(Cause.KEY, 900), (Cause.QUOTA, 3600), (Cause.RATE, 10)]
)
def test_the_cooldown_fits_the_cause(cause, seconds):
    assert Simulation().cooldown_after(cause) == seconds


def test_an_outage_brings_ever_longer_cooldowns_and_one_alert():
    engine = Simulation()
    cooldowns = [engine.cooldown_after(Cause.UNAVAILABLE) for _ in range(10)]
    assert cooldowns == [0, 0, 5, 10, 20, 40, 80, 160, 300, 300]
    assert engine.alerts == [Cause.UNAVAILABLE]
    engine.health.record_success(0.1)
    assert [engine.cooldown_after(Cause.UNAVAILABLE) for _ in range(3)] == [0, 0, 5]
    assert len(engine.alerts) == 2


def test_a_rate_limit_that_comes_and_goes_is_one_incident():
    engine = Simulation()
    for _ in range(3):
        assert engine.cooldown_after(Cause.RATE, retry_after=42) == 42
        engine.health.record_success(0.1)
    assert engine.alerts == [Cause.RATE]


@pytest.mark.parametrize("cause", [Cause.DECLINED, Cause.BUSY, Cause.PREPARING])
def test_one_users_texts_cannot_start_a_cooldown(cause):
    engine = Simulation()
    assert [engine.cooldown_after(cause) for _ in range(5)] == [0] * 5
    assert not engine.alerts


@pytest.mark.parametrize("cause", Cause)
def test_every_cause_has_a_sentence(cause):
    assert str(explain(cause, "deepl")).startswith("deepl ")
