"""Collecting a server's garbage in steps so small that no request notices them."""

import asyncio
import gc
import sys

_PAUSE_SECONDS = 0.1
_NEVER = 2**31 - 1


async def keep_collecting() -> None:
    """Goes over new objects by the clock, and over all of them only when their number has doubled.

    Python goes by the objects made less those freed. Where hundreds of connections take the place of as many
    others, that stays near zero while the new objects pile up, and the next collection stalls every request.
    """
    gc.collect()
    gc.freeze()  # What is loaded by now lives for good.
    gc.set_threshold(10_000, 2, _NEVER)
    blocks = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(_PAUSE_SECONDS)
        if sys.getallocatedblocks() > 2 * blocks:
            gc.collect()
            blocks = sys.getallocatedblocks()
        else:
            gc.collect(1)
