import pytest

from tests.rules.members import Member


@pytest.fixture
def me(service, chat):
    return Member(service, chat)
