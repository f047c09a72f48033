"""Bonuses and penalties: their sum, and how a summary shows them."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from rollbook.rules.checks import Modifier
from rollbook.shapes import saturate

Modifiers = Annotated[tuple[Modifier, ...], Field(max_length=50)]


def modified(value: int, modifiers: Iterable[Modifier]) -> int:
    return saturate(value + sum(modifier.value for modifier in modifiers))


def addend(value: int, label: str | None = None) -> str:
    """The next step of a sum: ` − 1 (rain)`."""
    return f" {'−' if value < 0 else '+'} {abs(value)}" + (f" ({label})" if label else "")


def addends(modifiers: Iterable[Modifier]) -> str:
    return "".join(addend(modifier.value, modifier.label) for modifier in modifiers)
