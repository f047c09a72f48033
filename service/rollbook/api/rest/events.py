"""The log as server-sent events."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Send

from rollbook.api.http.bodies import encode
from rollbook.api.http.headers import header
from rollbook.api.http.problems import as_refusal
from rollbook.api.rest.answers import answer_json
from rollbook.api.rest.endpoint import Endpoint
from rollbook.base.errors import InvalidInput
from rollbook.base.language import Phrase
from rollbook.base.shapes import Input, Int
from rollbook.service.operations.review.streams import Push, follow
from rollbook.service.rows import CAMPAIGN
from rollbook.service.runtime.reader import Reader
from rollbook.service.runtime.service import Caller
from rollbook.service.views.entries import EntryEvent
from rollbook.service.views.entry_pages import EntryViews

_EVENT_STREAM = "text/event-stream"
_HEADERS = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
"""The second tells nginx to pass each event on at once."""
_KEEP_ALIVE = ": keep-alive\n\n"
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")
"""JSON may hold them as they are, but many clients would take them for the end of the line."""
_INDEX = re.compile(r"-?[0-9]{1,10}")

_NO_INDEX = Phrase(
    "Last-Event-ID must be the index of an entry.", "Last-Event-ID должен быть номером записи."
)


class EventsQuery(Input):
    after: Int | None = None
    """The index of the last entry that the listener has; -1 for none. By default, the newest."""


def _framed(reader: Reader, event: EntryEvent) -> str:
    entry = event.entry
    if entry.row:
        [[shown]] = EntryViews([reader.service.kept_entries.keep(entry.row)], reader).as_json()
    else:
        shown = answer_json(entry)
    data = (b'{"entry":%b,"receipt":%b}' % (shown, encode(event.receipt))).decode()
    data = _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", data)
    return f"id: {entry.index}\ndata: {data}\n\n"


async def _frames(pushes: AsyncGenerator[Push, None]) -> AsyncGenerator[str, None]:
    yield _KEEP_ALIVE
    try:
        async with aclosing(pushes):
            async for reader, event in pushes:
                yield _framed(reader, event) if event else _KEEP_ALIVE
    except Exception as error:
        # Only a comment: every event is an entry, and the client's next request gets the refusal in full.
        yield f": {as_refusal(error).code}\n\n"


class _EventStream(StreamingResponse):
    body_iterator: AsyncGenerator[str, None]

    async def stream_response(self, send: Send) -> None:
        """Leaves the campaign's feed as soon as the listener hangs up."""
        async with aclosing(self.body_iterator):
            await super().stream_response(send)


def _last_event_id(request: Request) -> int | None:
    sent = header(request.scope, "last-event-id")
    if sent and not _INDEX.fullmatch(sent):
        raise InvalidInput(_NO_INDEX, "Last-Event-ID")
    return int(sent) if sent else None


async def _events(request: Request, caller: Caller, query: EventsQuery) -> Response:
    # A client that reconnects by itself sends its first address again, so the header is the newer of the two.
    last = _last_event_id(request)
    pushes = await follow(caller, request.path_params["campaignId"], query.after if last is None else last)
    if request.method == "HEAD":
        return StreamingResponse((), headers=_HEADERS, media_type=_EVENT_STREAM)
    return _EventStream(_frames(pushes), headers=_HEADERS, media_type=_EVENT_STREAM)


ROUTES = [
    Endpoint(
        method="GET",
        path=CAMPAIGN + "/events",
        name="followLog",
        description="Every entry after an index (by default, from now on), in order, once each. "
        "The stream ends when the token is revoked or the server stops.",
        request=EventsQuery,
        handle=_events,
        streams={_EVENT_STREAM: 'Each event\'s `id` is an index, and its `data` is `{"entry", "receipt"}`.'},
        headers={"Last-Event-ID": "The `id` of the last event received. It overrides `after`."},
    )
]
