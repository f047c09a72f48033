"""What uvicorn's fast protocol lacks.

That is a limit on a request's headers, one packet for a short answer, and moving to another process.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from rollbook.api.http.bodies import MOST_BYTES, encode
from rollbook.api.http.problems import PROBLEM_JSON, problem_of
from rollbook.base.errors import InvalidInput, Refusal, TooLarge

_TOO_LARGE = TooLarge(f"An address and its headers have at most {MOST_BYTES:,} bytes.")
_MALFORMED = InvalidInput("The request is not valid HTTP, or its address has more than 65,535 bytes.")


class _HeadWithBody:
    """The transport of one answer. Its head waits for the body, until the event loop's next round."""

    def __init__(self, transport: asyncio.Transport, loop: asyncio.AbstractEventLoop) -> None:
        self._transport, self._loop = transport, loop
        self._head: bytes | None = None
        self.is_closing = transport.is_closing

    def write(self, data: bytes) -> None:
        if self._head is None:
            self._head = data
            self._loop.call_soon(self._send_head)
        else:
            self._transport.write(self._head + data)
            self._head = b""

    def close(self) -> None:
        self._send_head()
        self._transport.close()

    def _send_head(self) -> None:
        if self._head and not self.is_closing():
            self.write(b"")


class HttpProtocol(HttpToolsProtocol):
    _gathered = 0
    """The bytes since the parser last handed anything on."""

    def data_received(self, data: bytes) -> None:
        self._gathered += len(data)
        super().data_received(data)
        if self._gathered > MOST_BYTES:
            self._refuse(_TOO_LARGE, 431)

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        cycle.transport = _HeadWithBody(self.transport, self.loop)  # type: ignore[assignment]
        super()._start_asgi_task(cycle, app)

    def send_400_response(self, msg: str) -> None:
        self._refuse(_MALFORMED, 400)

    def _refuse(self, refusal: Refusal, status: int) -> None:
        problem = problem_of(refusal, status)
        body = encode(problem)
        headers = f"content-type: {PROBLEM_JSON}\r\ncontent-length: {len(body)}\r\nconnection: close"
        self.transport.write(f"HTTP/1.1 {status} {problem['title']}\r\n{headers}\r\n\r\n".encode() + body)
        self.transport.close()

    def on_headers_complete(self) -> None:
        self._gathered = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._gathered = 0
        super().on_body(body)


class MovingProtocol(HttpProtocol):
    """A connection that can move to another process between two requests.

    `pass_on` is given its file descriptor and a request's first bytes, which the other has as `begun`.
    """

    def __init__(self, pass_on: Callable[[int, bytes], bool], begun: bytes = b"", **options: Any) -> None:
        super().__init__(**options)
        self._pass_on, self._begun = pass_on, begun

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._descriptor: int = transport.get_extra_info("socket").fileno()
        if self._begun:
            super().data_received(self._begun)

    def data_received(self, data: bytes) -> None:
        if self._is_between_requests() and self._pass_on(self._descriptor, data):
            self.transport.abort()  # Closes only this process's copy.
        else:
            super().data_received(data)

    def _is_between_requests(self) -> bool:
        if (last := self.cycle) is None:
            return self.scope is None
        is_over = last.scope is self.scope and last.response_complete and not last.more_body
        may_hold_a_head = last.scope["method"] == "HEAD"  # No body comes to take it along.
        return is_over and not may_hold_a_head and not self.transport.get_write_buffer_size()
