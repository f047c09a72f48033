"""Warning of the expressions in a request that may not mean what their writer meant."""

from collections.abc import Iterator

from rollbook.dice.doubts import doubts
from rollbook.rules.sheets import Problem
from rollbook.shapes import Shape


def notation_warnings(value: object, path: tuple[str, ...] = ()) -> Iterator[Problem]:
    """Looks through a request that was carried out: its roll, weapons, formulas and all."""
    if isinstance(value, tuple):
        for place, each in enumerate(value):
            yield from notation_warnings(each, (*path, str(place)))
    elif isinstance(value, Shape):
        for alias, text in value.expressions():
            yield from (Problem.of(doubt, ".".join((*path, alias))) for doubt in doubts(text))
        for name in sorted(value.model_fields_set):
            if isinstance(inner := getattr(value, name), Shape | tuple):
                yield from notation_warnings(inner, (*path, type(value).model_fields[name].alias or name))
