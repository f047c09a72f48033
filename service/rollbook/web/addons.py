"""What a virtual tabletop installs in order to show the panel."""

import io
import json
import zipfile
from importlib.metadata import version
from pathlib import Path

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

_MOD = Path(__file__).with_name("planarally")
_ABOUT = "Rolls by your game's rules, into a log that every player can verify."


async def _planarally(request: Request) -> Response:
    """A mod is a zip file. This one is told the address that it was fetched from."""
    packed, address = io.BytesIO(), str(request.base_url)
    about = {"name": "Rollbook", "tag": "rollbook", "version": version("rollbook"), "author": "Rollbook"}
    about |= {"apiSchema": "1", "shortDescription": _ABOUT, "description": _ABOUT}
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "mod.toml", "[mod]\n" + "".join(f"{key} = {json.dumps(text)}\n" for key, text in about.items())
        )
        script = (_MOD / "index.js").read_text("utf-8")
        archive.writestr("index.js", script.replace('"http://127.0.0.1:8000/"', json.dumps(address)))
        archive.write(_MOD / "index.css", "index.css")
    headers = {"Content-Disposition": 'attachment; filename="rollbook.pam"', "Cache-Control": "no-store"}
    return Response(packed.getvalue(), headers=headers, media_type="application/zip")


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


ROUTES = [Route("/addons/planarally.pam", _planarally), Route("/addons/owlbear.json", _owlbear)]
