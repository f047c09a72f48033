"""Sharing one process among its callers, so that no caller's work holds up another's."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Hashable, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

from rollbook.base.pausing import in_steps

T = TypeVar("T")

SLICE_SECONDS = 0.002
"""How long a share may work on the event loop before it has to wait for its turn."""
UNSLICED_SECONDS = 0.015
"""How long work that is mostly short goes on before it first gives way. Ordinary play is over by then."""
_SMALL = 2000
"""The characters of text that any work gets through in about a slice."""

current_share: ContextVar[Hashable] = ContextVar("current_share", default=None)
"""Whom the work is for: a campaign, an address, or nobody."""


class FairQueue:
    """Gives out `size` places, to each waiting share in turn, and no more than `most_each` to one."""

    def __init__(self, size: int, most_each: int = 1) -> None:
        self._free = size
        self._most_each = most_each
        self._held: Counter[Hashable] = Counter()
        self._lines: dict[Hashable, deque[asyncio.Future[None]]] = {}

    def waiting(self, share: Hashable) -> int:
        return len(self._lines.get(share, ()))

    @property
    def holders(self) -> int:
        """How many shares have a place."""
        return len(self._held)

    def serves(self, share: Hashable) -> bool:
        """Returns whether a share has a place, or waits for one."""
        return share in self._held or share in self._lines

    async def acquire(self, share: Hashable, patience: float | None = None) -> None:
        """Waits for a place. Raises `TimeoutError` once `patience` has run out."""
        if self._free and self._held[share] < self._most_each:
            return self._give(share)
        turn = asyncio.get_running_loop().create_future()
        self._lines.setdefault(share, deque()).append(turn)
        try:
            async with asyncio.timeout(patience):
                await turn
        except BaseException:
            if not turn.cancelled():
                self.release(share)
            raise

    def release(self, share: Hashable) -> None:
        self._free += 1
        self._held[share] -= 1
        if not self._held[share]:
            del self._held[share]
        while self._free and (due := [each for each in self._lines if self._held[each] < self._most_each]):
            line = self._lines.pop(due[0])
            if not (turn := line.popleft()).cancelled():
                self._give(due[0])
                turn.set_result(None)
            if line:
                self._lines[due[0]] = line

    def _give(self, share: Hashable) -> None:
        self._free -= 1
        self._held[share] += 1

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        """Holds a place for the current share."""
        await self.acquire(share := current_share.get())
        try:
            yield
        finally:
            self.release(share)


class _Turns:
    """The turns that long work takes on one event loop, and in two threads beside it."""

    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.slices = FairQueue(1)
        self.thread = FairQueue(1)
        self.brief_thread = FairQueue(1)
        self.busy_since: dict[Hashable, float] = {}
        """When each share began to work, since the loop last looked for requests."""

    def end_slice(self, share: Hashable, began: float) -> None:
        """A slice that overran is followed by as long a pause, in which short requests get through."""
        taken = time.monotonic() - began
        if taken > 2 * SLICE_SECONDS:
            self.loop.call_later(taken, self.slices.release, share)
        else:
            self.slices.release(share)


_latest: list[_Turns] = []


def _turns() -> _Turns:
    if not _latest or _latest[0].loop is not asyncio.get_running_loop():
        _latest[:] = [_Turns()]
    return _latest[0]


def slice_is_over(seconds: float = SLICE_SECONDS) -> bool:
    """Returns whether the caller has had a whole slice since the event loop last looked for requests."""
    turns, now = _turns(), time.monotonic()
    if not turns.busy_since:
        turns.loop.call_soon(turns.busy_since.clear)
    return now - turns.busy_since.setdefault(current_share.get(), now) > seconds


async def give_way(seconds: float = SLICE_SECONDS) -> None:
    """Waits for the caller's next slice, if the present one is over."""
    if slice_is_over(seconds):
        turns, share = _turns(), current_share.get()
        await asyncio.sleep(0)
        await turns.slices.acquire(share)
        turns.loop.call_soon(turns.end_slice, share, time.monotonic())


async def paced(items: Iterable[T]) -> AsyncIterator[T]:
    """Yields the items, in slices."""
    for item in items:
        yield item
        await give_way()


async def in_slices(work: Callable[[], T]) -> T:
    """Does work on the event loop, and gives way at its pauses once it or other work of its share is long."""
    steps, is_busy = in_steps(work), _turns().slices.serves(current_share.get())
    long_after = time.monotonic() + (0 if is_busy else UNSLICED_SECONDS)
    while True:
        try:
            next(steps)
        except StopIteration as end:
            return cast(T, end.value)
        if time.monotonic() > long_after:
            await give_way()


async def off_the_loop(work: Callable[[], T], *, brief: bool = False) -> T:
    """Does work that cannot be sliced in a thread, a piece at a time. `brief` work has its own."""
    async with (_turns().brief_thread if brief else _turns().thread).place():
        return await asyncio.to_thread(work)


async def by_size(characters: int, work: Callable[[], T]) -> T:
    """Does work on so much text: at once if that is little, and otherwise off the loop."""
    return work() if characters <= _SMALL else await off_the_loop(work)
