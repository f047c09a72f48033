"""Whether the service can serve, and how hard it is pressed."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from rollbook.base.errors import Unavailable
from rollbook.service.runtime.service import Service
from rollbook.store.heads import open_no_campaign

_PATIENCE_SECONDS = 3


class ConnectionCounts(NamedTuple):
    busy: int
    idle: int
    waiting: int
    """Requests, for a connection."""


def disk_is_full(service: Service) -> bool:
    """Returns whether the latest write failed for want of room on the database's disk."""
    return service.database.disk_is_full


async def is_healthy(service: Service) -> bool:
    """Whether the database answers, in good time, the query that every request begins with."""

    async def ask() -> bool:
        with suppress(Unavailable):
            await open_no_campaign(service.database)
            return True
        return False

    # Not cancelled when time is up: psycopg would then wait for a frozen Postgres to confirm that.
    done, _ = await asyncio.wait([asyncio.create_task(ask())], timeout=_PATIENCE_SECONDS)
    return any(task.result() for task in done)


def connection_counts(service: Service) -> ConnectionCounts:
    pool = service.database.pool
    return ConnectionCounts(pool.busy, pool.idle, pool.waiting)
