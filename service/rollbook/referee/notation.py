"""Warning of the expressions in a request that may not mean what their writer meant."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from rollbook.dice.doubts import doubts
from rollbook.rules.sheets import Problem
from rollbook.shapes import Shape, api_name, has_parts

_MOST_WARNINGS = 20


def expressions_in(value: Shape | tuple[Any, ...], path: str = "") -> list[tuple[str, str]]:
    """Returns the field and the text of each expression in a request: its roll, weapons, formulas and all."""
    if isinstance(value, tuple):
        parts = [(place, each) for place, each in enumerate(value) if has_parts(type(each))]
        return [each for place, part in parts for each in expressions_in(part, f"{path}{place}.")]
    found = [(path + alias, text) for alias, text in value.expressions()]
    for name in sorted(value.model_fields_set):
        if has_parts(type(part := getattr(value, name))):
            found += expressions_in(part, f"{path}{api_name(type(value), name)}.")
    return found


def notation_warnings(expressions: Iterable[tuple[str, str]]) -> list[Problem]:
    """Returns the first warnings about the expressions of a request that was carried out."""
    found = (Problem.of(doubt, field) for field, text in expressions for doubt in doubts(text))
    return list(islice(found, _MOST_WARNINGS))
