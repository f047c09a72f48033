"""What every operation passes before it runs, over HTTP and WebSocket alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from graphql import DocumentNode, GraphQLSyntaxError, parse
from strawberry.extensions import SchemaExtension

from rollbook.errors import InvalidInput, Refusal
from rollbook.graphql.errors import refusal_error
from rollbook.graphql.visit import Visit
from rollbook.graphql.weight import MOST_DEPTH, MOST_TOKENS, Scales

_LONGEST_REMEMBERED = 8000


@dataclass(slots=True)
class _Query:
    document: DocumentNode
    light: bool
    """Within the limits, whatever its variables are."""
    valid: bool = False


def _read(text: str) -> _Query:
    try:
        document = parse(text, max_tokens=MOST_TOKENS)
        return _Query(document, Scales(document).excess() is None)
    except RecursionError:
        raise InvalidInput(f"The query is nested too deeply. It may be at most {MOST_DEPTH} deep.") from None
    except GraphQLSyntaxError as error:
        # Strawberry would close a WebSocket on a syntax error, and with it the caller's other operations.
        refusal = refusal_error(InvalidInput(error.message[:500]))
        refusal.locations = error.locations
        raise refusal from None


_remembered = lru_cache(maxsize=256)(_read)


class Guard(SchemaExtension):
    """Expects as its context a function that admits the caller, and gives the resolvers a `Visit`."""

    def on_parse(self) -> Iterator[None]:
        execution = self.execution_context
        text = execution.query or ""
        try:
            execution.context = Visit(execution.context())
            self._query = (_remembered if len(text) <= _LONGEST_REMEMBERED else _read)(text)
            if not self._query.light and (
                excess := Scales(self._query.document, execution.variables).excess()
            ):
                raise excess
        except Refusal as refusal:
            raise refusal_error(refusal) from None
        execution.graphql_document = self._query.document
        if self._query.valid:
            execution.validation_rules = ()
        yield

    def on_validate(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise refusal_error(InvalidInput("The query is nested too deeply.")) from None
        self._query.valid = not self.execution_context.pre_execution_errors
