"""Finding a request's route again. Starlette tries each of some hundred routes in turn, for every request."""

from collections.abc import Awaitable
from functools import lru_cache

from starlette.routing import Match, Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

_LONGEST_PATH = 200


def remembering_routes(router: Router) -> ASGIApp:
    """Returns an application that routes as the router does, and leaves to it all that has no `Route`."""

    @lru_cache(maxsize=4096)
    def find(method: str, path: str) -> Scope | None:
        for route in router.routes:
            match, found = route.matches({"type": "http", "method": method, "path": path})
            if match is Match.FULL:
                return {**found, "route": route} if isinstance(route, Route) else None
        return None

    def serve(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        is_usual = scope["type"] == "http" and len(scope["path"]) <= _LONGEST_PATH
        if is_usual and (found := find(scope["method"], scope["path"])):
            scope.update(found)
            app: ASGIApp = found["route"].app
            return app(scope, receive, send)
        return router.app(scope, receive, send)

    return serve
