"""Statements and transactions. A database that is down, busy or slow becomes `Unavailable` here."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Hashable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import partial
from typing import Any, TypeGuard

import psycopg
from cachetools import TTLCache
from psycopg import AsyncRawCursor
from psycopg.errors import DiskFull, InternalError_, ReadOnlySqlTransaction

from rollbook.base.errors import Unavailable
from rollbook.base.language import Phrase
from rollbook.base.shares import FairQueue, current_share
from rollbook.store.connection import STATEMENT_SECONDS, Connection
from rollbook.store.pool import WAIT_SECONDS, ConnectionPool
from rollbook.store.sharding import HOLD_SHARD, WORKER_OF
from rollbook.store.statement import Executor, Row, Statement

logger = logging.getLogger(__name__)

_AWAY = Phrase(
    "The database is busy or out of reach. Retry with the same idempotency key.",
    "База данных занята или недоступна. Повторите запрос с тем же ключом идемпотентности.",
)


_FULL_SECONDS = 60
"""How long the disk counts as full after a write found it so, unless another write succeeds."""
_PARTLY_SECONDS = 10
"""How long an outage counts as going on where there are workers, some of which answer all the while."""


class Transaction:
    """Runs one statement at a time."""

    def __init__(self, connection: Connection) -> None:
        self._cursor = AsyncRawCursor(connection)

    async def run(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        await self._cursor.execute(statement.sql, statement.arguments(values), binary=True)
        return await self._cursor.fetchall() if self._cursor.rownumber is not None else ()


@asynccontextmanager
async def _begun(connection: Connection, deadline: float) -> AsyncIterator[Transaction]:
    await connection.begin(deadline)
    try:
        yield Transaction(connection)
    except BaseException:
        with suppress(psycopg.Error):
            await connection.rollback()
        raise
    await connection.commit()


def _is_id(campaign_id: str | None) -> TypeGuard[str]:
    """What a request names may be no text that Postgres takes."""
    return campaign_id is not None and campaign_id.isalnum()


def _connection_deadline() -> float:
    return asyncio.get_running_loop().time() + WAIT_SECONDS


class Database:
    distributed = False
    """Whether the latest connection led to Citus, whose workers are lost one by one."""

    def __init__(self, url: str, *, pool_size: int = 10, prepared_statements: bool | None = None) -> None:
        self.url = url
        self.pool = ConnectionPool(partial(Connection.open, url, prepared_statements), pool_size)
        self._pool_size = pool_size
        self.pooled = False
        """Whether the latest connection went through a pooler."""
        self._workers: TTLCache[str, int] = TTLCache(100_000, ttl=60)
        self._turns_of_workers = FairQueue(pool_size, most_each=max(1, pool_size // 2))
        self._trouble: str | None = None
        self._trouble_until = 0.0
        self._full_until = 0.0

    @property
    def disk_is_full(self) -> bool:
        return time.monotonic() < self._full_until

    @property
    def can_spare_a_connection(self) -> bool:
        """Whether one may wait while others write. On Citus each campaign would take one, and leave none."""
        return self._pool_size > 1 and not self.distributed

    @property
    def shares_served(self) -> int:
        """How many campaigns, or other shares, hold a connection."""
        return self.pool.turns.holders

    async def __aenter__(self) -> "Database":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.pool.close()

    async def run(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        """One statement, on a connection that is given back at once."""
        deadline = _connection_deadline()
        async with self._connection_for(values.get("campaign"), current_share.get(), deadline) as connection:
            # Through a pooler only a transaction has our settings, and its BEGIN does all the queueing.
            direct = nullcontext(Transaction(connection))
            async with (
                _begun(connection, deadline) if connection.pooled else direct as db,
                asyncio.timeout(STATEMENT_SECONDS),
            ):
                return await db.run(statement, **values)

    async def write(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        """One statement that is a whole write."""
        if self.distributed:  # Only a transaction takes our settings to a worker.
            async with self.transaction(values.get("campaign")) as db:
                return await db.run(statement, **values)
        rows = await self.run(statement, **values)
        self._full_until = 0.0
        return rows

    @asynccontextmanager
    async def transaction(
        self, campaign_id: str | None = None, *, writes: bool = True
    ) -> AsyncIterator[Executor]:
        """A caller's writes have a share of their own, and so do not wait behind its reads."""
        share, deadline = ("writes", current_share.get()), _connection_deadline()
        async with (
            self._connection_for(campaign_id, share, deadline) as connection,
            _begun(connection, deadline) as db,
        ):
            if connection.distributed and _is_id(campaign_id):
                await db.run(HOLD_SHARD, campaign=campaign_id)
            yield db
        if writes:
            self._full_until = 0.0

    def _connection_for(
        self, campaign_id: str | None, share: Hashable, deadline: float
    ) -> AbstractAsyncContextManager[Connection]:
        if self.distributed and _is_id(campaign_id):
            return self._in_workers_turn(campaign_id, share, deadline)
        return self._connection(share, deadline)

    @asynccontextmanager
    async def _in_workers_turn(
        self, campaign_id: str, share: Hashable, deadline: float
    ) -> AsyncIterator[Connection]:
        """Gives one worker's campaigns no more than half of the pool, which they keep if it falls silent."""
        if (worker := self._workers.get(campaign_id)) is None:
            async with self._connection("placing", deadline) as connection:
                [(worker,)] = await Transaction(connection).run(WORKER_OF, campaign=campaign_id)
            self._workers[campaign_id] = worker
        try:
            await self._turns_of_workers.acquire(worker, deadline - asyncio.get_running_loop().time())
        except TimeoutError:
            raise self._unavailable("a worker does not answer") from None
        try:
            async with self._connection(share, deadline) as connection:
                yield connection
        finally:
            self._turns_of_workers.release(worker)

    @asynccontextmanager
    async def _connection(self, share: Hashable, deadline: float) -> AsyncIterator[Connection]:
        connection = await self._take(share, deadline)
        self.pooled, self.distributed = connection.pooled, connection.distributed
        try:
            yield connection
        except DiskFull:
            self._full_until = time.monotonic() + _FULL_SECONDS
            raise self._unavailable("its disk is full") from None
        except ReadOnlySqlTransaction:
            # After a failover, a new connection may lead to the new primary.
            await connection.close()
            raise self._unavailable("it is read-only") from None
        except (psycopg.Error, TimeoutError) as error:
            # Citus gives no code of its own to some failures of a worker.
            is_workers = connection.distributed and isinstance(error, InternalError_)
            if connection.broken or is_workers or isinstance(error, psycopg.OperationalError | TimeoutError):
                raise self._unavailable(type(error).__name__) from None
            raise
        else:
            if self._trouble and time.monotonic() >= self._trouble_until:
                self._trouble = None
                logger.info("The database answers again.")
        finally:
            await self.pool.give_back(connection, share)

    async def _take(self, share: Hashable, deadline: float) -> Connection:
        try:
            return await self.pool.take(share, deadline)
        except TimeoutError:
            raise self._unavailable("every connection is in use") from None
        except psycopg.OperationalError as error:
            # Unlike a statement's error, this quotes no data.
            raise self._unavailable(str(error).partition("\n")[0]) from None

    def _unavailable(self, trouble: str) -> Unavailable:
        """An outage is logged when it begins, and not for each request that meets it."""
        self._trouble_until = time.monotonic() + _PARTLY_SECONDS * self.distributed
        if trouble != self._trouble:
            self._trouble = trouble
            logger.warning("The database is unavailable: %s", trouble)
        return Unavailable(_AWAY)


class OneTransaction(Database):
    """A transaction that stands in for the database, so that many operations commit together."""

    shares_served = 1

    def __init__(self, transaction: Executor) -> None:
        self._transaction = transaction

    async def run(self, statement: Statement, /, **values: Any) -> Sequence[Row]:
        return await self._transaction.run(statement, **values)

    @asynccontextmanager
    async def transaction(self, campaign_id: str | None = None, **_: bool) -> AsyncIterator[Executor]:
        yield self._transaction
