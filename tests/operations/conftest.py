import psycopg
import pytest

from tests.harness.table import ALRIK, ORC


@pytest.fixture
def alrik(table):
    """The character of `table.player`."""
    return table.character("Alrik", ALRIK, by=table.player)


@pytest.fixture
def orc(table):
    """Hidden, until it is named in public."""
    return table.character("Orc", ORC)


@pytest.fixture
def database(server):
    with psycopg.connect(server.database_url, autocommit=True) as connection:
        yield connection
