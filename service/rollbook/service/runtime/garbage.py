"""Collecting garbage: seldom while a process loads, and in steps of a few milliseconds while it serves."""

import asyncio
import gc
import sys
import time

_PAUSE_SECONDS = 0.2
_PAUSES_BETWEEN_COUNTS = 5
"""Counting the objects goes over all the memory."""
_FULL_SECONDS = 600
_NEVER = 2**31 - 1


def collect_seldom() -> None:
    """Makes garbage collection rare: at the usual rate it takes a good part of a start."""
    gc.set_threshold(50_000, 20, 100)


async def keep_collecting() -> None:
    """Goes over new objects by the clock, and over all of them seldom, or when their number has doubled.

    Python goes by the objects made less those freed. Where hundreds of connections take the place of as many
    others, that stays near zero while the new objects pile up, and the next collection stalls every request.
    """
    gc.collect()
    gc.freeze()  # What is loaded by now lives for good.
    gc.set_threshold(30_000, 2, _NEVER)
    while True:
        blocks, due = sys.getallocatedblocks(), time.monotonic() + _FULL_SECONDS
        while sys.getallocatedblocks() <= 2 * blocks and time.monotonic() < due:
            for _ in range(_PAUSES_BETWEEN_COUNTS):
                gc.collect(1)
                await asyncio.sleep(_PAUSE_SECONDS)
        gc.collect()
