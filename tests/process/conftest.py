from contextlib import contextmanager

import psycopg
import pytest

from tests.postgres import lock_waits


@pytest.fixture
def holding_lock():
    """Keeps a table's writes waiting. Gives a function that counts those that wait inside Postgres."""

    @contextmanager
    def hold(table):
        url = table.server.database_url
        with psycopg.connect(url) as holder:
            holder.execute("SELECT FROM head WHERE campaign_id = %s FOR UPDATE", [table.id])
            yield lambda: lock_waits(url)

    return hold
