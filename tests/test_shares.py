import asyncio
import subprocess
import sys
import threading

import pytest

from rollbook.dice import distribution, prepare_roll
from rollbook.dice.chances import quick_chance
from rollbook.runtime.odds_pool import weigh
from rollbook.shares import FairQueue, current_share


def test_shares_take_turns_however_many_each_has_waiting():
    async def served():
        queue, order = FairQueue(1), []

        async def work(share):
            current_share.set(share)
            async with queue.place():
                order.append(share)
                await asyncio.sleep(0)

        await asyncio.gather(*map(work, "aaaaabc"))
        return "".join(order)

    assert asyncio.run(served()) == "aabcaaa"


def test_a_share_leaves_places_free_for_others_and_one_that_gives_up_holds_none():
    async def check():
        queue = FairQueue(2)
        await queue.acquire("greedy")
        with pytest.raises(TimeoutError):
            await queue.acquire("greedy", patience=0.01)
        await queue.acquire("other", patience=0)
        queue.release("greedy")
        await queue.acquire("third", patience=0)
        assert queue.waiting("greedy") == 0

    asyncio.run(check())


def test_long_odds_leave_the_event_loop_until_they_are_known():
    threads = []

    def chance():
        threads.append(threading.current_thread() is threading.main_thread())
        return quick_chance(roll)

    roll = prepare_roll("12d20kh5 vs 79", None, with_target=True)
    assert asyncio.run(weigh(chance)) == distribution(roll).success
    assert threads == [True, False]
    asyncio.run(weigh(chance))
    assert threads[2:] == [True]


def test_garbage_that_has_grown_old_is_collected_once_memory_has_doubled():
    program = """
import asyncio, sys, weakref
from rollbook.runtime.garbage import keep_collecting

class Knot:
    def __init__(self):
        self.itself = self

async def main():
    collecting = asyncio.create_task(keep_collecting())
    await asyncio.sleep(0)
    young, old = weakref.ref(Knot()), weakref.ref(kept := Knot())
    while young():
        await asyncio.sleep(0.01)
    del kept
    await asyncio.sleep(0.3)
    assert old()
    ballast = [object() for _ in range(2 * sys.getallocatedblocks())]
    while old():
        await asyncio.sleep(0.01)

asyncio.run(main())
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)
