"""Which format a log is exported in. It stays in the first while Rollbook 1.0.0 would verify it."""

from functools import cache
from typing import Any

from rollbook.dice import parse
from rollbook.shapes import Format2, Shape

FORMATS = ("rollbook-log/1", "rollbook-log/2")


@cache
def _marked(shape: type[Shape]) -> tuple[tuple[str, Any], ...]:
    """Returns the name and the default of each field that 1.0.0 lacks."""
    return tuple(
        (name, each.default) for name, each in shape.model_fields.items() if Format2 in each.metadata
    )


def needs_format_2(value: object) -> bool:
    """Returns whether an entry's data holds anything, at any depth, that 1.0.0 would reject or misread."""
    if isinstance(value, tuple):
        return any(map(needs_format_2, value))
    if not isinstance(value, Shape):
        return False
    fields = value.__dict__
    return (
        value.needs_format_2()
        or any(fields[name] != default for name, default in _marked(type(value)))
        or any(parse(text).is_new for _, text in value.expressions())
        or any(map(needs_format_2, fields.values()))
    )
