"""Passing a connection to the worker that keeps its campaign.

Two workers that wrote to one campaign would spoil each other's caches and batches. Any worker can still serve
any request, so one that cannot be passed on is served where it is.
"""

import asyncio
import multiprocessing
import re
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from rollbook.service.runtime.tokens import campaign_of

_TOKEN = re.compile(rb"\nauthorization: *bearer +([\w-]+)", re.IGNORECASE)
_MOST_BYTES = 32 * 1024
"""Of what was read from a connection before it is passed on."""
SILENT_SECONDS = 0.5
"""A worker that has shown no sign of life for so long is sent nothing."""


@dataclass(frozen=True)
class Crew:
    """The workers of one server, as one of them sees them."""

    mailboxes: list[tuple[socket.socket, socket.socket]]
    """For each worker, the end that the others send to and the end that it reads."""
    awake_until: Any
    """For each worker, until when it counts as reading its mailbox. This is in shared memory."""
    place: int

    @classmethod
    def of(cls, size: int) -> list[Self]:
        """Returns a new crew as each of its workers sees it."""
        mailboxes = [socket.socketpair(socket.AF_UNIX, socket.SOCK_DGRAM) for _ in range(size)]
        awake_until = multiprocessing.RawArray("d", size)
        return [cls(mailboxes, awake_until, place) for place in range(size)]

    def pass_on(self, connection: int, begun: bytes) -> bool:
        """Sends a connection on which a member's POST has begun to its worker. Returns whether it did."""
        token = begun.startswith(b"POST ") and len(begun) <= _MOST_BYTES and _TOKEN.search(begun)
        if not token or not (campaign_id := campaign_of(token[1].decode())):
            return False
        keeper = int(campaign_id, 16) % len(self.mailboxes)
        if keeper == self.place or self.awake_until[keeper] < time.monotonic():
            return False
        try:
            socket.send_fds(self.mailboxes[keeper][0], [begun], [connection])
        except OSError:
            return False
        return True

    async def take_part(self, protocol_for: Callable[[bytes], Any]) -> None:
        """Takes connections until it is cancelled. `protocol_for` is given what was read from each."""
        loop, inbox = asyncio.get_running_loop(), self.mailboxes[self.place][1]
        adopting: set[asyncio.Task[Any]] = set()

        async def adopt(connection: socket.socket, begun: bytes) -> None:
            _, protocol = await loop.connect_accepted_socket(lambda: protocol_for(begun), connection)
            if not self.awake_until[self.place]:  # The server has told its other connections already.
                protocol.shutdown()

        def take() -> None:
            begun, connections, *_ = socket.recv_fds(inbox, _MOST_BYTES, 1)
            for each in connections:
                task = loop.create_task(adopt(socket.socket(fileno=each), begun))
                adopting.add(task)
                task.add_done_callback(adopting.discard)

        for sending, reading in self.mailboxes:
            sending.setblocking(False)
            reading.setblocking(False)
        loop.add_reader(inbox, take)
        try:
            while True:
                self.awake_until[self.place] = time.monotonic() + SILENT_SECONDS
                await asyncio.sleep(SILENT_SECONDS / 4)
        finally:
            self.leave()

    def leave(self) -> None:
        """Has the others serve this worker's campaigns."""
        self.awake_until[self.place] = 0

    def hang_up(self) -> None:
        """Closes the connections that a dead worker has not taken, so that their clients try again."""
        with suppress(BlockingIOError):
            while self.mailboxes[self.place][1].recv(1, socket.MSG_DONTWAIT):
                pass
