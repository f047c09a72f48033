"""Reading a query's variables by a plan that is made once for it.

The plan takes only what is plainly right. All else is left to graphql-core, which also words the errors.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from graphql import (
    DocumentNode,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLSchema,
    VariableValues,
    coerce_input_value,
    get_operation_ast,
    is_required_input_field,
    type_from_ast,
)

Read = Callable[[Any], Any]
"""Gives the coerced value. It raises on anything odd."""


class VariablesPlan(NamedTuple):
    document: DocumentNode
    """The query without its variables' declarations, so that graphql-core does not read them again."""
    readers: dict[str, Read]
    needed: set[str]
    """Those that are required, or have a default."""

    def read(self, sent: dict[str, Any]) -> VariableValues | None:
        """Returns None if graphql-core has to read them."""
        try:
            return VariableValues({}, _fields(sent, self.readers, self.needed, {}))
        except Exception:
            return None


def plan_variables(schema: GraphQLSchema, document: DocumentNode) -> VariablesPlan | None:
    """Plans for a valid document, unless it has several operations."""
    if (operation := get_operation_ast(document)) is None:
        return None
    readers, needed = {}, set()
    for declared in operation.variable_definitions or ():
        name, kind = declared.variable.name.value, type_from_ast(schema, declared.type)
        readers[name] = _reader(kind)
        if declared.default_value or isinstance(kind, GraphQLNonNull):
            needed.add(name)
    bare = replace(operation, variable_definitions=())
    definitions = tuple(bare if each is operation else each for each in document.definitions)
    return VariablesPlan(replace(document, definitions=definitions), readers, needed)


def _reader(kind: Any) -> Read:
    if isinstance(kind, GraphQLNonNull):
        return _of_value(kind.of_type)
    read = _of_value(kind)
    return lambda value: None if value is None else read(value)


def _of_value(kind: Any) -> Read:
    """Every reader that this returns raises on None."""
    if isinstance(kind, GraphQLInputObjectType):
        return _of_object(kind)
    is_list = isinstance(kind, GraphQLList)
    inner = _reader(kind.of_type) if is_list else kind.coerce_input_value

    def read(value: Any) -> Any:
        if value is None or is_list is not (type(value) is list):
            raise TypeError
        return list(map(inner, value)) if is_list else inner(value)

    return read


@cache
def _of_object(kind: GraphQLInputObjectType) -> Read:
    readers = {name: _reader(field.type) for name, field in kind.fields.items()}
    required = {name for name, field in kind.fields.items() if is_required_input_field(field)}
    optional = {name: field for name, field in kind.fields.items() if name not in required}
    defaults = coerce_input_value({}, GraphQLInputObjectType(kind.name, optional))
    return lambda sent: kind.out_type(_fields(sent, readers, required, defaults))


def _fields(
    sent: Any, readers: dict[str, Read], needed: set[str], defaults: dict[str, Any]
) -> dict[str, Any]:
    if not sent.keys() >= needed:
        raise KeyError
    return defaults | {name: readers[name](value) for name, value in sent.items()}
