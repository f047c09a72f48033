"""What a virtual tabletop installs in order to show the panel, or to draw its dice."""

import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from rollbook.api.http.headers import header

_MOD = Path(__file__).with_name("planarally")
_FOUNDRY = Path(__file__).with_name("foundry")
_UNCACHED = {"Cache-Control": "no-store"}
_ABOUT = "Rolls by your game's rules, into a log that every player can verify."


def _address(request: Request) -> str:
    """Returns the address that the browser asked for.

    Any proxy is believed, listed or not: as with `Host`, a liar spoils only their own download.
    """
    scheme, host = (
        (header(request.scope, f"x-forwarded-{name}") or "").partition(",")[0].strip()
        for name in ("proto", "host")
    )
    url = request.base_url
    return str(url.replace(scheme="https" if scheme == "https" else url.scheme, netloc=host or url.netloc))


def _zipped(filename: str, files: dict[str, str]) -> Response:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            # A bare name would be stamped with the time.
            archive.writestr(zipfile.ZipInfo(name), text)
    headers = {"Content-Disposition": f'attachment; filename="{filename}"', **_UNCACHED}
    return Response(packed.getvalue(), headers=headers, media_type="application/zip")


async def _planarally(request: Request) -> Response:
    """A mod is a zip file. PlanarAlly knows one by its hash, so the same address gives the same bytes."""
    about = {"name": "Rollbook", "tag": "rollbook", "version": version("rollbook"), "author": "Rollbook"}
    about |= {"apiSchema": "1", "shortDescription": _ABOUT, "description": _ABOUT}
    script = (_MOD / "index.js").read_text("utf-8")
    files = {
        "mod.toml": "[mod]\n" + "".join(f"{key} = {json.dumps(text)}\n" for key, text in about.items()),
        "index.js": script.replace('"http://127.0.0.1:8000/"', json.dumps(_address(request))),
        "index.css": (_MOD / "index.css").read_text("utf-8"),
    }
    return _zipped("rollbook.pam", files)


def _foundry_manifest(request: Request) -> dict[str, object]:
    """Returns the module's manifest. It names no `verified` version, since it has been run in none."""
    address = _address(request)
    return {
        "id": "rollbook",
        "title": "Rollbook",
        "description": "Fair dice, from a log that every player can verify.",
        "version": version("rollbook"),
        "compatibility": {"minimum": "13"},
        "esmodules": ["index.js"],
        "languages": [
            {"lang": code, "name": name, "path": f"{code}.json"}
            for code, name in (("en", "English"), ("ru", "Русский"))
        ],
        "url": address,
        "manifest": f"{address}addons/foundry/module.json",
        "download": f"{address}addons/foundry/module.zip",
    }


async def _foundry_json(request: Request) -> Response:
    return JSONResponse(_foundry_manifest(request), headers=_UNCACHED)


async def _foundry_zip(request: Request) -> Response:
    files = {path.name: path.read_text("utf-8") for path in sorted(_FOUNDRY.glob("*.js*"))}
    return _zipped("rollbook.zip", files | {"module.json": json.dumps(_foundry_manifest(request))})


async def _owlbear(request: Request) -> Response:
    action = {
        "title": "Rollbook",
        "icon": "/static/icon.svg",
        "popover": "/panel",
        "width": 380,
        "height": 700,
    }
    about = {"name": "Rollbook", "version": version("rollbook"), "manifest_version": 1, "description": _ABOUT}
    return JSONResponse(about | {"action": action}, headers={"Access-Control-Allow-Origin": "*"})


ROUTES = [
    Route("/addons/planarally.pam", _planarally),
    Route("/addons/owlbear.json", _owlbear),
    Route("/addons/foundry/module.json", _foundry_json),
    Route("/addons/foundry/module.zip", _foundry_zip),
]
