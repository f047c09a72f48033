"""Taking turns with another server that makes plain writes to the same campaigns.

If both played at once, one's batch would be rejected and played again. A reservation only spares that work:
it keeps no write out, and nobody holds one or waits for one for long.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any

from rollbook.service.runtime.background import surviving
from rollbook.service.runtime.batches import Batches
from rollbook.service.runtime.queue import last_in_queue
from rollbook.store.database import Database
from rollbook.store.reservations import PATIENCE_SECONDS, LogEnd, read_ends, reserve_logs
from rollbook.store.statement import Executor

_HOLD_SECONDS = PATIENCE_SECONDS / 2
_GIVE_UP_SECONDS = PATIENCE_SECONDS * 3

_Wish = asyncio.Future[LogEnd | None]


class Reservations:
    def __init__(self, database: Database, wait_until_saved: Callable[[str], Awaitable[None]]) -> None:
        self._database = database
        self._wait_until_saved = wait_until_saved
        self._shared: set[str] = set()
        self._playing: dict[str, asyncio.Future[None]] = {}
        """For each reserved log, until the writes that it is reserved for are played."""
        self._wishes = Batches(database, self._grant, at_once=1)

    def reserve(self, campaign_id: str, *, is_shared: bool) -> _Wish:
        """Reserves a log for the writes that are queued for it. The result is its end, or else None."""
        loop = asyncio.get_running_loop()
        wish: _Wish = loop.create_future()
        loop.call_later(_GIVE_UP_SECONDS, _answer, wish, None)
        if is_shared:
            self._shared.add(campaign_id)
        if playing := self._playing.get(campaign_id):
            _answer(playing, None)  # Or the reservation would wait for a write that waits for the next.
        self._wishes.add(campaign_id, wish)
        return wish

    async def _grant(self, wishes: dict[str, _Wish]) -> None:
        """Only reads the ends where no other server writes, or the logs cannot be reserved."""
        shared = self._shared.intersection(wishes)
        self._shared -= shared
        with surviving("Reserving logs"):
            if not (shared and self._database.can_spare_a_connection and await self._hold(shared, wishes)):
                await _tell_ends(self._database, wishes)
        for wish in wishes.values():
            _answer(wish, None)

    async def _hold(self, shared: Collection[str], wishes: dict[str, _Wish]) -> bool:
        """Waits for all the shared logs: taking only the free ones would break a crowd into small batches."""
        async with self._database.transaction(writes=False) as db:
            if is_reserved := await reserve_logs(db, shared):
                await _tell_ends(db, wishes)
                await self._wait_for_writes(shared)
        return is_reserved

    async def _wait_for_writes(self, campaign_ids: Collection[str]) -> None:
        """Waits until those that are queued by now are played and saved, but not for long."""
        for campaign_id in campaign_ids:
            if last := last_in_queue(campaign_id):
                playing = self._playing[campaign_id] = asyncio.get_running_loop().create_future()
                last.when_left = partial(_answer, playing, None)
        with suppress(TimeoutError):
            async with asyncio.timeout(_HOLD_SECONDS):
                for playing in self._playing.values():
                    await playing
                for campaign_id in campaign_ids:
                    await self._wait_until_saved(campaign_id)
        self._playing.clear()


async def _tell_ends(db: Executor, wishes: dict[str, _Wish]) -> None:
    ends = await read_ends(db, wishes)
    for campaign_id, wish in wishes.items():
        _answer(wish, ends.get(campaign_id))


def _answer(asked: asyncio.Future[Any], end: LogEnd | None) -> None:
    if not asked.done():
        asked.set_result(end)
