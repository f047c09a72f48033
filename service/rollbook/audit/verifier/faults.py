"""The two ways in which a verification ends badly."""

import json
from typing import Any

from rollbook.base.shapes import Shape

_LONGEST_REASON = 600


def printable(text: str) -> str:
    """Reasons quote a stranger's file, which must not get to steer the terminal."""
    return "".join(each if each.isprintable() else "?" for each in text[:_LONGEST_REASON])


class Unreadable(Exception):
    """The file is not what it was given as, so there is nothing to judge."""

    def __init__(self, reason: str) -> None:
        super().__init__(printable(reason))


class Fault(Exception):
    """The log does not hold. `index` is that of the entry at fault, if one is."""

    def __init__(self, reason: str, index: int | None = None) -> None:
        super().__init__(printable(reason))
        self.index = index


class EntryFault(Fault):
    def __init__(self, index: int, predicate: str) -> None:
        super().__init__(f"Entry {index} {predicate}.", index)


def require_same(index: int, path: str, found: Any, expected: Any, source: str) -> None:
    """Names the first value that differs. `source` says where the right one comes from."""
    if found == expected:
        return
    found, expected = (
        each.model_dump(exclude={"type"}) if isinstance(each, Shape) else each for each in (found, expected)
    )
    if isinstance(found, dict) and isinstance(expected, dict):
        for key in expected | found:
            require_same(index, f"{path}.{key}", found.get(key), expected.get(key), source)
    elif isinstance(found, tuple) and isinstance(expected, tuple) and len(found) == len(expected):
        for place, (one, other) in enumerate(zip(found, expected, strict=True)):
            require_same(index, f"{path}.{place}", one, other, source)
    elif found != expected:
        raise EntryFault(index, f"has {_shown(found)} for {path}, but {source} it is {_shown(expected)}")


def _shown(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=Shape.model_dump)[:200]
