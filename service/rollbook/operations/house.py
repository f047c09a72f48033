"""Checking a campaign's options and house formulas when they are saved, not in the middle of a fight."""

from typing import Annotated

from pydantic import Field

from rollbook.errors import InvalidInput, at
from rollbook.operations.inputs import OptionsInput
from rollbook.rules.names import fold_name
from rollbook.rules.sheets import Formula
from rollbook.rules.system import GameSystem
from rollbook.shapes import Shape, overlay

Formulas = Annotated[tuple[Formula, ...], Field(max_length=50)]


def checked_options(system: GameSystem, request: OptionsInput | None, before: Shape | None = None) -> Shape:
    """With no request, the defaults."""
    if request is None:
        return system.shapes.options()
    options = overlay(before or system.shapes.options(), request.of(system, "options"))
    with at(f"options.{system.id}"):
        system.sheets.check_options(options)
    return options


def checked_formulas(system: GameSystem, formulas: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """Under the system's own spelling of their names."""
    known = {fold_name(name): name for name in system.sheets.default_formulas()}
    checked: dict[str, Formula] = {}
    for position, formula in enumerate(formulas):
        with at(f"formulas.{position}"):
            name = known.get(fold_name(formula.name))
            if name is None:
                raise InvalidInput(
                    f'There is no house formula "{formula.name}". There are: {", ".join(known.values())}.',
                    "name",
                )
            if name in checked:
                raise InvalidInput(f'The formula "{name}" is given twice.', "name")
            with at("expression"):
                system.sheets.check_formula(name, formula.expression)
        checked[name] = formula.but(name=name)
    return tuple(checked.values())
