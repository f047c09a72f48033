"""The page at `/` and the panel at `/panel`: plain files that use only the public API."""

import hashlib
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import orjson
import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from rollbook.api.http.bodies import read_body
from rollbook.api.http.callers import callers_of
from rollbook.api.http.headers import header
from rollbook.api.web import addons
from rollbook.base.shares import off_the_loop
from rollbook.campaign.entry import REFEREE_VERSION
from rollbook.campaign.kinds import VOIDABLE, EntryKind
from rollbook.commands.moves.verbs import VERBS, command_words
from rollbook.games.registry import SYSTEMS

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    # The browser itself then refuses to parse any string as markup.
    "require-trusted-types-for 'script'",
)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer"}
# The system's own table may be missing or wrong, and a browser runs no module of another type.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_FOLDER = Path(__file__).with_name("static")


class _File(NamedTuple):
    body: bytes
    headers: dict[str, str]


def _file(name: str, body: bytes, caching: str) -> _File:
    """Adds the headers. The ETag comes from the content, so that all servers of one version agree on it."""
    framing = "frame-ancestors *" if name == "panel.html" else "frame-ancestors 'none'"
    own = {
        "Content-Security-Policy": "; ".join([*_POLICY, framing]),
        "Content-Type": _TYPES[Path(name).suffix],
        "Cache-Control": caching,
        "ETag": f'"{_digest(body)}"',
    }
    return _File(body, _HEADERS | own)


def _digest(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()[:20]


def _bodies() -> dict[str, bytes]:
    """Reads the page's files, and adds what the page must know of the server's code."""
    paths = sorted(path for path in _FOLDER.rglob("*") if path.suffix in _TYPES)
    known = {"kinds": list(EntryKind), "systems": list(SYSTEMS), "referee": REFEREE_VERSION}
    known["voidable"] = sorted(VOIDABLE)
    usages = [
        {
            "words": each.words.written,
            "EN": [each.example.en, each.help.en],
            "RU": [each.example.ru, each.help.ru],
        }
        for each in VERBS
        if each.words
    ]
    return {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths} | {
        "known.json": orjson.dumps(known),
        "commands.json": orjson.dumps(command_words() | {"usages": usages}),
    }


@cache
def _files() -> dict[str, _File]:
    """Holds the files in memory. `StaticFiles` would go to a thread several times for each.

    The pages name them under a digest of them all, so a browser that comes back asks for the page alone.
    """
    bodies = _bodies()
    version = _digest(b"".join(bodies.values()))
    files = {}
    for name, body in bodies.items():
        if name.endswith(".html"):
            files[name] = _file(name, body.replace(b'"static/', f'"static/{version}/'.encode()), "no-cache")
        else:
            files[name] = _file(name, body, "no-cache")
            files[f"{version}/{name}"] = _file(name, body, "max-age=31536000, immutable")
    return files


async def _serve(page: str | None, request: Request) -> Response:
    name = page or request.path_params["name"]
    file = _files().get(name) if page or not name.endswith(".html") else None
    if file is None:
        raise HTTPException(404)
    if file.headers["ETag"] in (header(request.scope, "if-none-match") or ""):
        return Response(status_code=304, headers=file.headers)
    return Response(file.body, headers=file.headers)


async def _qr_code(request: Request) -> Response:
    """Answers with the dark modules of each row. The text comes as the body, which no log holds."""
    await callers_of(request).identify(request)
    code = await off_the_loop(partial(segno.make_qr, await read_body(request, 400)))
    return JSONResponse([[bool(each) for each in row] for row in code.matrix])


ROUTES: list[BaseRoute] = [
    Route("/", partial(_serve, "index.html")),
    Route("/panel", partial(_serve, "panel.html")),
    Route("/static/{name:path}", partial(_serve, None)),
    Route("/qr-code", _qr_code, methods=["POST"]),
    *addons.ROUTES,
]
