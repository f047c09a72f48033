"""Gives every GraphQL error one of our codes, and keeps our own faults to ourselves."""

import re

from graphql import GraphQLError

from rollbook.errors import InvalidInput, Refusal
from rollbook.http.problems import as_refusal, code_and_field

_LONGEST_MESSAGE = 2000
_PLACE_IN_VARIABLE = re.compile(r"Variable '\$\w+' has invalid value at \.([\w.\[\]]+):")


def refusal_error(refusal: Refusal) -> GraphQLError:
    return GraphQLError(refusal.message, original_error=refusal, extensions=code_and_field(refusal))


def explain(error: GraphQLError) -> None:
    """In place."""
    if error.extensions and "code" in error.extensions:
        return
    cause = error.original_error
    if cause is None or isinstance(cause, GraphQLError):
        place = _PLACE_IN_VARIABLE.match(error.message)
        field = place and place[1].replace("[", ".").replace("]", "")
        cause = InvalidInput(error.message[:_LONGEST_MESSAGE], field)
    refusal = as_refusal(cause)
    error.message, error.extensions = refusal.message, code_and_field(refusal)
