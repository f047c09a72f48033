"""GraphQL over HTTP, as its specification has it."""

from functools import lru_cache
from importlib.resources import files
from typing import Any

from graphql import ExecutionResult, GraphQLError, OperationType
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from rollbook.api.graphql.errors import EMPTY_QUERY, refusal_error
from rollbook.api.graphql.limits import admit
from rollbook.api.graphql.schema import build_schema
from rollbook.api.http.bodies import NotJson, decode, encode, read_body
from rollbook.api.http.callers import callers_of
from rollbook.api.http.headers import header
from rollbook.api.http.problems import HEADERS, STATUSES, status_of
from rollbook.base.errors import Code, InvalidInput, Refusal
from rollbook.base.language import Phrase
from rollbook.service.runtime.crowds import crowd

_JSON = "application/json"
_GRAPHQL_JSON = "application/graphql-response+json"
_PARAMETERS = {"query": str, "operationName": str, "variables": dict, "extensions": dict}
_RETRY_LATER = {Code.RATE_LIMITED, Code.UNAVAILABLE}

_NOT_JSON = Phrase(
    'Send the request with "Content-Type: {type}".', "Отправьте запрос с «Content-Type: {type}»."
)
_USE_POST = Phrase("Send a mutation with POST.", "Мутации отправляются методом POST.")
_USE_A_SOCKET = Phrase(
    "Send a subscription over a WebSocket (graphql-transport-ws).",
    "Подписки отправляются через WebSocket (graphql-transport-ws).",
)

_NO_QUERY = Phrase(
    'A GraphQL request is an object with a "query".', "Запрос GraphQL — это объект с полем «query»."
)
_NO_BATCHES = Phrase(
    "Batches are not taken. Send each operation in a request of its own.",
    "Пакеты запросов не принимаются. Отправляйте каждую операцию отдельным запросом.",
)
_NO_PERSISTED_QUERIES = {
    "errors": [
        {"message": "PersistedQueryNotSupported", "extensions": {"code": "PERSISTED_QUERY_NOT_SUPPORTED"}}
    ]
}
"""On these very words, Apollo and urql send the whole query."""
_NO_TEXT = Phrase('"{name}" must be a string.', "«{name}» должно быть строкой.")
_NO_OBJECT = Phrase('"{name}" must be an object.', "«{name}» должно быть объектом.")


async def answer(request: Request) -> Response:
    accepted = header(request.scope, "accept") or ""
    if request.method != "POST" and "query" not in request.query_params and "text/html" in accepted:
        return HTMLResponse(files("rollbook.api.graphql").joinpath("graphiql.html").read_bytes())
    media_type = _media_type(accepted)
    status, body = await _run(request, media_type)
    headers = {"Allow": "POST"} if status == 405 else HEADERS.get(status)
    return Response(encode(body), status, headers, f"{media_type}; charset=utf-8")


@lru_cache(maxsize=64)
def _media_type(accepted: str) -> str:
    """Returns the newer type only to a client that names it, and likes it no less than plain JSON."""
    liked = parse_accept_header(accepted, MIMEAccept)
    named = dict(liked).get(_GRAPHQL_JSON) or dict(liked).get(f"{_GRAPHQL_JSON}; charset=utf-8", 0)
    return _GRAPHQL_JSON if named and named >= liked.quality(_JSON) else _JSON


async def _run(request: Request, media_type: str) -> tuple[int, dict[str, Any]]:
    posted = request.method == "POST"
    if posted and (header(request.scope, "content-type") or "").partition(";")[0].strip().lower() != _JSON:
        return 415, _refused(InvalidInput(_NOT_JSON, type=_JSON))
    try:
        sent = decode(await read_body(request)) if posted else _from_address(request)
        if _is_only_a_hash(sent):
            return 200, _NO_PERSISTED_QUERIES
        _check(sent)
    except Refusal as refusal:
        return status_of(refusal), _refused(refusal)
    schema, name, variables = build_schema(), sent.get("operationName"), sent.get("variables")
    try:
        caller = await callers_of(request).identify(request)
        admitted = await admit(schema, caller, sent["query"], name, variables)
    except (Refusal, GraphQLError) as error:
        result = ExecutionResult(None, [refusal_error(error) if isinstance(error, Refusal) else error])
    else:
        if admitted.kind is OperationType.SUBSCRIPTION:
            return 400, _refused(InvalidInput(_USE_A_SOCKET))
        if admitted.kind is OperationType.MUTATION and not posted:
            return 405, _refused(InvalidInput(_USE_POST))
        await crowd.line_up()
        result = await schema.run(admitted, name, variables)
    return _answered(result, media_type)


def _answered(result: ExecutionResult, media_type: str) -> tuple[int, dict[str, Any]]:
    if not result.errors:
        return 200, {"data": result.data}
    body: dict[str, Any] = {"errors": [error.formatted for error in result.errors]}
    ran = any(error.path for error in result.errors)
    if ran:
        body["data"] = result.data
    answered = any(value is not None for value in (result.data or {}).values())
    if not answered and (code := _code(result.errors[0])) in _RETRY_LATER:
        return STATUSES[code], body
    return 200 if ran or media_type == _JSON else 400, body


def _code(error: GraphQLError) -> Code:
    return Code((error.extensions or {})["code"])


def _refused(refusal: Refusal) -> dict[str, Any]:
    return {"errors": [refusal_error(refusal).formatted]}


def _from_address(request: Request) -> dict[str, Any]:
    return {
        name: decode(text, name) if _PARAMETERS.get(name) is dict else text
        for name, text in request.query_params.items()
        if text
    }


def _is_only_a_hash(sent: Any) -> bool:
    match sent:
        case {"extensions": {"persistedQuery": _}}:
            return not sent.get("query")
    return False


def _check(sent: Any) -> None:
    if isinstance(sent, list):
        raise NotJson(_NO_BATCHES)
    if not isinstance(sent, dict) or sent.get("query") is None:
        raise NotJson(_NO_QUERY, "query")
    for name, kind in _PARAMETERS.items():
        if not isinstance(sent.get(name), kind | None):
            raise NotJson(_NO_TEXT if kind is str else _NO_OBJECT, name, name=name)
    if not sent["query"]:
        raise NotJson(EMPTY_QUERY, "query")
