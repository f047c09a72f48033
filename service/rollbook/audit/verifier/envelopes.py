"""What the format itself says of entries, whoever wrote them and whatever their game."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, Field, StrictBool, StrictInt, ValidationError

from rollbook.audit.verifier.faults import EntryFault
from rollbook.log.entry import ENTROPY_PATTERN, Lane
from rollbook.log.state import Role
from rollbook.shapes import Shape, ShapeT


def _on_the_calendar(time: str) -> str:
    datetime.fromisoformat(time)
    return time


Natural = Annotated[StrictInt, Field(ge=0)]
Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Entropy = Annotated[str, Field(pattern=ENTROPY_PATTERN)]
_Sides = Annotated[StrictInt, Field(ge=1, le=2**32)]
_Time = Annotated[
    str,
    Field(pattern=r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}\.[0-9]{3}Z$"),
    AfterValidator(_on_the_calendar),
]


class Leaf(Shape):
    index: Natural
    time: _Time
    kind: str


class Placeholder(Leaf):
    seal: Hex32


class Drawn(Shape):
    lane: Lane
    entropy: Entropy
    n: Natural


class Body(Leaf):
    member: str | None = None
    dice: tuple[tuple[_Sides, StrictInt], ...] = ()
    physical: Natural = 0
    draw: Drawn | None = None
    audience: tuple[str, ...] | None = None
    data: Any = None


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
    return EntryFault(index, f"is malformed{f' at {where}' if where else ''}: {fault['msg']}")


def shaped(shape: type[ShapeT], value: Any, index: int, path: str = "") -> ShapeT:
    try:
        return shape.model_validate(value, by_name=False)
    except ValidationError as error:
        raise malformed(index, error, path) from None


def data_of(body: Body, shape: type[ShapeT]) -> ShapeT:
    return shaped(shape, body.data, body.index, "data")
