"""One connection to Postgres, with time limits and durable commits whether or not a pooler is in between."""

import select
from typing import Self

from psycopg import AsyncConnection
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from rollbook.store.statement import Row

STATEMENT_SECONDS = 30
LOCK_SECONDS = 10

_SETTINGS: tuple[str, ...] = (
    f"statement_timeout = '{STATEMENT_SECONDS}s'",
    f"lock_timeout = '{LOCK_SECONDS}s'",
    # A server that freezes in mid-write must not keep its campaign locked.
    "idle_in_transaction_session_timeout = '60s'",
    # A prepared plan outlives the size that its table had, and every query here has an index to use.
    "enable_seqscan = off",
    "jit = off",
)
# The URL may override these. They find out a host that has gone without a word in some 15 seconds.
_DEFAULTS = {
    "fallback_application_name": "rollbook",
    "connect_timeout": 4,
    "keepalives_idle": 6,
    "keepalives_interval": 3,
    "keepalives_count": 3,
    "tcp_user_timeout": 15_000,
}


class Connection(AsyncConnection[Row]):
    # A write that waited for its campaign's lock has to see what was committed meanwhile.
    _begin = "BEGIN ISOLATION LEVEL READ COMMITTED"
    pooled = False
    """Whether a pooler is in between, so that the session is not ours alone."""
    needs_begin = False
    """Whether a lone statement would run at a stricter isolation than ours, or commit less durably."""

    @classmethod
    async def open(cls, url: str, prepared_statements: bool | None) -> Self:
        """By default statements are prepared, except through a pooler, which may not keep track of them."""
        options = _DEFAULTS | conninfo_to_dict(url) | {"client_encoding": "utf8"}
        connection = await cls.connect(autocommit=True, prepare_threshold=None, **options)  # type: ignore[arg-type]
        try:
            await connection._take_settings()
        except BaseException:
            await connection.close()
            raise
        if not connection.pooled if prepared_statements is None else prepared_statements:
            connection.prepare_threshold = 0
        return connection

    async def _take_settings(self) -> None:
        """A pooler shows itself by the process id that it makes up."""
        asked = await self.execute(
            "SELECT pg_backend_pid(), current_setting('synchronous_commit'), "
            "current_setting('default_transaction_isolation')"
        )
        [(process_id, commits, isolation)] = await asked.fetchall()
        settings = (*_SETTINGS, "synchronous_commit = on") if commits == "off" else _SETTINGS
        self.pooled = process_id != self.info.backend_pid
        if self.pooled:
            self._begin += "".join(f"; SET LOCAL {each}" for each in settings)
            self.needs_begin = isolation != "read committed" or commits == "off"
        else:
            settings = (*settings, "default_transaction_isolation = 'read committed'")
            await self.execute("; ".join(f"SET {each}" for each in settings))

    async def begin(self) -> None:
        await self.execute(self._begin, prepare=False)

    def is_idle(self) -> bool:
        return self.pgconn.transaction_status == TransactionStatus.IDLE

    def was_hung_up_on(self) -> bool:
        """Takes no round trip: all that Postgres sends to an idle connection is its goodbye."""
        watch = select.poll()
        watch.register(self.fileno(), select.POLLIN)
        return bool(watch.poll(0))
