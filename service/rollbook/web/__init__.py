"""The page at `/`: plain files that use only the public API."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.staticfiles import StaticFiles

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The browser itself then refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # The names carry no version, so each use is checked against the ETag.
    "Cache-Control": "no-cache",
}
# The system's own table may be missing or wrong, and a browser runs no module of another type.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_FOLDER = Path(__file__).with_name("static")
_FILES = StaticFiles(directory=_FOLDER)
_NAMES = frozenset(
    path.relative_to(_FOLDER).as_posix() for path in _FOLDER.rglob("*") if path.suffix in _TYPES
)


async def _file(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if name not in _NAMES:
        raise HTTPException(404)
    response = await _FILES.get_response(name, request.scope)
    response.headers.update({**_HEADERS, "Content-Type": _TYPES[Path(name).suffix]})
    return response


ROUTES: list[BaseRoute] = [Route("/", _file), Route("/static/{name:path}", _file)]
