"""Creating and copying characters."""

from rollbook.dice.source import Dice, throw
from rollbook.errors import Conflict, RuleViolation, at
from rollbook.language import SPACE, Phrase
from rollbook.log.access import sheet_audience
from rollbook.log.details.characters import CharacterCreatedDetail
from rollbook.log.state import Dossier, Exposure, Profile
from rollbook.referee.inputs import SheetInput
from rollbook.referee.members import require_member
from rollbook.referee.permissions import GM, own_character, require_role
from rollbook.referee.situation import Prepared, Ruling, Situation, without_dice
from rollbook.rules.sheets import Named, Problem
from rollbook.shapes import Id, Input, Name

SET_OWNER = Phrase("choose a character's owner", "выбирать владельца персонажа")
SET_EXPOSURE = Phrase("choose a character's exposure", "выбирать, что известно о персонаже")
_TAKEN = Phrase(
    'The external id "{id}" is taken in this campaign. Use another.',
    "Внешний идентификатор «{id}» в этой кампании занят. Выберите другой.",
)


def require_free_external_id(now: Situation, external_id: str | None, holder: str | None = None) -> None:
    if external_id is not None and now.history.holder_of(external_id) not in (None, holder):
        raise Conflict(_TAKEN, "externalId", id=external_id)


def placed(problems: tuple[Problem, ...], system_id: str) -> tuple[Problem, ...]:
    """Returns them with fields that start from the whole input, not from the system's part of it."""
    return tuple(
        each.but(field=".".join(filter(None, ("sheet", system_id, each.field)))) for each in problems
    )


class CreateCharacterInput(Input):
    """A new character."""

    name: Name
    """The character's name."""
    sheet: SheetInput
    """Its sheet. A non-player character needs only the values that get used."""
    owner_id: Id | None = None
    """The member who plays it. By default that is a player who makes it, and nobody if a GM does."""
    exposure: Exposure | None = None
    """What others know of it. By default it is OPEN with an owner, and HIDDEN without."""
    external_id: Name | None = None
    """The tabletop's own id for it, which is unique in the campaign."""


def create_character(now: Situation, request: CreateCharacterInput) -> Ruling:
    """Creates a character. The creation limits bind a player, but not a GM."""
    system = now.game
    own = None if now.viewer.is_gm else now.viewer.member_id
    owner_id = own if request.owner_id is None else request.owner_id
    usual = Exposure.HIDDEN if owner_id is None else Exposure.OPEN
    if owner_id != own:
        require_role(now.viewer, GM, SET_OWNER, "ownerId")
        require_member(now, owner_id, "ownerId")
    if request.exposure not in (None, usual):
        require_role(now.viewer, GM, SET_EXPOSURE, "exposure")
    asked = request.sheet.of(system, "sheet")
    with at(f"sheet.{system.id}"):
        draft = system.sheets.draft(asked, now.house)
    if draft.problems and not now.viewer.is_gm:
        problems = placed(draft.problems, system.id)
        raise RuleViolation(SPACE.join(each.text for each in problems), problems[0].field)
    require_free_external_id(now, request.external_id)
    profile = Profile(name=request.name, owner_id=owner_id, exposure=request.exposure or usual, dossier=None)
    warnings = placed(draft.warnings, system.id)
    now.warnings += warnings

    def play(dice: Dice) -> CharacterCreatedDetail:
        faces = throw(dice, *draft.dice)
        sheet = system.sheets.with_rolled(draft.sheet, faces) if faces else draft.sheet
        return CharacterCreatedDetail(
            **now.ruled,
            character=Named(id=now.new_id(), name=request.name),
            after=profile.but(dossier=Dossier(sheet=sheet, external_id=request.external_id)),
            faces=faces,
            warnings=warnings,
        )

    yield Prepared(play, sheet_audience(profile))


class CopyCharacterInput(Input):
    """A character to copy."""

    character_id: Id
    """The character to copy."""
    name: Name
    """The copy's name."""
    external_id: Name | None = None
    """The tabletop's own id for the copy."""


def copy_character(now: Situation, request: CopyCharacterInput) -> Ruling:
    """Makes an unhurt character with another's sheet, owner and exposure."""
    original = own_character(now, request.character_id)
    require_free_external_id(now, request.external_id)
    dossier = now.unless_sealed(original.known_dossier, lambda told: told.after.dossier)
    profile = original.profile.but(
        name=request.name, archived=False, dossier=dossier.but(external_id=request.external_id)
    )
    copy = CharacterCreatedDetail(
        **now.ruled,
        character=Named(id=now.new_id(), name=request.name),
        after=profile,
        copied_from=original.id if now.version > 1 else None,
    )
    yield without_dice(copy, sheet_audience(profile))
