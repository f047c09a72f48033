"""The schema, with a root field for each query and write in the table of operations."""

from functools import cache
from typing import Any

import graphql
import strawberry
from graphql import ExecutionResult, GraphQLError, GraphQLObjectType
from strawberry.execution import optimized_is_awaitable
from strawberry.schema.config import StrawberryConfig
from strawberry.types import ExecutionContext

import rollbook.api.graphql.links  # noqa: F401
from rollbook.api.graphql.context import Info
from rollbook.api.graphql.derive import SCALARS, Fields, object_type
from rollbook.api.graphql.errors import explain
from rollbook.api.graphql.executor import QueryExecutor
from rollbook.api.graphql.fields import argument, resolved_field, root_field
from rollbook.api.graphql.limits import Admitted, QueryLimits
from rollbook.api.graphql.subscription import entries_field
from rollbook.base.shapes import Id
from rollbook.service.runtime.reader import open_campaign
from rollbook.service.table import ROWS
from rollbook.service.views.campaigns import Campaign, campaign_view


async def _campaign(root: None, info: Info, id: str) -> Campaign:
    reader = await open_campaign(info.context.caller, id)
    return info.context.enter(info, reader, campaign_view(reader))


def _queries() -> Fields:
    about = "The campaign that the token is for."
    return {
        "campaign": resolved_field(_campaign, Campaign | None, about, argument("id", Id, "Its id.")),
        **{row.field: root_field(row) for row in ROWS.values() if row.field and "." not in row.field},
    }


def _mutations() -> Fields:
    return {name: root_field(row) for name, row in ROWS.items() if row.writes}


class Schema(strawberry.Schema):
    def __init__(self, **options: Any) -> None:
        """Has our resolvers called directly. They take arguments as sent, so none needs converting."""
        super().__init__(**options)
        for kind in self._schema.type_map.values():
            if isinstance(kind, GraphQLObjectType) and kind is not self._schema.subscription_type:
                for field in kind.fields.values():
                    if definition := field.extensions.get("strawberry-definition"):
                        field.resolve = definition.metadata.get("resolve", field.resolve)

    async def run(
        self, admitted: Admitted, name: str | None, variables: dict[str, Any] | None
    ) -> ExecutionResult:
        """Executes an admitted query, without the hooks of `execute`, which cost a tenth of a roll."""
        plan = admitted.variables
        coerced = plan.read(variables or {}) if plan else None
        started = graphql.execute(
            self._schema,
            plan.document if plan and coerced else admitted.document,
            context_value=admitted.context,
            variable_values=variables,
            operation_name=name,
            executor_class=QueryExecutor,
            coerced=coerced,
            is_awaitable=optimized_is_awaitable,  # type: ignore[arg-type]
        )
        result = started if isinstance(started, ExecutionResult) else await started
        self.process_errors(result.errors or [])
        return result

    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        for error in errors:
            explain(error)


@cache
def build_schema() -> Schema:
    return Schema(
        query=object_type("Query", "Reads. None of them draws a die.", _queries()),
        mutation=object_type("Mutation", "Writes. One that is refused changes nothing.", _mutations()),
        subscription=object_type("Subscription", "The log, live.", {"entries": entries_field()}),
        extensions=[QueryLimits],
        execution_context_class=QueryExecutor,
        config=StrawberryConfig(auto_camel_case=False, scalar_map=SCALARS),
    )
