"""Warning of the expressions in a request that may not mean what their writer meant."""

from collections.abc import Iterable, Iterator
from itertools import islice

from rollbook.dice.doubts import doubts
from rollbook.rules.sheets import Problem
from rollbook.shapes import Shape, has_parts

_MOST_WARNINGS = 20


def expressions_in(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Yields the field and the text of each expression in a request: its roll, weapons, formulas and all."""
    if isinstance(value, tuple):
        for place, each in enumerate(value):
            yield from expressions_in(each, (*path, str(place)))
    elif isinstance(value, Shape):
        yield from ((".".join((*path, alias)), text) for alias, text in value.expressions())
        for name in sorted(value.model_fields_set):
            if has_parts(type(inner := getattr(value, name))):
                yield from expressions_in(inner, (*path, type(value).model_fields[name].alias or name))


def notation_warnings(expressions: Iterable[tuple[str, str]]) -> list[Problem]:
    """Returns the first warnings about the expressions of a request that was carried out."""
    found = (Problem.of(doubt, field) for field, text in expressions for doubt in doubts(text))
    return list(islice(found, _MOST_WARNINGS))
