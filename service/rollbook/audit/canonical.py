"""The bytes that are hashed."""

from typing import Any

import orjson


def tag(purpose: str) -> bytes:
    """Keeps a hash made for one purpose from ever serving another."""
    return b"rollbook/1/" + purpose.encode("ascii") + b"\0"


def canonical(value: Any) -> bytes:
    """The RFC 8785 form of a value that has no floats and only ASCII keys, as all that we write has.

    For such values it is sorted compact JSON, which orjson writes many times faster than a general
    canonicaliser. The tests hold the two equal.
    """
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER)
