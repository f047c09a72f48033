"""Gathering the campaigns that need the same thing of the database, so that one statement serves them all."""

import asyncio
from collections.abc import Awaitable, Callable
from itertools import islice
from typing import Generic, TypeVar

from rollbook.base.shares import current_share
from rollbook.service.runtime.crowds import FULL, crowd
from rollbook.store.database import Database

T = TypeVar("T")

_MOST_PHASES = 17
"""From a request's arrival to its batch."""


def batch_size(waiting: int) -> int:
    """Leaves half of a crowd for the next batch, so that the server answers one while Postgres works."""
    return max(FULL, waiting // 2)


class Batches(Generic[T]):
    """Gives `work` the items that are due, by their campaigns' ids. No campaign is in two batches at once.

    In a distributed database each goes alone, so that none waits for a node that only another needs.
    """

    def __init__(
        self,
        database: Database,
        work: Callable[[dict[str, T]], Awaitable[None]],
        size: Callable[[T], int] = lambda _: 1,
        *,
        at_once: int,
    ) -> None:
        self._database = database
        self._work, self._size, self._at_once = work, size, at_once
        self._due: dict[T, str] = {}
        self._busy: set[str] = set()
        self._is_gathering = False
        self._tasks: set[asyncio.Task[None]] = set()

    def is_working(self) -> bool:
        return bool(self._busy)

    def add(self, campaign_id: str, item: T) -> None:
        self._due[item] = campaign_id
        if self._database.distributed or (len(self._tasks) < self._at_once and not self._is_gathering):
            self._is_gathering = True
            self._tasks.add(asyncio.create_task(self._keep_working()))

    async def _gather(self) -> None:
        """Lets writes that are a few phases behind join in, or a crowd would fall into small batches."""
        for _ in range(0 if self._database.distributed else _MOST_PHASES):
            if not 0 < sum(map(self._size, self._due)) < FULL:
                return
            await crowd.keep_in_step()

    async def _take(self) -> dict[str, T]:
        self._is_gathering = True
        await self._gather()
        self._is_gathering = False
        ready = (
            (campaign_id, item) for item, campaign_id in self._due.items() if campaign_id not in self._busy
        )
        batch = dict(islice(ready, 1 if self._database.distributed else batch_size(len(self._due))))
        for item in batch.values():
            del self._due[item]
        return batch

    async def _keep_working(self) -> None:
        while batch := await self._take():
            current_share.set(next(iter(batch)) if self._database.distributed else self)
            self._busy.update(batch)
            await self._work(batch)
            self._busy.difference_update(batch)
        self._tasks.discard(asyncio.current_task())
