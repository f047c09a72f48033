"""The ASGI application: all the ways in, over one service."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp

from rollbook.api import web
from rollbook.api.graphql import endpoint
from rollbook.api.graphql.sockets import Sockets
from rollbook.api.http import metrics
from rollbook.api.http.answering import Answering
from rollbook.api.http.callers import Callers, callers_of
from rollbook.api.http.headers import header
from rollbook.api.http.origins import open_to
from rollbook.api.http.rates import RateLimit
from rollbook.api.http.request_log import RequestLog
from rollbook.api.http.routing import remembering_routes
from rollbook.api.rest.router import rest_routes
from rollbook.api.webhooks import delivering
from rollbook.base.errors import Unavailable
from rollbook.base.language import Phrase
from rollbook.process.settings import Settings
from rollbook.service.operations.server.health import disk_is_full, is_healthy
from rollbook.service.runtime.service import Service

_NO_DATABASE = Phrase("The database is busy or out of reach.", "База данных занята или недоступна.")
_DISK_FULL = Phrase("The database's disk is full.", "На диске базы данных нет места.")


async def _health(request: Request) -> Response:
    service = callers_of(request).service
    if disk_is_full(service):
        raise Unavailable(_DISK_FULL)
    if not await is_healthy(service):
        raise Unavailable(_NO_DATABASE)
    return JSONResponse({"status": "ok"})


async def _metrics(request: Request) -> Response:
    caller = await callers_of(request).identify(request)
    await caller.require_operator()
    text, media_type = metrics.report(caller.service, header(request.scope, "accept") or "")
    return Response(text, media_type=media_type)


def create_app(service: Service, settings: Settings) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with service, delivering(service), metrics.measuring(service):
            yield

    class Application(Starlette):
        def build_middleware_stack(self) -> ASGIApp:
            """`RequestLog` answers for all errors. In this order, other sites' pages can read that too."""
            return open_to(settings.cors_origins, RequestLog(remembering_routes(self.router)))

    app = Application(
        routes=[
            Route("/graphql", Answering(endpoint.answer), methods=["GET", "POST"]),
            WebSocketRoute("/graphql", Sockets(settings.cors_origins)),
            *rest_routes(),
            Route("/healthz", _health),
            Route("/metrics", _metrics),
            *web.ROUTES,
        ],
        lifespan=lifespan,
    )
    app.state["callers"] = Callers(service, RateLimit(settings.rate_limit))
    return app
