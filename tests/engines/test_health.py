import pytest

from bot.engines.faults import Cause, Fault, explain
from bot.engines.health import Health


class Watched:
    def __init__(self):
        self.now, self.told = 0, []
        self.health = Health(self.told.append, lambda: self.now)

    def rest_after(self, cause, retry_after=None):
        """Fails once, and waits until the rest is over."""
        start = self.now
        self.health.failed(Fault(cause, retry_after))
        while self.health.resting:
            self.now += 1
        return self.now - start


@pytest.mark.parametrize(
    ("cause", "seconds"), [(Cause.KEY, 900), (Cause.QUOTA, 3600), (Cause.RATE, 10)]
)
def test_the_rest_fits_the_cause(cause, seconds):
    assert Watched().rest_after(cause) == seconds


def test_an_outage_brings_ever_longer_rests_and_one_notice():
    watched = Watched()
    rests = [watched.rest_after(Cause.UNAVAILABLE) for _ in range(10)]
    assert rests == [0, 0, 5, 10, 20, 40, 80, 160, 300, 300]
    assert watched.told == [Cause.UNAVAILABLE]
    watched.health.succeeded(0.1)
    assert [watched.rest_after(Cause.UNAVAILABLE) for _ in range(3)] == [0, 0, 5]
    assert len(watched.told) == 2


def test_a_rate_limit_that_comes_and_goes_is_one_incident():
    watched = Watched()
    for _ in range(3):
        assert watched.rest_after(Cause.RATE, retry_after=42) == 42
        watched.health.succeeded(0.1)
    assert watched.told == [Cause.RATE]


@pytest.mark.parametrize("cause", [Cause.DECLINED, Cause.BUSY, Cause.PREPARING])
def test_one_users_texts_cannot_rest_an_engine(cause):
    watched = Watched()
    assert [watched.rest_after(cause) for _ in range(5)] == [0] * 5
    assert not watched.told


@pytest.mark.parametrize("cause", Cause)
def test_every_cause_has_a_sentence(cause):
    assert str(explain(cause, "deepl")).startswith("deepl ")
