"""The base of every shape, and the scalars that inputs are made of.

Both APIs are derived from shapes: a class's docstring and each field's docstring become its public
description. A shape `X` is the GraphQL type `X`, and the input type `XInput`.
"""

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StrictBool
from pydantic.alias_generators import to_camel

from rollbook.base.language import Phrase

INT_MAX = 2**31 - 1
_put_values, _put_given, _put_extra, _put_private = (
    vars(BaseModel)[name].__set__
    for name in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


def saturate(number: int) -> int:
    """Holds a sum within what a GraphQL `Int` can carry."""
    return INT_MAX if number > INT_MAX else -INT_MAX if number < -INT_MAX else number


class Shape(BaseModel):
    """A frozen value: snake_case in Python, camelCase outside."""

    model_config = ConfigDict(
        frozen=True,
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        use_attribute_docstrings=True,
        hide_input_in_errors=True,
    )

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced. It is `model_copy`, in a quarter of the time."""
        return _made(type(self), self.__dict__ | changes, self.__pydantic_fields_set__.union(changes))

    @classmethod
    def unchecked(cls, /, **values: Any) -> Self:
        """Makes one from those of the values that are its fields, as `model_construct` does but quicker."""
        defaults, fields = _defaults(cls)
        if not fields.issuperset(values):
            values = {name: value for name, value in values.items() if name in fields}
        return _made(cls, defaults | values, set(values))

    def __eq__(self, other: object) -> bool:
        """Tells that shapes are equal in a third of pydantic's time."""
        return (type(self) is type(other) and self.__dict__ == other.__dict__) or super().__eq__(other)

    def expressions(self) -> list[tuple[str, str]]:
        """Returns the API's name and the text of each dice expression among its own fields."""
        return [
            (alias, text) for name, alias in _notation_fields(type(self)) if (text := getattr(self, name))
        ]

    if not TYPE_CHECKING:  # A type checker that saw it would accept any attribute.

        def __getattr__(self, name: str) -> Any:
            """Fails as for any object. Pydantic first looks for private values, which no shape has."""
            return object.__getattribute__(self, name)


ShapeT = TypeVar("ShapeT", bound=Shape)


def _made(shape: type[ShapeT], values: dict[str, Any], given: set[str]) -> ShapeT:
    made = object.__new__(shape)
    _put_values(made, values)
    _put_given(made, given)
    _put_extra(made, None)
    _put_private(made, None)
    return made


@cache
def _defaults(shape: type[Shape]) -> tuple[dict[str, Any], frozenset[str]]:
    """Returns the defaults of those fields that have one, and the names of all."""
    return vars(shape.model_construct()), frozenset(shape.model_fields)


@cache
def _notation_fields(shape: type[Shape]) -> list[tuple[str, str]]:
    def is_notation(marks: Iterable[Any]) -> bool:
        return any(mark is IsNotation or is_notation(get_args(mark)) for mark in marks)

    fields = shape.model_fields.items()
    return [
        (name, each.alias or name) for name, each in fields if is_notation([*each.metadata, each.annotation])
    ]


def api_name(shape: type[Shape], field: str) -> str:
    return shape.__pydantic_fields__[field].alias or field


def _has_parts(kind: type) -> bool:
    return issubclass(kind, Shape | tuple)


has_parts: Callable[[type], bool] = cache(_has_parts)
"""Whether values of a type may hold shapes. It is cached, since `isinstance` is slow to say no for a
model.
"""


NO_DOCSTRINGS: dict[str, Any] = {"use_attribute_docstrings": False}
"""The class keywords of a shape made at run time, for whose source pydantic would search at length."""


def lighten_shapes() -> None:
    """Spares the shapes that are yet to load their descriptions and unused schemas, which only APIs need."""
    for base in Shape, Input, Patch:
        base.model_config.update({"use_attribute_docstrings": False, "defer_build": True})


class Input(Shape):
    """A shape that callers send. Build it from the scalars below, which refuse `true` for 1."""

    model_config = ConfigDict(extra="forbid")

    input_name: ClassVar[str | None] = None
    """The GraphQL input type's name, where it is not the class's with `Input` added."""


class Patch(Input):
    """An input in which leaving a field out (keep it) differs from null (clear it)."""

    def given_fields(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set}


def overlay(base: ShapeT, patch: Patch) -> ShapeT:
    """What the patch leaves out stays, null restores the default, and a nested patch merges in turn."""
    fields = type(base).model_fields
    changes = {}
    for name, value in patch.given_fields().items():
        if name not in fields:
            continue
        if value is None:
            changes[name] = fields[name].get_default(call_default_factory=True)
        else:
            changes[name] = overlay(getattr(base, name), value) if isinstance(value, Patch) else value
    return base.but(**changes)


BLANK = Phrase("must not be blank", "не может быть пустым")
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise ValueError(
            Phrase("must hold no NUL character or lone surrogate", "в тексте недопустимый символ")
        )
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError(BLANK)
    return text


class IsId:
    """Marks a string as a GraphQL `ID`."""


class IsNotation:
    """Marks a string as a dice expression."""


T = TypeVar("T")
OmitEmpty = Annotated[T, Field(exclude_if=operator.not_)]
"""A stored field that JSON leaves out while it is empty."""


@dataclass(frozen=True)
class InGraphQL:
    """Gives an answer's field another name in GraphQL.

    The fields of one name in a union must share a type, and a cache merges whatever has an `id`.
    """

    name: str


class OnlyInRest:
    """Marks a field of a request that GraphQL does not take."""


Int = Annotated[int, Field(strict=True, ge=-INT_MAX - 1, le=INT_MAX)]
Count = Annotated[int, Field(strict=True, ge=0, le=INT_MAX)]
Bool = StrictBool
Id = Annotated[str, Field(max_length=200), AfterValidator(storable), IsId]
Name = Annotated[
    str, Field(min_length=1, max_length=200), AfterValidator(storable), AfterValidator(_not_blank)
]
Label = Annotated[str, Field(max_length=500), AfterValidator(storable)]
Reason = Annotated[Label, AfterValidator(_not_blank)]
Prose = Annotated[
    str, Field(min_length=1, max_length=10_000), AfterValidator(storable), AfterValidator(_not_blank)
]
Notation = Annotated[str, AfterValidator(storable), IsNotation]
"""A dice expression. Its length is the parser's to refuse, with the position."""

Ref = Annotated[str, IsId]
"""An id in an answer or an entry."""
