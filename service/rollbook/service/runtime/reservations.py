"""Taking turns with another server that makes plain writes to the same campaigns.

If both played at once, one's batch would be rejected and played again. A reservation only spares that work:
it keeps no write out, and nobody holds one or waits for one for long.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from typing import NamedTuple

from cachetools import TTLCache

from rollbook.service.runtime.background import surviving
from rollbook.service.runtime.batches import Batches
from rollbook.service.runtime.queue import turn_to_write
from rollbook.store.database import Database
from rollbook.store.reservations import PATIENCE_SECONDS, LogEnd, reserve_logs


class _Wish(NamedTuple):
    end: asyncio.Future[LogEnd | None]
    until: float


class Reservations:
    def __init__(self, database: Database, wait_until_saved: Callable[[str], Awaitable[None]]) -> None:
        self._database = database
        self._wait_until_saved = wait_until_saved
        self._wanted_lately: TTLCache[str, None] = TTLCache(1000, ttl=1)
        self._wishes = Batches(database, self._grant, at_once=1)

    def reserve(self, campaign_id: str) -> asyncio.Future[LogEnd | None]:
        """Reserves a log for the writes that are queued for it. The result is its end, or else None."""
        wish = _Wish(asyncio.get_running_loop().create_future(), time.monotonic() + PATIENCE_SECONDS)
        self._wanted_lately[campaign_id] = None
        self._wishes.add(campaign_id, wish)
        return wish.end

    async def _grant(self, wishes: dict[str, _Wish]) -> None:
        """Holds at most half of the shared campaigns, so that the other server has work meanwhile.

        On Citus it only reads the end: a connection for each campaign would leave none to write with.
        """
        database, holds = self._database, not self._database.distributed
        ends: dict[str, LogEnd] = {}
        with surviving("Reserving logs"):
            async with database.transaction(writes=False) if holds else nullcontext(database) as db:
                ends = await reserve_logs(db, list(wishes), max(1, len(self._wanted_lately) // 2))
                for campaign_id, end in ends.items():
                    wishes[campaign_id].end.set_result(end)
                if holds and ends:
                    writing = [asyncio.create_task(self._wait_for_writes(each)) for each in ends]
                    await asyncio.wait(writing, timeout=PATIENCE_SECONDS / 2)
        for campaign_id in wishes.keys() - ends:
            if ends and time.monotonic() < wishes[campaign_id].until:
                self._wishes.add(campaign_id, wishes[campaign_id])
            else:
                wishes[campaign_id].end.set_result(None)

    async def _wait_for_writes(self, campaign_id: str) -> None:
        """Waits until those that are queued by now are played and saved."""
        with surviving("Waiting for a campaign's writes"):
            async with turn_to_write(campaign_id):
                pass
            await self._wait_until_saved(campaign_id)
