"""Letting other sites' pages call the APIs."""

from collections.abc import Awaitable, Sequence

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from rollbook.api.http.headers import header


def open_to(origins: Sequence[str], app: ASGIApp) -> ASGIApp:
    """Adds CORS to an application. A POST without an origin needs none: no browser sends or caches it."""
    with_cors = CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=["*"],
        allow_headers=["*"],
        expose_headers=["Retry-After", "Content-Disposition", "X-Request-Id"],
        allow_private_network=True,
    )

    def serve(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        is_exempt = scope.get("method") == "POST" and header(scope, "origin") is None
        return (app if is_exempt else with_cors)(scope, receive, send)

    return serve
