"""The entries that were read since each log last grew.

An entry changes only together with a new one. So rows that were read at one end of a log hold for as long as
that is its end, whichever process writes, and whatever backup is restored.
"""

from contextlib import suppress
from dataclasses import dataclass, field

from cachetools import LRUCache

from rollbook.store.campaigns import Head
from rollbook.store.entries import EntryRow, entries_within
from rollbook.store.statement import Executor

_MOST_BYTES = 36 * 1024**2
_MOST_EACH = 2 * 1024**2
_READ_AT_ONCE = 1024**2
"""Bytes, since nothing else is served while a statement's rows are decoded."""
_BESIDE_ITS_BYTES = 1100
"""What a row's other columns take."""


@dataclass(slots=True)
class _Log:
    edge: bytes
    rows: dict[int, EntryRow] = field(default_factory=dict)
    size: int = 0


class KeptRows:
    def __init__(self) -> None:
        self._logs: LRUCache[str, _Log] = LRUCache(_MOST_BYTES, lambda log: log.size)

    async def between(self, db: Executor, head: Head, start: int, stop: int) -> list[EntryRow]:
        """Returns the entries from `start` up to `stop`, whoever they are for. The head must be fresh."""
        log = self._logs.get(head.campaign_id)
        kept = log.rows if log and log.edge == head.tree.edge else {}
        with suppress(KeyError):
            return [kept[index] for index in range(start, stop)]
        rows: list[EntryRow] = []
        while start + len(rows) < stop and (
            more := await entries_within(db, head.campaign_id, start + len(rows), stop, _READ_AT_ONCE)
        ):
            rows += more
        self._keep(head, rows)
        return rows

    def _keep(self, head: Head, rows: list[EntryRow]) -> None:
        log = self._logs.pop(head.campaign_id, None)
        if log is None or log.edge != head.tree.edge:
            log = _Log(head.tree.edge)
        log.size += sum(row.size + _BESIDE_ITS_BYTES for row in rows if row.index not in log.rows)
        if 0 < log.size <= _MOST_EACH:
            log.rows.update((row.index, row) for row in rows)
            self._logs[head.campaign_id] = log
