"""JSON in and out."""

import json
from typing import Any, NoReturn

import orjson
from starlette.requests import Request

from rollbook.api.http.headers import header
from rollbook.base.errors import InvalidInput, TooLarge
from rollbook.base.language import Phrase

MOST_BYTES = 1024**2
MOST_VALUES = 50_000
"""Each wrong value costs the validator far more than its two bytes."""

_BODY = Phrase("The body", "Тело запроса")
CUT_OFF = Phrase("The body was cut off.", "Тело запроса оборвалось.")
_TOO_LARGE = Phrase("A body has at most {most:,} bytes.", "В теле запроса не больше {most} байт.")
_TOO_MANY = Phrase("{what} has more than {most:,} values.", "{what}: значений больше {most}.")
_NESTED = Phrase("{what} is nested too deeply.", "{what}: слишком глубокая вложенность.")
_NOT_UTF_8 = Phrase("{what} is not in UTF-8.", "{what}: кодировка не UTF-8.")
_NOT_JSON = Phrase("{what} is not JSON: {why}.", "{what}: это не JSON ({why}).")


class NotJson(InvalidInput):
    """Gets HTTP's 400, where other bad input gets 422."""


async def read_body(request: Request, most: int = MOST_BYTES) -> bytes:
    """Refuses a body that is too large before reading it, or as soon as it shows itself to be."""
    declared = header(request.scope, "content-length") or ""
    if declared.isdecimal() and int(declared) > most:
        raise TooLarge(_TOO_LARGE, most=most)
    body = bytearray()
    while (message := await request.receive())["type"] == "http.request":
        body += message["body"]
        if len(body) > most:
            raise TooLarge(_TOO_LARGE, most=most)
        if not message["more_body"]:
            return bytes(body)
    raise NotJson(CUT_OFF)


def _no_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON value")


_DECODER = json.JSONDecoder(parse_constant=_no_constant)


def decode(text: bytes | str, what: Phrase | str = _BODY) -> Any:
    """Reads JSON. It takes a byte-order mark, and leaves a lone surrogate to its own field."""
    try:
        if isinstance(text, bytes):
            text = text.decode(json.detect_encoding(text), "surrogatepass")
        value = _DECODER.decode(text)
    except RecursionError:
        raise NotJson(_NESTED, what=what) from None
    except UnicodeError:
        raise NotJson(_NOT_UTF_8, what=what) from None
    except ValueError as error:
        raise NotJson(_NOT_JSON, what=what, why=error) from None
    if len(text) > MOST_VALUES and _has_too_many_values(value):
        raise InvalidInput(_TOO_MANY, what=what, most=MOST_VALUES)
    return value


def _has_too_many_values(whole: Any) -> bool:
    values = [whole]
    for value in values:
        if isinstance(value, dict | list):
            values.extend(value.values() if isinstance(value, dict) else value)
        if len(values) > MOST_VALUES:
            return True
    return False


def encode(value: Any) -> bytes:
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:
        # An error may quote a lone surrogate back, which only an escape can carry.
        return json.dumps(value).encode()
