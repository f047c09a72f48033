"""Keeping simultaneous requests in step, so that each phase of the work is done for all of them in a row.

A write runs more code than a processor's caches hold, and one phase's code fits. So under load a write takes
a quarter less time if it lets the others catch up between phases. One that is alone waits for nothing.
"""

import asyncio
import time
from collections.abc import Callable, Generator
from types import coroutine

_FEWEST = 3
_LASTS_SECONDS = 1
FULL = 16
"""So many requests in step wait for no others."""
_MOST_DELAY_SECONDS = 0.02
_MOST_ROUNDS = 3
"""Of the event loop, for which a request waits at the start."""


class _Crowd:
    _until = 0.0
    _arrived = 0
    _steps = 0
    """Changes in every round of the event loop in which somebody is in step."""
    _gate: asyncio.Event | None = None

    def count(self, at_once: int) -> None:
        """Notes how many writes, or campaigns that read, were seen at once."""
        if at_once >= _FEWEST:
            self._until = time.monotonic() + _LASTS_SECONDS

    @coroutine
    def keep_in_step(self, may_wait: bool = True) -> Generator[None, None, None]:
        """Ends a phase. A bare `yield` waits for the event loop's next round, as `asyncio.sleep(0)` does."""
        if may_wait and time.monotonic() < self._until:
            self._steps += 1
            yield
            self._steps += 1

    async def line_up(self) -> None:
        """Ends a request's first phase. Those that arrive within a few rounds of it go on together."""
        if time.monotonic() < self._until:
            self._arrived += 1
            if self._gate is None:
                self._gate = asyncio.Event()
                asyncio.get_running_loop().call_soon(self._open, self._gate, 0, _MOST_ROUNDS)
            self._steps += 1
            await self._gate.wait()

    def let_pass(self, then: Callable[[], None], *, until: Callable[[], bool]) -> None:
        """Calls `then` when `until` holds or nobody is in step any more, and before long in any case."""
        loop, now = asyncio.get_running_loop(), time.monotonic()

        def look(steps: int | None) -> None:
            if steps == self._steps or until() or time.monotonic() > now + _MOST_DELAY_SECONDS:
                then()
            else:
                loop.call_soon(look, self._steps)

        if now < self._until:
            loop.call_soon(look, None)
        else:
            then()

    def _open(self, gate: asyncio.Event, arrived: int, rounds: int) -> None:
        """Lets those at the gate go on, unless the last round brought more and there is room for others."""
        self._steps += 1
        if rounds and arrived < self._arrived < FULL:
            asyncio.get_running_loop().call_soon(self._open, gate, self._arrived, rounds - 1)
        else:
            self._arrived, self._gate = 0, None
            gate.set()


crowd = _Crowd()
