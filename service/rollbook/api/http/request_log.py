"""Gives each request an id, a line in the log and a place in the metrics, and answers for its errors."""

import asyncio
import random
import re
import time
from collections.abc import Awaitable
from functools import cache
from typing import Any

from prometheus_client import Counter, Histogram
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rollbook.api.http import metrics
from rollbook.api.http.headers import header
from rollbook.api.http.languages import asked_language, language_in
from rollbook.api.http.logs import log_request, request_id
from rollbook.api.http.problems import as_refusal, problem_response, routing_problem
from rollbook.base.errors import Unavailable
from rollbook.base.language import Phrase
from rollbook.service.runtime.tokens import ID

_HEADER = "x-request-id"
_FIT_TO_REPEAT = re.compile(r"[\w.:=-]{1,64}", re.ASCII)
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
_POLLED = frozenset({"/healthz", "/metrics"})
_SOCKET_STATUSES = {"websocket.accept": 101, "websocket.close": 403}
_LONGEST_ADDRESS = 45

_STOPPING = Phrase(
    "The server is stopping. Retry with the same idempotency key.",
    "Сервер останавливается. Повторите запрос с тем же ключом идемпотентности.",
)


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        exchange = _Exchange(scope, send)
        restore = request_id.set(exchange.id)
        asked_language.set(language_in(header(scope, "accept-language")))
        metrics.open_requests.add(exchange)
        try:
            await self._app(scope, receive, exchange.send)
        except (Exception, asyncio.CancelledError) as error:
            response = _response_to(error, scope)
            # An answer that has begun is left unfinished, so that its caller sees it cut off.
            if not exchange.status and scope["type"] == "http":
                await response(scope, receive, exchange.send)
        finally:
            metrics.open_requests.discard(exchange)
            exchange.log()
            request_id.reset(restore)


def _response_to(error: BaseException, scope: Scope) -> Response:
    if isinstance(error, HTTPException):
        return routing_problem(error, scope["method"])
    is_stopping = isinstance(error, asyncio.CancelledError)
    return problem_response(Unavailable(_STOPPING) if is_stopping else as_refusal(error))


class _Exchange:
    __slots__ = ("_began", "_method", "_scope", "_send", "id", "status")

    def __init__(self, scope: Scope, send: Send) -> None:
        self._scope, self._send, self._began = scope, send, time.perf_counter()
        self._method = method if (method := scope.get("method", "GET")) in _METHODS else "other"
        self.id = _id_of(scope)
        self.status: int | None = None

    @property
    def _route(self) -> str:
        """The pattern, since the path itself is the caller's text."""
        return getattr(self._scope.get("route"), "path", "other")

    def send(self, message: Message) -> Awaitable[None]:
        if not self.status:
            self.status = message.get("status") or _SOCKET_STATUSES[message["type"]]
            message["headers"] = [*message.get("headers", ()), (_HEADER.encode(), self.id.encode())]
            count, delays = _series(self._method, self._route, self.status)
            count.inc()
            delays.observe(time.perf_counter() - self._began)
        return self._send(message)

    def log(self) -> None:
        route = self._route
        if self.status == 200 and route in _POLLED:
            return
        fields: dict[str, Any] = {
            "method": self._method,
            "route": route,
            "status": self.status,
            "ms": round((time.perf_counter() - self._began) * 1000, 1),
        }
        if client := self._scope.get("client"):
            fields["address"] = client[0][:_LONGEST_ADDRESS]
        if ID.fullmatch(campaign_id := self._scope.get("path_params", {}).get("campaignId", "")):
            fields["campaignId"] = campaign_id
        log_request(fields)


def _id_of(scope: Scope) -> str:
    """Returns a new id, or the proxy's or caller's own, so that their logs and ours can be joined."""
    sent = header(scope, _HEADER)
    return sent if sent and _FIT_TO_REPEAT.fullmatch(sent) else random.randbytes(8).hex()


@cache
def _series(method: str, route: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.REQUESTS.labels(method, route, status), metrics.DELAYS.labels(method, route)
