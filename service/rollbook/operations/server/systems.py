"""The game systems, and the character calculator. Neither needs a token."""

from functools import partial
from typing import Annotated

from pydantic import AfterValidator

from rollbook.errors import RuleViolation, at
from rollbook.field_names import group_name
from rollbook.language import Language
from rollbook.referee.creation import placed
from rollbook.referee.forms import FormsUsed, naming_fields, read_sheet
from rollbook.referee.inputs import OptionsInput, SheetInput
from rollbook.referee.options import Formulas, checked_formulas, checked_options
from rollbook.rules.sheets import Formula, House, Problem, Stat, StatDefinition
from rollbook.runtime.service import Caller
from rollbook.shapes import Input, Name, Shape, storable
from rollbook.shares import off_the_loop
from rollbook.systems import SYSTEMS, find_system, review_file


class GameSystem(Shape):
    """A game that Rollbook can referee."""

    id: str
    """Its name in requests."""
    name: str
    """Its name for people."""
    stats: tuple[StatDefinition, ...]
    """Its built-in stats."""
    formulas: tuple[Formula, ...]
    """Its house formulas, any of which a campaign can replace."""


class SystemsQuery(Input):
    language: Language = Language.EN
    """Of the names."""


async def list_systems(caller: Caller, request: SystemsQuery) -> list[GameSystem]:
    """The game systems, with their stats and house formulas. Needs no token."""
    return [
        GameSystem(
            id=system.id,
            name=system.name(request.language),
            stats=tuple(system.sheets.definitions(request.language)),
            formulas=tuple(
                Formula(name=name, expression=text) for name, text in system.sheets.default_formulas().items()
            ),
        )
        for system in SYSTEMS.values()
    ]


class PreviewCharacterInput(Input):
    """A sheet to try out."""

    sheet: SheetInput
    """The sheet."""
    options: OptionsInput | None = None
    """The options to derive it under."""
    formulas: Formulas = ()
    """House formulas to replace."""
    language: Language = Language.EN
    """Of the stats' names."""
    system: Name | None = None
    """The game system's id, where the sheet is a form's values and no options name it."""


class CharacterPreview(Shape):
    """What a sheet would come to."""

    stats: tuple[Stat, ...]
    """Its lines, derived ones too; none if it has a value that even a GM may not give."""
    problems: tuple[Problem, ...]
    """Why a player could not create it."""
    warnings: tuple[Problem, ...]
    """What the GM should look at."""


async def preview_character(caller: Caller, request: PreviewCharacterInput) -> CharacterPreview:
    """The character calculator: derives a sheet and checks it against the creation limits. Needs no token."""
    return await off_the_loop(
        partial(_preview, request, caller.language or caller.accepts or request.language)
    )


def _preview(request: PreviewCharacterInput, language: Language) -> CharacterPreview:
    named = (each.system_id for each in (request.sheet, request.options) if each and each.general is None)
    with at("system"):
        system = find_system(request.system or next(named, ""))
    used: FormsUsed = {}
    options = checked_options(system, request.options)
    formulas = checked_formulas(system, request.formulas, options)
    house = House(options, {formula.name: formula.expression for formula in formulas})
    try:
        asked = read_sheet(request.sheet, system, house, used)
        with naming_fields(used), at(f"sheet.{system.id}"):
            draft = system.sheets.draft(asked, house)
    except RuleViolation as breach:
        # Formulas are known to work only within the limits that bind even the GM, so nothing is derived.
        problem = Problem.of(breach.phrase, breach.field).worded(language)
        return CharacterPreview(stats=(), problems=(problem,), warnings=())
    return CharacterPreview(
        stats=tuple(
            each.but(heading=group_name(each.group)(request.language))
            for each in system.sheets.stats(draft.sheet, house, request.language)
        ),
        problems=tuple(each.worded(language) for each in placed(draft.problems, system.id)),
        warnings=tuple(each.worded(language) for each in placed(draft.warnings, system.id)),
    )


class Game(Shape):
    """A game file that comes with Rollbook."""

    key: str
    """Its name in a campaign's options."""
    name: str
    """Its name for people."""
    source: str
    """The text of the file."""
    system: str
    """The id of the system that plays it."""


async def list_games(caller: Caller, request: SystemsQuery) -> list[Game]:
    """Lists the games that come with Rollbook. Needs no token."""
    games = await off_the_loop(
        lambda: [(key, game) for key, system in SYSTEMS.items() for game in system.files.bundled()]
    )
    return [
        Game(key=each.key, name=each.name(request.language), source=each.source, system=system)
        for system, each in games
    ]


class ReviewGameInput(Input):
    """A game file to try out."""

    source: Annotated[str, AfterValidator(storable)]
    """The text of the file."""


class GameFault(Shape):
    """Something that is wrong in a game file."""

    line: int
    """The line that it is on, from 1."""
    place: str
    """The dotted path of the value at fault."""
    message: str
    """What is wrong, and a likely fix."""


class GameReview(Shape):
    """How a game file stands."""

    faults: tuple[GameFault, ...]
    """All that is wrong with it, by line. It can be played if there is nothing."""
    examples: tuple[str, ...]
    """How each of its examples went."""


async def review_game(caller: Caller, request: ReviewGameInput) -> GameReview:
    """Finds every fault in a game file, and plays its examples. Needs no token."""
    review = await off_the_loop(partial(review_file, request.source))
    language = caller.language or caller.accepts or Language.EN
    return GameReview(
        faults=tuple(
            GameFault(line=each.line, place=each.place, message=each.text(language)) for each in review.faults
        ),
        examples=tuple(each(language) for each in review.examples),
    )
