"""The bytes that are hashed, and the JSON that has such bytes."""

import json
import re
from typing import Any, NoReturn

import orjson
import rfc8785


class NotCanonical(ValueError):
    """Well-formed JSON that the log's format forbids. The text says what it holds."""


def tag(purpose: str) -> bytes:
    """Keeps a hash made for one purpose from ever serving another."""
    return b"rollbook/1/" + purpose.encode("ascii") + b"\0"


def canonical(value: Any) -> bytes:
    """The RFC 8785 form of a value that has no floats.

    That is nearly always sorted compact JSON, which orjson writes many times faster than rfc8785 does.
    """
    try:
        written = orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
    except orjson.JSONEncodeError:
        return _by_the_book(value)
    # orjson sorts by code points and the RFC by UTF-16 units, which differ only for U+E000 to U+FFFF.
    return _by_the_book(value) if 0xEE in written or 0xEF in written else written


def _by_the_book(value: Any) -> bytes:
    try:
        return rfc8785.dumps(value)
    except rfc8785.IntegerDomainError:
        raise NotCanonical("an integer beyond 2^53 - 1") from None
    except (rfc8785.CanonicalizationError, UnicodeError):
        raise NotCanonical("a lone surrogate") from None
    except RecursionError:
        raise NotCanonical("lists or objects nested too deeply") from None


def _refuse_float(text: str) -> NoReturn:
    raise NotCanonical(f"the number {text[:30]}, which is not written as an integer")


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = next(key for (key, _), kept in zip(pairs, [*members, None], strict=False) if key != kept)
        raise NotCanonical(f'the key "{repeated[:50]}" twice')
    return members


_STRICT = json.JSONDecoder(
    object_pairs_hook=_refuse_repeats, parse_float=_refuse_float, parse_constant=_refuse_float
)
_OUTLINE = bytes.maketrans(b".:[]}\n", b"e,,,,,")
_FLOAT = re.compile(b",ee?,")


def _may_hold_a_float(written: bytes) -> bool:
    """Without digits and signs, a float is a point, an `e` or both between two separators."""
    return _FLOAT.search(b"," + written.translate(_OUTLINE, b"+-0123456789")) is not None


def read_json(text: str) -> Any:
    """Refuses floats and repeated keys, which two readers could take for different values."""
    # An export as it was written is what orjson writes again, so no key in it is repeated.
    try:
        written = orjson.dumps(value := orjson.loads(text), option=orjson.OPT_APPEND_NEWLINE)
        if written == text.encode() and not _may_hold_a_float(written):
            return value
    except (orjson.JSONDecodeError, orjson.JSONEncodeError):
        pass
    try:
        return _STRICT.decode(text)
    except RecursionError:
        raise NotCanonical("lists or objects nested too deeply") from None
