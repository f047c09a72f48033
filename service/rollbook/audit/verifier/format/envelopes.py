"""What the format itself says of entries, whoever wrote them and whatever their game.

What every entry has is a dataclass, since each check reads it and a shape's fields take five times as long.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, Field, StrictBool, StrictInt, TypeAdapter, ValidationError

from rollbook.audit.verifier.faults import EntryFault
from rollbook.base.shapes import Shape
from rollbook.campaign.details import read_detail
from rollbook.campaign.entry import ENTROPY_PATTERN, Draw, Lane, LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import Role

T = TypeVar("T")

_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", re.ASCII)
kind_named = cache(EntryKind)
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def _in_log_form(time: str) -> str:
    if not (_TIME.fullmatch(time) and datetime.fromisoformat(time)):
        raise ValueError("it should be written like 2026-12-25T19:04:05.123Z")
    return time


Natural = Annotated[StrictInt, Field(ge=0)]
Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Entropy = Annotated[str, Field(pattern=ENTROPY_PATTERN)]
_Sides = Annotated[StrictInt, Field(ge=1, le=2**32)]
_Time = Annotated[str, AfterValidator(_in_log_form)]


@dataclass(frozen=True, slots=True)
class Leaf:
    index: Natural
    time: _Time
    kind: str


@dataclass(frozen=True, slots=True)
class Placeholder(Leaf):
    seal: Hex32


@dataclass(frozen=True, slots=True)
class Drawn:
    lane: Lane
    entropy: Entropy
    n: Natural


@dataclass(frozen=True, slots=True)
class Body(Leaf):
    member: str | None = None
    via: str | None = None
    referee: Any = 1
    dice: tuple[tuple[_Sides, StrictInt], ...] = ()
    physical: Natural = 0
    draw: Drawn | None = None
    audience: tuple[str, ...] | None = None
    data: Any = None
    member_as_written: Annotated[Any, Field(validation_alias="member")] = False
    """False where `member` is left out, which the format allows and an import does not."""


class Opening(Shape):
    salt: Hex32
    body: dict[str, Any]


class KeyData(Shape):
    origin: Annotated[str, Field(pattern="^rollbook/[!-~]+$")]
    public_key: Hex32


class ImportData(KeyData):
    receipt: str


class MemberData(Shape):
    id: str
    role: Role
    revoked: StrictBool
    delegate: StrictBool = False


class OpenedData(Shape):
    number: StrictInt
    chosen: StrictBool
    public_commitment: Hex32
    hidden_commitment: Hex32


class ClosedData(Shape):
    number: StrictInt
    public_seed: Hex32


class HiddenSeedData(Shape):
    number: StrictInt
    hidden_seed: Hex32


class CutData(Shape):
    entropy: Entropy


class AboutData(Shape):
    index: Natural


def malformed(index: int, error: ValidationError, path: str) -> EntryFault:
    fault = error.errors(include_url=False, include_input=False)[0]
    where = ".".join(str(step) for step in (path, *fault["loc"]) if step != "")
    reason = fault["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    return EntryFault(index, f"is malformed at {where}: {reason}" if where else "is not a JSON object")


def shaped(shape: type[T], value: Any, index: int, path: str = "") -> T:
    try:
        made: T = _adapter(shape).validator.validate_python(value, by_name=False)
    except ValidationError as error:
        raise malformed(index, error, path) from None
    return made


def data_of(body: Body, shape: type[T]) -> T:
    return shaped(shape, body.data, body.index, "data")


def typed(body: Body) -> LogEntry:
    """Reads an entry of a known kind. Raises `ValidationError` or `InvalidInput` if its data is not ours."""
    draw = Draw(drawn.lane, drawn.entropy, drawn.n) if (drawn := body.draw) else None
    data = read_detail(kind_named(body.kind), body.data)
    return LogEntry(
        body.index,
        body.time,
        body.member,
        data,
        body.dice,
        body.physical,
        draw,
        body.audience,
        body.referee if type(body.referee) is int else 0,
        body.via,
    )
