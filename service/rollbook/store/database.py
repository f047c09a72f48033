"""The pool of connections. A database that is down, busy or slow becomes `Unavailable` here."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

import psycopg
from psycopg import AsyncConnection, AsyncRawCursor
from psycopg_pool import AsyncConnectionPool

from rollbook.errors import Unavailable
from rollbook.store.statement import Row, Statement

WAIT_SECONDS = 5
"""For a free connection."""

_SESSION_LIMITS = (
    b"SET statement_timeout = '30s'; SET lock_timeout = '10s';"
    b"SET idle_in_transaction_session_timeout = '60s'"
)

logger = logging.getLogger(__name__)


class Transaction:
    """Runs one statement at a time."""

    def __init__(self, connection: AsyncConnection[Row]) -> None:
        self._cursor = AsyncRawCursor(connection)

    async def run(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        await self._cursor.execute(statement.sql, statement.arguments(values), binary=True)
        return await self._cursor.fetchall() if self._cursor.rownumber is not None else ()


class Database:
    def __init__(self, url: str, *, pool_size: int = 10, prepared_statements: bool = True) -> None:
        self.url = url
        self._pool: AsyncConnectionPool[AsyncConnection[Row]] = AsyncConnectionPool(
            url,
            min_size=min(2, pool_size),
            max_size=pool_size,
            timeout=WAIT_SECONDS,
            open=False,
            configure=_limit,
            kwargs={
                "autocommit": True,
                "client_encoding": "utf8",
                "prepare_threshold": 0 if prepared_statements else None,
            },
        )

    async def __aenter__(self) -> "Database":
        await self._pool.open()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._pool.close()

    async def run(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        """One statement, on a connection that is given back at once."""
        async with self._connection() as connection:
            return await Transaction(connection).run(statement, **values)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        async with self._connection() as connection, connection.transaction():
            yield Transaction(connection)

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[AsyncConnection[Row]]:
        try:
            connection = await self._pool.getconn()
            try:
                yield connection
            finally:
                await self._pool.putconn(connection)
        except psycopg.OperationalError as error:
            logger.warning("The database is unavailable: %s", type(error).__name__)
            raise Unavailable(
                "The database is busy or out of reach. Retry with the same idempotency key."
            ) from None


async def _limit(connection: AsyncConnection[Row]) -> None:
    await connection.execute(_SESSION_LIMITS, prepare=False)
