import asyncio

import pytest

from rollbook.base.errors import Unavailable
from rollbook.service.runtime import queue
from rollbook.service.runtime.queue import Place, turn_to_write


def test_turns_come_in_the_order_of_joining_whoever_leaves_early():
    turns = []

    async def write(name, preparing=0):
        with Place("campaign") as place:
            await asyncio.sleep(preparing)
            await place.wait_for_turn()
            turns.append(name)
            await asyncio.sleep(0)

    async def play():
        async with turn_to_write("campaign"):
            writes = [asyncio.create_task(write(*each)) for each in (["slow", 0.01], ["gone"], ["quick"])]
            await asyncio.sleep(0)
            writes.pop(1).cancel()
        await asyncio.gather(*writes)

    asyncio.run(play())
    assert turns == ["slow", "quick"]


def test_a_write_that_waits_too_long_is_refused_and_holds_up_nobody(monkeypatch):
    monkeypatch.setattr(queue, "PATIENCE_SECONDS", 0.01)

    async def play():
        async with turn_to_write("campaign"):
            with pytest.raises(Unavailable, match="busy"):
                async with turn_to_write("campaign"):
                    pass
        with Place("campaign") as place:
            return place.has_turn

    assert asyncio.run(play())
