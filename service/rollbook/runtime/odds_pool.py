"""Works out odds in other processes, so that a heavy sum holds up no other request."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar, cast

from rollbook.errors import Unavailable

_PROCESSES = 3
_MOST_WAITING = 32
_REMEMBERED = 32

T = TypeVar("T")


def _serve_quietly() -> None:
    """A worker yields the processor to the server, and ends with it even after `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(10)

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    threading.Thread(target=end_with_parent, daemon=True).start()


class OddsPool:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._running: dict[Hashable, asyncio.Future[Any]] = {}
        self._known: OrderedDict[Hashable, Any] = OrderedDict()

    async def work_out(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """`function` must be pure. Equal questions share one answer."""
        question = (function, arguments)
        if question in self._known:
            self._known.move_to_end(question)
            return cast(T, self._known[question])
        if question not in self._running:
            if len(self._running) >= _MOST_WAITING:
                raise Unavailable("Too many odds are being worked out. Try again in a moment.")
            self._running[question] = asyncio.ensure_future(self._ask(function, arguments))
        return cast(T, await asyncio.shield(self._running[question]))

    async def _ask(self, function: Callable[..., T], arguments: tuple[Hashable, ...]) -> T:
        self._pool = self._pool or ProcessPoolExecutor(
            _PROCESSES, multiprocessing.get_context("spawn"), _serve_quietly
        )
        try:
            answer = await asyncio.get_running_loop().run_in_executor(self._pool, function, *arguments)
        except BrokenProcessPool:
            self._pool = None
            raise Unavailable("The odds could not be worked out. Try again.") from None
        finally:
            del self._running[function, arguments]
        self._known[function, arguments] = answer
        if len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return answer

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
