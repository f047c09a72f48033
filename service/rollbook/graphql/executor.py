"""Executing an operation in slices, within a limit on its answer, and quickly where it only reads attributes.

This is the one file that overrides graphql-core's executor, whose methods are no promise of that library's.
"""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import Any

from graphql import (
    GRAPHQL_MAX_INT,
    GraphQLBoolean,
    GraphQLInt,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLOutputType,
    GraphQLString,
    Undefined,
    is_leaf_type,
)
from graphql.pyutils import Path, gather_with_cancel
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from rollbook.errors import InvalidInput
from rollbook.language import Phrase
from rollbook.shares import give_way, slice_is_over

MOST_ITEMS = 100_000
_CHARACTERS_IN_AN_ITEM = 200
_TOO_LARGE = Phrase(
    "The answer would have more than {most:,} items in its lists. Ask for less at once.",
    "В списках ответа было бы больше {most} элементов. Запросите меньше за раз.",
)

Projection = Callable[[Any], Any]
"""Gives the answer for a value. It raises on anything odd, which is then left to the executor."""


def _projected(project: Projection | None, value: Any) -> Any:
    try:
        return project(value) if project else Undefined
    except Exception:
        return Undefined


class Executor(StrawberryGraphQLCoreExecutionContext):
    _items = 0

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._plans: dict[int, tuple[Any, list[tuple[str, Any, Projection | None]]]] = {}

    def build_per_event_executor(self, payload: Any) -> Any:
        executor: Any = super().build_per_event_executor(payload)
        executor._plans = {}  # They count items for the executor that made them.
        return executor

    def _count(self, items: int) -> None:
        self._items += items
        if self._items > MOST_ITEMS:
            raise InvalidInput(_TOO_LARGE, most=MOST_ITEMS)

    def execute_fields(
        self, parent_type: GraphQLObjectType, source: Any, path: Path | None, fields: Any, context: Any
    ) -> Any:
        results: dict[str, Any] = {}
        others = {}
        for name, details, project in self._plan(parent_type, fields):
            results[name] = _projected(project, source)
            if results[name] is Undefined:
                others[name] = details
        if not others:
            return results
        rest = super().execute_fields(parent_type, source, path, others, context)
        return self._merged(results, rest) if self.is_awaitable(rest) else results | rest  # type: ignore[operator]

    @staticmethod
    async def _merged(results: dict[str, Any], rest: Awaitable[dict[str, Any]]) -> dict[str, Any]:
        return results | await rest

    def _plan(self, parent: GraphQLObjectType, fields: Any) -> list[tuple[str, Any, Projection | None]]:
        if id(fields) not in self._plans:
            plan = [(name, details, self._of_field(parent, details)) for name, details in fields.items()]
            self._plans[id(fields)] = fields, plan
        return self._plans[id(fields)][1]

    def _of_field(self, parent: GraphQLObjectType, details: Any) -> Projection | None:
        node = details[0].node
        if node.name.value == "__typename":
            return lambda _: parent.name
        field = parent.fields.get(node.name.value)
        definition = field and field.extensions.get("strawberry-definition")
        if not (field and definition) or node.arguments or definition.python_name in ("nodes", "edges"):
            return None
        attribute = (
            definition.metadata.get("attribute") if definition.base_resolver else definition.python_name
        )
        complete = attribute and self._of_type(field.type, details)
        return complete and (lambda source: complete(getattr(source, attribute)))

    def _of_type(self, kind: GraphQLOutputType, details: Any) -> Projection | None:
        required = isinstance(kind, GraphQLNonNull)
        named = kind.of_type if isinstance(kind, GraphQLNonNull) else kind
        complete = self._of_value(named, details)
        is_whole, is_flag = named is GraphQLInt, named is GraphQLBoolean

        def project(value: Any) -> Any:
            if (is_whole and type(value) is int and abs(value) <= GRAPHQL_MAX_INT) or (
                is_flag and type(value) is bool
            ):
                return value
            if value is None and required:
                raise TypeError
            return None if value is None else complete(value)  # type: ignore[misc]

        return complete and project

    def _of_value(self, kind: Any, details: Any) -> Projection | None:
        if isinstance(kind, GraphQLList):
            item = self._of_type(kind.of_type, details)

            def each(values: Any) -> list[Any]:
                self._count(len(values))
                return list(map(item, values))  # type: ignore[arg-type]

            return item and each
        if kind is GraphQLString:
            return self._text
        if is_leaf_type(kind):
            return kind.coerce_output_value
        if not isinstance(kind, GraphQLObjectType):
            return None
        plan: Any = self._plan(kind, self.collect_subfields(kind, details).grouped_field_set)
        if all(project for _, _, project in plan):
            return lambda source: {name: project(source) for name, _, project in plan}
        return None

    def _text(self, value: Any) -> Any:
        if len(text := GraphQLString.coerce_output_value(value)) > _CHARACTERS_IN_AN_ITEM:
            self._count(len(text) // _CHARACTERS_IN_AN_ITEM)
        return text

    def complete_leaf_value(self, return_type: Any, result: Any) -> Any:  # type: ignore[override]
        return (
            self._text(result)
            if return_type is GraphQLString
            else super().complete_leaf_value(return_type, result)
        )

    def complete_iterable_value(
        self, kind: Any, details: Any, info: Any, path: Path, items: Iterable[Any], context: Any
    ) -> Any:
        """Nothing in a list is awaited until all of it was walked, so that its loads make one batch."""
        results: list[Any] = []
        awaited: list[int] = []
        project = self._of_type(kind, details)

        def walk(rest: Iterator[Any]) -> bool:
            """Completes items for one slice, and returns whether more may follow."""
            for item in rest:
                self._count(1)
                if (answer := _projected(project, item)) is not Undefined:
                    results.append(answer)
                elif self.complete_list_item_value(
                    item, results, kind, details, info, path.add_key(len(results), None), context
                ):
                    awaited.append(len(results) - 1)
                if slice_is_over():
                    return True
            return False

        def walk_or_drop(rest: Iterator[Any]) -> bool:
            try:
                return walk(rest)
            except Exception:
                self.settle_in_background([results[index] for index in awaited])
                raise

        async def finish(more: bool) -> list[Any]:
            while more:
                await give_way()
                more = walk_or_drop(rest)
            values = await gather_with_cancel(*(results[index] for index in awaited))
            for index, value in zip(awaited, values, strict=True):
                results[index] = value
            return results

        more = walk_or_drop(rest := iter(items))
        return finish(more) if more or awaited else results
