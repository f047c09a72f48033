"""Writes to one campaign queue in this process, so that a busy campaign cannot hold every connection.

Only Postgres's lock orders all processes.
"""

import asyncio
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Self

from rollbook.base.errors import Unavailable
from rollbook.base.language import Phrase

PATIENCE_SECONDS = 15

_BUSY = Phrase(
    "The campaign is busy. Retry with the same idempotency key.",
    "Кампания занята. Повторите запрос с тем же ключом идемпотентности.",
)

_queues: defaultdict[str, deque["Place"]] = defaultdict(deque)


class Place:
    """A place in a campaign's queue, for the length of a `with` block."""

    def __init__(self, campaign_id: str) -> None:
        self._campaign_id = campaign_id
        self._until = time.monotonic() + PATIENCE_SECONDS
        self._called: asyncio.Event | None = None
        self.when_left: Callable[[], None] | None = None

    def __enter__(self) -> Self:
        queue = _queues[self._campaign_id]
        self.has_turn = not queue
        queue.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        queue = _queues[self._campaign_id]
        queue.remove(self)
        if self.when_left:
            self.when_left()
        if not queue:
            del _queues[self._campaign_id]
        elif self.has_turn:
            queue[0].has_turn = True
            if called := queue[0]._called:
                called.set()

    async def wait_for_turn(self) -> None:
        if not self.has_turn:
            self._called = asyncio.Event()
            try:
                async with asyncio.timeout(self._until - time.monotonic()):
                    await self._called.wait()
            except TimeoutError:
                raise Unavailable(_BUSY) from None


def last_in_queue(campaign_id: str) -> Place | None:
    return _queues[campaign_id][-1] if campaign_id in _queues else None


@asynccontextmanager
async def turn_to_write(campaign_id: str) -> AsyncIterator[None]:
    with Place(campaign_id) as place:
        await place.wait_for_turn()
        yield
