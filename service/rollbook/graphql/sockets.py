"""GraphQL over a WebSocket, in the graphql-transport-ws protocol."""

import json
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from datetime import timedelta
from typing import Any, cast

from graphql import GraphQLError
from starlette.requests import Request
from starlette.responses import Response
from starlette.websockets import WebSocket
from strawberry.asgi import GraphQL
from strawberry.schema import BaseSchema
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.types.execution import PreExecutionError

from rollbook.errors import InvalidInput
from rollbook.graphql.errors import refusal_error
from rollbook.graphql.schema import build_schema
from rollbook.http.bodies import decode, encode
from rollbook.http.door import door_of
from rollbook.operations.service import Caller

MOST_OPERATIONS = 100
"""At once, on one connection."""


class _Connection:
    """Admits the caller again for each operation."""

    def __init__(self, socket: Request | WebSocket) -> None:
        self._socket = socket
        self.connection_params: dict[str, Any] = {}
        self.operations = 0

    def __call__(self) -> Caller:
        sent = self.connection_params
        return door_of(self._socket).admit(
            self._socket, sent.get("authorization") or sent.get("Authorization")
        )


class _Refusing:
    """The schema, as a socket uses it. Strawberry would answer the guard's refusal with a bare `complete`."""

    async def stream(self, query: str, **request: Any) -> AsyncGenerator[object, None]:
        return self._results(query, request["context_value"], request)

    async def _results(
        self, query: str, connection: _Connection, request: dict[str, Any]
    ) -> AsyncGenerator[object, None]:
        connection.operations += 1
        try:
            if connection.operations > MOST_OPERATIONS:
                raise refusal_error(
                    InvalidInput(
                        f"A socket carries at most {MOST_OPERATIONS} operations at once. End one first."
                    )
                )
            async with aclosing(await build_schema().stream(query, **request)) as results:
                async for result in results:
                    yield result
        except GraphQLError as refusal:
            yield PreExecutionError(None, [refusal])
        finally:
            connection.operations -= 1


class Sockets(GraphQL[_Connection, None]):
    def __init__(self, origins: Sequence[str]) -> None:
        super().__init__(
            cast(BaseSchema, _Refusing()),
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=timedelta(seconds=10),
            max_subscriptions_per_connection=None,
        )
        self._origins = frozenset(origins)

    def is_websocket_origin_allowed(self, request: WebSocket, origin: str) -> bool:
        return not self._origins.isdisjoint(("*", origin.lower()))

    async def get_context(self, request: Request | WebSocket, response: Response | WebSocket) -> _Connection:
        return _Connection(request)

    def encode_json(self, data: object) -> str:
        return encode(data).decode()

    def decode_json(self, data: str | bytes) -> object:
        """Strawberry trusts a message's form, and closes with the protocol's 4400 only on this error."""
        try:
            message = decode(data)
        except InvalidInput:
            message = None
        if not _is_well_formed(message):
            raise json.JSONDecodeError("Not a message of graphql-transport-ws", "", 0)
        return message


def _is_well_formed(message: Any) -> bool:
    match message:
        case {"type": "subscribe", "id": str(), "payload": {"query": str()} as payload}:
            return isinstance(payload.get("variables"), dict | None) and isinstance(
                payload.get("operationName"), str | None
            )
        case {"type": "complete", "id": str()} | {"type": "connection_init" | "ping" | "pong"}:
            return True
    return False
