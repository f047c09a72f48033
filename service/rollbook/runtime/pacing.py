"""Long work on the event loop that lets other requests through."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable
from typing import TypeVar

_TURN_SECONDS = 0.001

T = TypeVar("T")


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """A thread would be worse: it gives up the interpreter's lock only every five milliseconds."""
    turn_ends = time.monotonic() + _TURN_SECONDS
    for item in items:
        yield item
        if time.monotonic() > turn_ends:
            await asyncio.sleep(0)
            turn_ends = time.monotonic() + _TURN_SECONDS
