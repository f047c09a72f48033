"""Putting an operation's request together from a path, a query and a body."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin

from pydantic import AwareDatetime
from pydantic.fields import FieldInfo
from starlette.requests import Request

from rollbook.base.errors import InvalidInput
from rollbook.base.language import Language, Phrase, quoted
from rollbook.base.shapes import Bool, Input, ShapeT
from rollbook.base.validation import parse_input
from rollbook.games.framework.names import did_you_mean, fold_name

_INTEGER = re.compile(r"-?[0-9]{1,20}")

_TWICE = Phrase('The parameter "{name}" is given twice.', "Параметр «{name}» задан дважды.")
_NO_PARAMETER = Phrase('There is no parameter "{name}". {hint}', "Нет параметра «{name}». {hint}")
_NO_OBJECT = Phrase("The body must be a JSON object.", "Тело запроса должно быть объектом JSON.")
_DIFFERS = Phrase(
    '"{name}" in the body differs from the address. Leave it out.',
    "«{name}» в теле запроса не совпадает с адресом. Не указывайте его там.",
)


class Wording(Input):
    language: Language | None = None
    """Of summaries and stat names, in place of the campaign's."""


class Counting(Input):
    count: Bool = False
    """Adds `totalCount`, which can take longer than the page."""


def _parts(annotation: Any) -> Iterator[Any]:
    yield get_origin(annotation) or annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _reading(field: FieldInfo) -> Callable[[str], Any]:
    """Text that is not of the field's type is left as it is, for `parse_input` to refuse."""
    parts = list(_parts(field.annotation))
    if int in parts:
        return lambda text: int(text) if _INTEGER.fullmatch(text) else text
    if bool in parts:
        return lambda text: {"true": True, "false": False}.get(text.lower(), text)
    if AwareDatetime in parts:
        # An offset's plus sign that was not escaped arrives as a space.
        return lambda text: re.sub(r" (?=\d\d:?\d\d$)", "+", text)
    return str.upper if Language in parts else str


class Parameter(NamedTuple):
    owner: type[Input]
    """The shape that has the field."""
    within: str | None
    """The request's field that holds `owner`, which a query spells flat."""
    read: Callable[[str], Any]
    is_list: bool
    description: str | None


def _flattened(shape: type[Input], within: str | None = None) -> Iterator[tuple[str, Parameter]]:
    for name, field in shape.model_fields.items():
        parts = list(_parts(field.annotation))
        inner = next((each for each in parts if isinstance(each, type) and issubclass(each, Input)), None)
        if inner and not within:
            yield from _flattened(inner, field.alias)
        else:
            parameter = Parameter(shape, within, _reading(field), tuple in parts, field.description)
            yield field.alias or name, parameter


class Parameters:
    def __init__(
        self, shape: type[Input], path: str, *, in_query: bool, extras: tuple[type[Input], ...]
    ) -> None:
        self.shape = shape
        self.path_names = re.findall(r"{(\w+)}", path)
        own = dict(_flattened(shape))
        self.in_path = {name: own[name] for name in self.path_names if name in own and not own[name].within}
        self.in_query = {name: each for extra in extras for name, each in _flattened(extra)}
        if in_query:
            self.in_query |= {name: each for name, each in own.items() if name not in self.in_path}

    def read_query(self, request: Request) -> "Query":
        sent: dict[type[Input], dict[str, Any]] = {}
        for name, text in request.query_params.multi_items() if request.scope["query_string"] else ():
            parameter = self._in_query(name)
            values = sent.setdefault(self.shape if parameter.within else parameter.owner, {})
            if parameter.within:
                values = values.setdefault(parameter.within, {})
            if parameter.is_list:
                values.setdefault(name, []).extend(map(parameter.read, filter(None, text.split(","))))
            elif name in values:
                raise InvalidInput(_TWICE, name, name=name)
            else:
                values[name] = parameter.read(text)
        in_path = {name: each.read(request.path_params[name]) for name, each in self.in_path.items()}
        sent.setdefault(self.shape, {}).update(in_path)
        return Query(self.shape, sent)

    def _in_query(self, name: str) -> Parameter:
        if name in self.in_query:
            return self.in_query[name]
        name = name[:200]
        hint = did_you_mean(name, {fold_name(each): quoted(each) for each in self.in_query})
        raise InvalidInput(_NO_PARAMETER, name, name=name, hint=hint)


@cache
def _defaults(shape: type[Input]) -> Input:
    return shape()


class Query(NamedTuple):
    """What one request's address says."""

    shape: type[Input]
    sent: dict[type[Input], dict[str, Any]]

    def extra(self, shape: type[ShapeT]) -> ShapeT:
        sent = self.sent.get(shape)  # type: ignore[arg-type]
        return parse_input(shape, sent) if sent else _defaults(shape)  # type: ignore[return-value]

    def request(self, body: Any) -> Input:
        if not isinstance(body, dict):
            raise InvalidInput(_NO_OBJECT)
        in_address = self.sent[self.shape]
        for name, value in in_address.items():
            if body.get(name, value) != value:
                raise InvalidInput(_DIFFERS, name, name=name)
        try:
            return parse_input(self.shape, body | in_address)
        except InvalidInput as refusal:
            outer, _, inner = (refusal.field or "").partition(".")
            if inner and isinstance(in_address.get(outer), dict):
                refusal.field = inner
            raise
