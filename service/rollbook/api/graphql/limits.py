"""What every operation passes before it runs, over HTTP and WebSocket alike."""

from collections.abc import AsyncIterator
from functools import partial
from typing import Any, NamedTuple

import graphql
from cachetools import LRUCache
from graphql import (
    DocumentNode,
    GraphQLError,
    GraphQLSyntaxError,
    OperationDefinitionNode,
    OperationType,
)
from strawberry import Schema
from strawberry.extensions import SchemaExtension

from rollbook.api.graphql.context import Context
from rollbook.api.graphql.cost import MOST_DEPTH, MOST_TOKENS, CostEstimator
from rollbook.api.graphql.errors import invalid_query, refusal_error
from rollbook.api.graphql.projections import Plans
from rollbook.api.graphql.validation import first_error
from rollbook.api.graphql.variables import VariablesPlan, plan_variables
from rollbook.base.errors import InvalidInput, Refusal
from rollbook.base.language import Phrase
from rollbook.base.shares import off_the_loop
from rollbook.service.runtime.service import Caller
from rollbook.service.views.paging import LARGEST_PAGE

_SHORT = 8000
"""A longer query is not remembered, and its errors have no locations: each would take a pass over it."""

_NESTED = Phrase(
    "The query is nested too deeply. It may be at most {most} deep.",
    "Слишком глубокая вложенность: можно не больше {most} уровней.",
)
_SEVERAL = Phrase(
    "The query has several operations. Name the one to run.",
    "В запросе несколько операций. Укажите, какую выполнить.",
)
_NO_OPERATION = Phrase('The query has no operation "{name}".', "В запросе нет операции «{name}».")


class _Query(NamedTuple):
    document: DocumentNode
    light: bool
    """Within the limits, whatever its variables are."""
    length: int
    plans: Plans | None
    """None if its variables may choose its fields."""
    variables: VariablesPlan | None


class Admitted(NamedTuple):
    document: DocumentNode
    kind: OperationType
    context: Context
    variables: VariablesPlan | None


def _read(schema: Schema, text: str) -> _Query:
    try:
        document = graphql.parse(text, no_location=len(text) > _SHORT, max_tokens=MOST_TOKENS)
        if excess := CostEstimator(document, lambda _: 0).excess():
            raise excess
        if error := first_error(schema, document):
            raise _invalid(error)
        light = CostEstimator(document, lambda _: LARGEST_PAGE).excess() is None
        variables = plan_variables(schema._schema, document)
        return _Query(document, light, len(text), None if "@" in text else {}, variables)
    except RecursionError:
        raise InvalidInput(_NESTED, most=MOST_DEPTH) from None
    except GraphQLSyntaxError as error:
        # Strawberry would close a WebSocket on a syntax error, and with it the caller's other operations.
        raise _invalid(error) from None


def _invalid(error: GraphQLError) -> GraphQLError:
    refusal = refusal_error(invalid_query(error))
    refusal.locations = error.locations and error.locations[:2]
    return refusal


_remembered: LRUCache[str, _Query] = LRUCache(32 * _SHORT, lambda query: query.length)


async def _checked(schema: Schema, text: str) -> _Query:
    if not (query := _remembered.get(text)):
        query = await off_the_loop(partial(_read, schema, text))
        if len(text) <= _SHORT:
            _remembered[text] = query
    return query


def _chosen(document: DocumentNode, name: str | None) -> OperationDefinitionNode:
    """Strawberry would run the first of several, and close a WebSocket on an unknown name."""
    if operation := graphql.get_operation_ast(document, name):
        return operation
    if name is None:
        raise InvalidInput(_SEVERAL, "operationName")
    raise InvalidInput(_NO_OPERATION, "operationName", name=name[:200])


def _with_defaults(operation: OperationDefinitionNode, variables: dict[str, Any] | None) -> dict[str, Any]:
    defaults = {
        each.variable.name.value: graphql.value_from_ast_untyped(each.default_value)
        for each in operation.variable_definitions or ()
        if isinstance(each.default_value, graphql.IntValueNode)
    }
    return defaults | (variables or {})


async def admit(
    schema: Schema, caller: Caller, text: str, name: str | None, variables: dict[str, Any] | None
) -> Admitted:
    """Raises a refusal, or a `GraphQLError` that has its code."""
    query = await _checked(schema, text)
    operation = _chosen(query.document, name)
    if not query.light:
        estimator = CostEstimator(query.document, _with_defaults(operation, variables).get)
        if excess := estimator.estimate(operation).excess():
            raise excess
    return Admitted(query.document, operation.operation, Context(caller, query.plans), query.variables)


class QueryLimits(SchemaExtension):
    """Admits a socket's operations. Expects as its context a function that identifies the caller."""

    async def on_parse(self) -> AsyncIterator[None]:
        execution = self.execution_context
        try:
            execution.graphql_document, _, execution.context, _ = await admit(
                execution.schema,
                await execution.context(),
                execution.query or "",
                execution.operation_name,
                execution.variables,
            )
        except Refusal as refusal:
            raise refusal_error(refusal) from None
        execution.validation_rules = ()
        yield
