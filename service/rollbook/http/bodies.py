"""JSON in and out."""

import json
from typing import Any, NoReturn

import orjson
from starlette.requests import ClientDisconnect, Request

from rollbook.errors import InvalidInput, TooLarge

MOST_BYTES = 1024**2
MOST_VALUES = 50_000
"""Each wrong value costs the validator far more than its two bytes."""


class NotJson(InvalidInput):
    """Gets HTTP's 400, where other bad input gets 422."""


async def read_body(request: Request) -> bytes:
    """Refuses a body that is too large before reading it, or as soon as it shows itself to be."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > MOST_BYTES:
        raise _too_large()
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BYTES:
                raise _too_large()
    except ClientDisconnect:
        raise NotJson("The body was cut off.") from None
    return bytes(body)


def _too_large() -> TooLarge:
    return TooLarge(f"A body has at most {MOST_BYTES:,} bytes.")


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


def decode(text: bytes | str, what: str = "The body") -> Any:
    value = _parse(text, what)
    if len(text) > MOST_VALUES and _has_too_many_values(value):
        raise InvalidInput(f"{what} has more than {MOST_VALUES:,} values.")
    return value


def _has_too_many_values(whole: Any) -> bool:
    values = [whole]
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        if len(values) > MOST_VALUES:
            return True
    return False


def _parse(text: bytes | str, what: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        pass
    # The slower parser takes a byte-order mark, and a lone surrogate, which is then refused in its own field.
    try:
        return json.loads(text, parse_constant=_no_constant)
    except RecursionError:
        raise NotJson(f"{what} is nested too deeply.") from None
    except UnicodeError:
        raise NotJson(f"{what} is not in UTF-8.") from None
    except ValueError as error:
        raise NotJson(f"{what} is not JSON: {error}.") from None


def encode(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        # An error may quote a lone surrogate back, which only an escape can carry.
        return json.dumps(value).encode()
