"""A campaign's options and house formulas, which are checked when saved, not in the middle of a fight."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from rollbook.base.errors import InvalidInput, RuleViolation, at
from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import Bool, Name, Patch, Shape
from rollbook.campaign.details.campaign import CampaignCreatedDetail, CampaignUpdatedDetail
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.sheets import Formula
from rollbook.games.framework.system import System
from rollbook.referee.forms import FormsUsed, naming_fields, read_options
from rollbook.referee.inputs import OptionsInput, refuse_null
from rollbook.referee.notation import expressions_in
from rollbook.referee.situation import Ruling, Situation, without_dice
from rollbook.referee.ways_back import Again, way_back

Formulas = Annotated[tuple[Formula, ...], Field(max_length=50)]

_NO_FORMULA = Phrase(
    'There is no house formula "{name}". There are: {known}.',
    "Домашней формулы «{name}» нет. Есть такие: {known}.",
)
_TWICE = Phrase('The formula "{name}" is given twice.', "Формула «{name}» задана дважды.")
_BREAKS_FORMULA = Phrase(
    'These options break the house formula "{name}", so change it too. {fault}',
    "С этими вариантами правил не работает домашняя формула «{name}»: измените и её. {fault}",
)
_BREAKS_SHEET = Phrase(
    "These options break the sheet of {name}, so change that first. {fault}",
    "С этими вариантами правил не работает лист персонажа {name}: сначала измените его. {fault}",
)
_ARCHIVED = Phrase("{name} (archived)", "{name} (в архиве)")
_AT = Phrase("At {field}: {fault}", "Место ошибки — {field}. {fault}")


def checked_options(system: System, request: OptionsInput | None, before: Shape | None = None) -> Shape:
    """Returns the options after a change or, with no request, the defaults."""
    if request is None:
        return system.shapes.options()
    used: FormsUsed = {}
    asked = read_options(request, system, before or system.shapes.options(), used)
    with naming_fields(used), at(f"options.{system.id}"):
        options: Shape = system.files.settled(before or system.shapes.options(), asked, is_new=before is None)
        system.sheets.check_options(options)
    return options


def _formula_names(system: System) -> dict[str, str]:
    """Returns them by every folded spelling. One that gives a stat answers to all of that stat's names."""
    aliases = {stat.key: stat.aliases for stat in system.sheets.definitions(Language.EN)}
    return {
        fold_name(spelling): name
        for name in system.sheets.default_formulas()
        for spelling in (name, *aliases.get(name, ()))
    }


def checked_formulas(system: System, formulas: tuple[Formula, ...], options: Shape) -> tuple[Formula, ...]:
    """Returns the formulas under the system's own spelling of their names, or refuses one."""
    known = _formula_names(system)
    checked: dict[str, Formula] = {}
    for position, formula in enumerate(formulas):
        with at(f"formulas.{position}"):
            name = known.get(fold_name(formula.name))
            if name is None:
                listed = ", ".join(system.sheets.default_formulas())
                raise InvalidInput(_NO_FORMULA, "name", name=formula.name, known=listed)
            if name in checked:
                raise InvalidInput(_TWICE, "name", name=name)
            with at("expression"):
                system.sheets.check_formula(name, formula.expression, options)
        checked[name] = formula.but(name=name)
    return tuple(checked.values())


def fault_of(sheet: Shape, settings: CampaignSettings) -> Phrase | None:
    """Returns why a sheet could not be saved under these settings, if it could not."""
    system = settings.game
    try:
        system.sheets.revise(sheet, system.shapes.sheet_input(), settings.setup)
    except (InvalidInput, RuleViolation) as fault:
        return _AT.fill(field=fault.field, fault=fault.phrase)
    return None


def sheet_breaker(before: CampaignSettings, after: CampaignSettings) -> Callable[[Shape], bool] | None:
    """Returns a quick test for the sheets that new settings may break, or None if they can break none."""
    game = before.game
    if game.options_shape_sheets:
        return None if before.options == after.options else lambda _: True
    dropped = game.sheets.added_stats(before.options) - game.sheets.added_stats(after.options)

    def names_a_dropped_stat(sheet: Shape) -> bool:
        texts = [fold_name.__wrapped__(text) for _, text in expressions_in(sheet) if "@" in text]
        return any(name in text for text in texts for name in dropped)

    return names_a_dropped_stat if dropped else None


def require_sheet_holds(character: CharacterState, settings: CampaignSettings) -> None:
    if fault := fault_of(character.dossier.sheet, settings):
        name = _ARCHIVED.fill(name=character.name) if character.archived else character.name
        raise InvalidInput(_BREAKS_SHEET, "options", name=name, fault=fault)


class UpdateCampaignInput(Patch):
    """A change of a campaign. What is left out stays."""

    name: Name | None = None
    """A new name."""
    language: Language | None = None
    """A new language."""
    physical_dice: Bool | None = None
    """Whether players may type in physical dice."""
    options: OptionsInput | None = None
    """The options to change; null restores all the defaults."""
    formulas: Formulas | None = None
    """Replaces the list of house formulas."""
    lock_sheets: Bool | None = None
    """Whether only a GM changes or copies a sheet, and a player can only spend resources."""


def changed_settings(before: CampaignSettings, request: UpdateCampaignInput) -> CampaignSettings:
    refuse_null(request, "name", "language", "physical_dice", "lock_sheets")
    system, changes, options = before.game, request.given_fields(), before.options
    if "options" in changes:
        options = changes["options"] = checked_options(system, request.options, before.options)
    if "formulas" in changes:
        changes["formulas"] = checked_formulas(system, request.formulas or (), options)
    return before.but(**changes)


def change_settings(situation: Situation, after: CampaignSettings) -> Ruling:
    """Gives the campaign new settings, unless they take away a stat that a house formula names."""
    for formula in after.formulas:
        try:
            situation.game.sheets.check_formula(formula.name, formula.expression, after.options)
        except InvalidInput as fault:
            raise InvalidInput(_BREAKS_FORMULA, "options", name=formula.name, fault=fault.phrase) from None
    before = situation.settings
    if before.options == after.options:
        before, after = (
            each.but(options=situation.game.files.abridged(each.options)) for each in (before, after)
        )
    yield without_dice(CampaignUpdatedDetail(system=situation.game.id, before=before, after=after))


@way_back(CampaignUpdatedDetail)
def _change_again(again: Again, told: CampaignUpdatedDetail) -> Ruling:
    situation = again.situation
    if told.changes_options:
        situation.game.sheets.check_options(told.after.options)
    after = told.applied_to(situation.settings).but(system=situation.game.id)
    _check_told_formulas(situation, after)
    return change_settings(situation, after)


@way_back(CampaignCreatedDetail)
def _create_again(again: Again, told: CampaignCreatedDetail) -> None:
    again.require_no_dice()
    again.situation.game.sheets.check_options(told.settings.options)
    _check_told_formulas(again.situation, told.settings)


def _check_told_formulas(situation: Situation, settings: CampaignSettings) -> None:
    """Refuses house formulas that no request could have set. Earlier referees had other limits."""
    if situation.version >= 4:
        checked_formulas(situation.game, settings.formulas, settings.options)
