"""The routes that carry a whole log: out as an export, and in as an import."""

from collections.abc import AsyncIterator

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse

from rollbook.api.http.bodies import CUT_OFF
from rollbook.api.http.headers import header
from rollbook.api.rest.answers import json_response
from rollbook.api.rest.endpoint import IDEMPOTENCY_KEY, Endpoint, idempotency_key
from rollbook.base.errors import InvalidInput
from rollbook.base.language import Phrase
from rollbook.service.operations.campaign.campaigns import CampaignCreated
from rollbook.service.operations.campaign.imports import ImportInput, import_campaign
from rollbook.service.operations.campaign.play_sessions import NextPlaySessionInput
from rollbook.service.operations.review.exports import (
    MEDIA_TYPES,
    Export,
    ExportFormat,
    ExportQuery,
    close_and_export,
    export_log,
)
from rollbook.service.rows import CAMPAIGN
from rollbook.service.runtime.reader import open_campaign
from rollbook.service.runtime.service import Caller
from rollbook.service.runtime.signatures import signature_of

_SIGNED_LOG = "A header, a line for each entry, and a receipt."
_NO_FORM = Phrase(
    "Send the file itself as the body, not as a form: curl --data-binary @FILE.",
    "Отправьте сам файл телом запроса, а не формой: curl --data-binary @FILE.",
)


def download_headers(filename: str) -> dict[str, str]:
    return {
        "Content-Disposition": f'attachment; filename="{filename}"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }


def refuse_forms(request: Request) -> None:
    if (header(request.scope, "content-type") or "").startswith("multipart/"):
        raise InvalidInput(_NO_FORM)


def _download(export: Export) -> Response:
    return StreamingResponse(
        export.chunks, headers=download_headers(export.filename), media_type=export.media_type
    )


async def _export(request: Request, caller: Caller, query: ExportQuery) -> Response:
    return _download(await export_log(await open_campaign(caller, request.path_params["campaignId"]), query))


async def _close_and_export(request: Request, caller: Caller, sent: NextPlaySessionInput) -> Response:
    campaign_id = request.path_params["campaignId"]
    return _download(await close_and_export(caller, campaign_id, sent, idempotency_key(request)))


async def _upload(request: Request) -> AsyncIterator[bytes]:
    refuse_forms(request)
    try:
        async for chunk in request.stream():
            yield chunk
    except ClientDisconnect:
        raise InvalidInput(CUT_OFF) from None


async def _import(request: Request, caller: Caller, sent: ImportInput) -> Response:
    declared = header(request.scope, "content-length") or ""
    size = int(declared) if declared.isdecimal() else 0
    imported = await import_campaign(caller, sent, _upload(request), idempotency_key(request), size)
    return await json_response(imported.answer, 201)


ROUTES = [
    Endpoint(
        method="GET",
        path=CAMPAIGN + "/export",
        name="exportLog",
        description=signature_of(export_log).description,
        request=ExportQuery,
        handle=_export,
        streams={
            MEDIA_TYPES[ExportFormat.JSONL]: _SIGNED_LOG,
            MEDIA_TYPES[ExportFormat.CSV]: "A row for each entry, in UTF-8 with a byte-order mark.",
            MEDIA_TYPES[ExportFormat.MARKDOWN]: "A chronicle by play session, encounter and round.",
        },
    ),
    Endpoint(
        method="POST",
        path=CAMPAIGN + "/export",
        name="closeAndExport",
        description=signature_of(close_and_export).description,
        request=NextPlaySessionInput,
        handle=_close_and_export,
        example={},
        streams={MEDIA_TYPES[ExportFormat.JSONL]: _SIGNED_LOG},
        headers=IDEMPOTENCY_KEY,
    ),
    Endpoint(
        method="POST",
        path="/v1/imports",
        name="importCampaign",
        description=signature_of(import_campaign).description,
        request=ImportInput,
        handle=_import,
        answer=CampaignCreated,
        upload=MEDIA_TYPES[ExportFormat.JSONL],
        headers=IDEMPOTENCY_KEY,
        status=201,
    ),
]
