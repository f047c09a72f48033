"""Executing an operation in slices, within a limit on its answer, and by projection where it can.

This is the one file that overrides graphql-core's executor, whose methods are no promise of that library's.
"""

from collections.abc import Awaitable, Iterable, Iterator
from typing import Any

from graphql import GraphQLObjectType, GraphQLString, Undefined, VariableValues, get_named_type
from graphql.pyutils import Path, gather_with_cancel
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext

from rollbook.api.graphql.cost import Meter
from rollbook.api.graphql.kept_answers import Answers, Begun, entry_views_in, from_kept
from rollbook.api.graphql.projections import Planner, Projection, Selected, text
from rollbook.base.shares import give_way, slice_is_over


class QueryExecutor(StrawberryGraphQLCoreExecutionContext):
    def __init__(self, *arguments: Any, coerced: VariableValues | None = None, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.variable_values = coerced or self.variable_values
        self._meter = Meter()
        # No resolver uses them, and they make a cycle, which would keep all that a request has loaded.
        self.async_helpers = None  # type: ignore[assignment]

    def build_per_event_executor(self, payload: Any) -> Any:
        executor: Any = super().build_per_event_executor(payload)
        executor._meter = Meter()
        return executor

    @property
    def _planner(self) -> Planner:
        return Planner(self.context_value.plans, self._selected)

    def _selected(self, kind: GraphQLObjectType, details: Any) -> Selected:
        return self.collect_subfields(kind, details).grouped_field_set

    def _projected(self, project: Projection, value: Any) -> Any:
        """Returns `Undefined` for a value that the executor has to answer, or to find fault with."""
        counted = self._meter.items
        try:
            return project(value, self._meter)
        except Exception:
            if not self._meter.is_full:
                self._meter.items = counted
            return Undefined

    def collect_and_execute_subfields(
        self, kind: GraphQLObjectType, details: Any, path: Path, source: Any, context: Any
    ) -> Any:
        project, others, _ = self._planner.plan(kind, details)
        answer: Any
        if type(source) is Begun:
            answer, source = source
        elif (answer := self._projected(project, source)) is Undefined:
            return super().collect_and_execute_subfields(kind, details, path, source, context)
        if not others:
            return answer
        rest = self.execute_fields(kind, source, path, others, context)
        return self._merged(answer, rest) if self.is_awaitable(rest) else answer | rest

    @staticmethod
    async def _merged(answer: dict[str, Any], rest: Awaitable[dict[str, Any]]) -> dict[str, Any]:
        return answer | await rest

    def complete_leaf_value(self, kind: Any, result: Any) -> Any:  # type: ignore[override]
        return (
            text(result, self._meter) if kind is GraphQLString else super().complete_leaf_value(kind, result)
        )

    def complete_iterable_value(
        self, kind: Any, details: Any, info: Any, path: Path, items: Iterable[Any], context: Any
    ) -> Any:
        """Nothing in a list is awaited until all of it was walked, so that its loads make one batch."""
        results: list[Any] = []
        awaited: list[int] = []
        project = self._planner.of_item(kind, details)
        if views := entry_views_in(items):
            items = from_kept(items, views, self._planner.plan(get_named_type(kind), details), self._meter)

        def walk(rest: Iterator[Any]) -> bool:
            """Completes items for one slice, and returns whether more may follow."""
            for item in rest:
                self._meter.count(len(item) if type(item) is Answers else 1)
                if type(item) is Answers:
                    results.extend(item)
                elif project and (answer := self._projected(project, item)) is not Undefined:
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
