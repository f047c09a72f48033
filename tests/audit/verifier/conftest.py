import pytest

from tests.audit.evening import evening
from tests.audit.forgery import Forgery


@pytest.fixture
def honest(server):
    return evening(server)


@pytest.fixture
def at(honest):
    return honest.at


@pytest.fixture
def log(honest):
    """The GM's export, to be doctored."""
    return Forgery(honest.exports["gm"])


@pytest.fixture
def players_log(honest):
    return Forgery(honest.exports["player"])
