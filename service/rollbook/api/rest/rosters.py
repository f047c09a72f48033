"""The routes that carry a spreadsheet of characters."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from rollbook.api.http.bodies import encode, read_body
from rollbook.api.http.headers import header
from rollbook.api.http.problems import as_refusal, problem_of, status_of
from rollbook.api.rest.answers import answer_json
from rollbook.api.rest.endpoint import IDEMPOTENCY_KEY, Endpoint, idempotency_key
from rollbook.api.rest.transfer import download_headers, refuse_forms
from rollbook.base.shares import paced
from rollbook.commands.rosters.tables import MOST_BYTES
from rollbook.service.operations.play.rosters import (
    ExportRosterQuery,
    Progress,
    RosterFormat,
    RosterQuery,
    export_roster,
    import_roster,
)
from rollbook.service.rows import CAMPAIGN
from rollbook.service.runtime.reader import open_campaign
from rollbook.service.runtime.service import Caller
from rollbook.service.runtime.signatures import prose
from rollbook.service.views.rosters import RosterRecorded

_PROGRESS_SECONDS = 0.2
_MEDIA_TYPES = {
    RosterFormat.CSV: "text/csv",
    RosterFormat.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


async def _import(request: Request, caller: Caller, query: RosterQuery) -> Response:
    refuse_forms(request)
    upload, campaign_id = partial(read_body, request, MOST_BYTES), request.path_params["campaignId"]
    progress = Progress()
    work = import_roster(caller, campaign_id, query, upload, idempotency_key(request), progress)
    task = asyncio.ensure_future(work)
    if query.progress:
        awaited: list[asyncio.Future[Any]] = [task, progress.begun]
        await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
        if progress.begun.done():
            return StreamingResponse(_with_progress(task, progress), media_type="application/x-ndjson")
    status = 200 if query.dry_run or query.preview else 201
    return StreamingResponse(paced(_parts(await task)), status, media_type="application/json")


async def _with_progress(task: asyncio.Future[RosterRecorded], progress: Progress) -> AsyncIterator[bytes]:
    try:
        while True:
            yield encode({"done": progress.done, "total": progress.begun.result()}) + b"\n"
            if (await asyncio.wait([task], timeout=_PROGRESS_SECONDS))[0]:
                break
    finally:
        task.cancel()  # A write that has begun is seen through all the same.
    if error := task.exception():
        yield encode(problem_of(refusal := as_refusal(error), status_of(refusal)))
    else:
        async for part in paced(_parts(task.result())):
            yield part


def _parts(answer: RosterRecorded) -> Iterator[bytes]:
    """Yields its JSON a character at a time, since that of a bestiary is tens of megabytes."""
    yield b'{"characters":['
    for place, each in enumerate(answer.characters):
        # What is worked out from a sheet is kept for as long as the sheet is, and a copy is not.
        yield b"," * bool(place) + answer_json(each.but(sheet=each.sheet and each.sheet.model_copy()))
    yield b"]," + answer.model_dump_json(exclude={"characters"}).removeprefix("{").encode()


async def _export(request: Request, caller: Caller, query: ExportRosterQuery) -> Response:
    accepted = _MEDIA_TYPES[RosterFormat.XLSX] in (header(request.scope, "accept") or "")
    kind = query.format or (RosterFormat.XLSX if accepted else RosterFormat.CSV)
    content = await export_roster(
        await open_campaign(caller, request.path_params["campaignId"]), query.but(format=kind)
    )
    return Response(content, headers=download_headers(f"roster.{kind}"), media_type=_MEDIA_TYPES[kind])


ROUTES = [
    Endpoint(
        method="POST",
        path=CAMPAIGN + "/roster",
        name="importRoster",
        description=prose(import_roster.__doc__),
        request=RosterQuery,
        handle=_import,
        answer=RosterRecorded,
        upload=_MEDIA_TYPES[RosterFormat.CSV],
        headers=IDEMPOTENCY_KEY,
        status=201,
    ),
    Endpoint(
        method="GET",
        path=CAMPAIGN + "/roster",
        name="exportRoster",
        description=prose(export_roster.__doc__),
        request=ExportRosterQuery,
        handle=_export,
        streams=dict.fromkeys(_MEDIA_TYPES.values(), "A row of headings, and a row for each character."),
    ),
]
