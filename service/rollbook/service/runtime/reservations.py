"""Taking turns with another server that makes plain writes to the same campaigns.

If both played at once, one's batch would be rejected and played again. A reservation only spares that work:
it keeps no write out, and nobody holds one or waits for one for long.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext

from cachetools import TTLCache

from rollbook.service.runtime.background import surviving
from rollbook.service.runtime.batches import Batches
from rollbook.service.runtime.queue import turn_to_write
from rollbook.store.database import Database
from rollbook.store.reservations import PATIENCE_SECONDS, LogEnd, reserve_logs

_HOLD_SECONDS = PATIENCE_SECONDS / 2
_GIVE_UP_SECONDS = PATIENCE_SECONDS * 3

_Wish = asyncio.Future[LogEnd | None]


class Reservations:
    def __init__(self, database: Database, wait_until_saved: Callable[[str], Awaitable[None]]) -> None:
        self._database = database
        self._wait_until_saved = wait_until_saved
        self._shared_lately: TTLCache[str, None] = TTLCache(1000, ttl=1)
        self._wishes = Batches(database, self._grant, at_once=1)

    def reserve(self, campaign_id: str, *, is_shared: bool) -> _Wish:
        """Reserves a log for the writes that are queued for it. The result is its end, or else None."""
        loop = asyncio.get_running_loop()
        wish: _Wish = loop.create_future()
        loop.call_later(_GIVE_UP_SECONDS, _answer, wish, None)
        if is_shared:
            self._shared_lately[campaign_id] = None
        self._wishes.add(campaign_id, wish)
        return wish

    async def _grant(self, wishes: dict[str, _Wish]) -> None:
        """Holds at most half of the shared campaigns, so that the other server has work meanwhile.

        It only reads the ends where no other server writes, or no connection can be spared.
        """
        database = self._database
        holds = database.can_spare_a_connection and any(each in self._shared_lately for each in wishes)
        most = max(1, len(self._shared_lately) // 2) if holds else len(wishes)
        ends: dict[str, LogEnd] = {}
        with surviving("Reserving logs"):
            async with database.transaction(writes=False) if holds else nullcontext(database) as db:
                ends = await reserve_logs(db, list(wishes), most)
                for campaign_id, end in ends.items():
                    _answer(wishes[campaign_id], end)
                if holds and ends:
                    writing = [asyncio.create_task(self._wait_for_writes(each)) for each in ends]
                    await asyncio.wait(writing, timeout=_HOLD_SECONDS)
        for campaign_id, wish in wishes.items():
            if ends and not wish.done():
                self._wishes.add(campaign_id, wish)
            else:
                _answer(wish, None)

    async def _wait_for_writes(self, campaign_id: str) -> None:
        """Waits until those that are queued by now are played and saved."""
        with surviving("Waiting for a campaign's writes"):
            async with turn_to_write(campaign_id):
                pass
            await self._wait_until_saved(campaign_id)


def _answer(wish: _Wish, end: LogEnd | None) -> None:
    if not wish.done():
        wish.set_result(end)
