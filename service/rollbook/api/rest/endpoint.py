"""A route: enough to serve it and to describe it."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args, get_origin

from starlette.requests import Request
from starlette.responses import Response

from rollbook.api.http.bodies import decode, read_body
from rollbook.api.http.callers import callers_of
from rollbook.api.http.headers import header
from rollbook.api.rest.answers import json_response
from rollbook.api.rest.parameters import Counting, Parameters, Wording
from rollbook.base.shapes import Input, Shape
from rollbook.base.shares import by_size
from rollbook.service.rows import Row
from rollbook.service.runtime.crowds import crowd
from rollbook.service.runtime.reader import open_campaign
from rollbook.service.runtime.runner import Answered
from rollbook.service.runtime.service import Caller
from rollbook.service.runtime.signatures import signature_of
from rollbook.service.views.paging import Page, Slicing, slice_of


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    method: str
    path: str
    name: str
    """Its `operationId`."""
    description: str
    request: type[Input]
    """Read from the path, and then from the JSON body if there is one, or else from the query."""
    handle: Callable[[Request, Caller, Any], Awaitable[Response]]
    example: dict[str, Any] | None = None
    """A JSON body, if it takes one."""
    answer: Any = None
    """The annotation of an answer in JSON."""
    streams: Mapping[str, str] = field(default_factory=dict)
    """Answers that are not JSON: a description for each media type."""
    upload: str | None = None
    """The media type of a body that `handle` reads for itself."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """Those that `handle` reads, with their descriptions."""
    extras: tuple[type[Input], ...] = ()
    """Query parameters about the answer's form, beside the language."""
    status: int = 200
    public: bool = False

    @property
    def has_json_body(self) -> bool:
        return self.method in ("POST", "PATCH") and self.upload is None

    @cached_property
    def parameters(self) -> Parameters:
        extras: tuple[type[Input], ...] = (Wording, *self.extras)
        return Parameters(self.request, self.path, in_query=not self.has_json_body, extras=extras)

    async def serve(self, request: Request) -> Response:
        query = self.parameters.read_query(request)
        caller = await callers_of(request).identify(request, language=query.extra(Wording).language)
        if not self.public:
            caller.required_token()
        # Some clients cannot send a body with DELETE, and others expect to.
        takes_body = self.has_json_body or self.method == "DELETE"
        body = await read_body(request) if takes_body else b""
        request.state.query = query
        await crowd.line_up()
        sent = await by_size(len(body) // 10, lambda: query.request(decode(body) if body.strip() else {}))
        await crowd.keep_in_step(takes_body)
        return await self.handle(request, caller, sent)


IDEMPOTENCY_KEY = {
    "Idempotency-Key": "Any text of the caller's. A repeat with it does nothing a second time."
}


def idempotency_key(request: Request) -> str | None:
    """Read as UTF-8 where it can be, so that it is the same key as in GraphQL."""
    key = header(request.scope, "idempotency-key")
    try:
        return key and key.encode("latin-1").decode()
    except UnicodeError:
        return key


def calling(row: Row) -> Endpoint:
    """Makes the route that calls a row's operation."""
    operation, signature = row.operation, signature_of(row.operation)
    listed = get_args(signature.answer)[0] if get_origin(signature.answer) is list else None
    # Every list of objects has the one form, even if GraphQL always gives it whole.
    as_page = listed is not None and issubclass(listed, Shape)
    counted = (Counting,) if as_page or get_origin(signature.answer) is Page else ()
    status = 201 if row.method == "POST" and signature.keyed else 200

    async def handle(request: Request, caller: Caller, sent: Input) -> Response:
        campaign = [request.path_params["campaignId"]] if signature.in_campaign else []
        key = [idempotency_key(request)] if signature.keyed else []
        if signature.reads:
            answer = await operation(await open_campaign(caller, *campaign), sent)
        else:
            answer = await operation(caller, *campaign, sent, *key)
        if as_page:
            answer = slice_of(request.state.query.extra(Slicing), answer)
        if isinstance(answer, Page) and request.state.query.extra(Counting).count:
            return await json_response(answer, status, await answer.count())
        return await json_response(answer.answer if isinstance(answer, Answered) else answer, status)

    return Endpoint(
        method=row.method,
        path=row.path,
        name=row.name,
        example=row.example,
        description=signature.description,
        request=signature.request,
        answer=Page[listed] if as_page else signature.answer,  # type: ignore[valid-type]
        handle=handle,
        headers=IDEMPOTENCY_KEY if signature.keyed else {},
        extras=(Slicing, *counted) if as_page else counted,
        status=status,
        public=row.public,
    )
