"""Bonuses and penalties: their sum, and how a summary shows them."""

from collections.abc import Iterable
from operator import attrgetter
from typing import Annotated, Any

from pydantic import Field

from rollbook.base.shapes import saturate
from rollbook.games.framework.checks import Modifier
from rollbook.games.framework.sheets import Actor

Modifiers = Annotated[tuple[Modifier, ...], Field(max_length=50)]

_VALUE = attrgetter("value")


def with_conditions(actor: Actor[Any] | None, modifiers: tuple[Modifier, ...] = ()) -> tuple[Modifier, ...]:
    """Returns a request's modifiers, and those of its character's conditions."""
    return modifiers + actor.vitals.modifiers() if actor else modifiers


def modified(value: int, modifiers: Iterable[Modifier]) -> int:
    return saturate(value + sum(map(_VALUE, modifiers)))


def addend(value: int, label: str | None = None) -> str:
    """The next step of a sum: ` − 1 (rain)`."""
    return f" {'−' if value < 0 else '+'} {abs(value)}" + (f" ({label})" if label else "")


def addends(modifiers: Iterable[Modifier]) -> str:
    return "".join([addend(each.value, each.label) for each in modifiers]) if modifiers else ""
