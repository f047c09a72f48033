"""Writes to one campaign queue in this process, so that a busy campaign cannot hold every connection."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from weakref import WeakValueDictionary

from rollbook.errors import Unavailable
from rollbook.language import Phrase

PATIENCE_SECONDS = 15

_queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

_BUSY = Phrase(
    "The campaign is busy. Retry with the same idempotency key.",
    "Кампания занята. Повторите запрос с тем же ключом идемпотентности.",
)


@asynccontextmanager
async def turn_to_write(campaign_id: str) -> AsyncIterator[None]:
    """No substitute for the campaign's lock in Postgres, which orders the writes of all processes."""
    queue = _queues.setdefault(campaign_id, asyncio.Lock())
    try:
        async with asyncio.timeout(PATIENCE_SECONDS) if queue.locked() else nullcontext():
            await queue.acquire()
    except TimeoutError:
        raise Unavailable(_BUSY) from None
    try:
        yield
    finally:
        queue.release()
