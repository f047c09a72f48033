"""Writes to one campaign queue in this process, so that a busy campaign cannot hold every connection."""

import asyncio
from functools import lru_cache
from weakref import WeakValueDictionary

from rollbook.base.errors import Unavailable
from rollbook.base.language import Phrase

PATIENCE_SECONDS = 15

_BUSY = Phrase(
    "The campaign is busy. Retry with the same idempotency key.",
    "Кампания занята. Повторите запрос с тем же ключом идемпотентности.",
)


class _Queue(asyncio.Lock):
    async def __aenter__(self) -> None:
        if not self.locked():
            await self.acquire()
            return
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self.acquire()
        except TimeoutError:
            raise Unavailable(_BUSY) from None


_queues: WeakValueDictionary[str, _Queue] = WeakValueDictionary()


@lru_cache(maxsize=1024)  # Keeps the latest ones alive between their writes.
def turn_to_write(campaign_id: str) -> _Queue:
    """Returns this process's queue for a campaign. Only Postgres's lock orders all processes."""
    return _queues.get(campaign_id) or _queues.setdefault(campaign_id, _Queue())
