"""Checking a campaign's options and house formulas when they are saved, not in the middle of a fight."""

from typing import Annotated

from pydantic import Field

from rollbook.errors import InvalidInput, at
from rollbook.language import Language
from rollbook.log.state import CampaignSettings
from rollbook.referee.inputs import OptionsInput
from rollbook.rules.names import fold_name
from rollbook.rules.sheets import Formula
from rollbook.rules.system import GameSystem
from rollbook.runtime.pacing import paced
from rollbook.runtime.reader import Reader
from rollbook.shapes import Shape, overlay
from rollbook.store import characters

Formulas = Annotated[tuple[Formula, ...], Field(max_length=50)]


def checked_options(system: GameSystem, request: OptionsInput | None, before: Shape | None = None) -> Shape:
    """With no request, the defaults."""
    if request is None:
        return system.shapes.options()
    options = overlay(before or system.shapes.options(), request.of(system, "options"))
    with at(f"options.{system.id}"):
        system.sheets.check_options(options)
    return options


def _formula_names(system: GameSystem) -> dict[str, str]:
    """By every folded spelling. One that gives a stat answers to all of that stat's names."""
    aliases = {stat.key: stat.aliases for stat in system.sheets.definitions(Language.EN)}
    return {
        fold_name(spelling): name
        for name in system.sheets.default_formulas()
        for spelling in (name, *aliases.get(name, ()))
    }


def checked_formulas(
    system: GameSystem, formulas: tuple[Formula, ...], options: Shape
) -> tuple[Formula, ...]:
    """Under the system's own spelling of their names."""
    known = _formula_names(system)
    checked: dict[str, Formula] = {}
    for position, formula in enumerate(formulas):
        with at(f"formulas.{position}"):
            name = known.get(fold_name(formula.name))
            if name is None:
                listed = ", ".join(system.sheets.default_formulas())
                raise InvalidInput(
                    f'There is no house formula "{formula.name}". There are: {listed}.', "name"
                )
            if name in checked:
                raise InvalidInput(f'The formula "{name}" is given twice.', "name")
            with at("expression"):
                system.sheets.check_formula(name, formula.expression, options)
        checked[name] = formula.but(name=name)
    return tuple(checked.values())


def require_formulas_hold(system: GameSystem, formulas: tuple[Formula, ...], options: Shape) -> None:
    """Refuses new options that take away a stat which a saved formula names."""
    for formula in formulas:
        try:
            system.sheets.check_formula(formula.name, formula.expression, options)
        except InvalidInput as fault:
            raise InvalidInput(
                f'These options break the house formula "{formula.name}", so change it too. {fault.message}',
                "options",
            ) from None


def fault_of(sheet: Shape, settings: CampaignSettings) -> str | None:
    """Why a sheet that was saved under other settings could not be saved under these."""
    system = settings.game
    try:
        system.sheets.revise(sheet, system.shapes.sheet_input(), settings.house)
    except InvalidInput as fault:
        return f"At {fault.field}: {fault.message}"
    return None


async def require_sheets_hold(reader: Reader, settings: CampaignSettings) -> None:
    """Refuses new options that take away a stat which a saved weapon names."""
    system = reader.game
    if system.sheets.added_stats(reader.settings.options) <= system.sheets.added_stats(settings.options):
        return
    async for character in paced(await characters.all_characters(reader.db, reader.campaign_id, system)):
        if fault := fault_of(character.dossier.sheet, settings):
            whose = f"{character.name} (archived)" if character.archived else character.name
            raise InvalidInput(
                f"These options break the sheet of {whose}, so change that first. {fault}", "options"
            )
