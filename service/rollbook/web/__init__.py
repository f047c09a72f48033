"""The page at `/`: plain files that use only the public API."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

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


class _File(NamedTuple):
    body: bytes
    headers: dict[str, str]


def _read(path: Path) -> _File:
    """The ETag comes from the content, so that all servers of one version agree on it."""
    body = path.read_bytes()
    etag = f'"{hashlib.sha256(body).hexdigest()[:20]}"'
    return _File(body, {**_HEADERS, "Content-Type": _TYPES[path.suffix], "ETag": etag})


@cache
def _files() -> dict[str, _File]:
    """They are small and many, and `StaticFiles` would go to a thread for each several times over."""
    paths = (path for path in _FOLDER.rglob("*") if path.suffix in _TYPES)
    return {path.relative_to(_FOLDER).as_posix(): _read(path) for path in paths}


async def _serve(request: Request) -> Response:
    file = _files().get(request.path_params.get("name", "index.html"))
    if file is None:
        raise HTTPException(404)
    if file.headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=file.headers)
    return Response(file.body, headers=file.headers)


ROUTES: list[BaseRoute] = [Route("/", _serve), Route("/static/{name:path}", _serve)]
