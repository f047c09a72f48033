"""Changing characters: their sheets, and their life and conditions."""

from typing import Annotated

from pydantic import Field

from rollbook.errors import Conflict, InvalidInput, RuleViolation, at
from rollbook.log.access import Audience, change_audience, owner_only, sheet_audience
from rollbook.log.details.characters import CharacterAdjustedDetail, CharacterUpdatedDetail, Vitals
from rollbook.log.effects import effect_on, suffer
from rollbook.log.state import CharacterState, Exposure, Profile
from rollbook.operations.play.characters import require_free_external_id, require_member
from rollbook.operations.play.rolls import whereabouts
from rollbook.operations.play.turns import require_no_attack_waits_on
from rollbook.referee.inputs import SheetInput, refuse_null
from rollbook.rules.names import fold_name
from rollbook.rules.sheets import Named
from rollbook.runtime.runner import GM_OR_PLAYER, writes
from rollbook.runtime.writer import Writer
from rollbook.shapes import Bool, Id, Input, Int, Label, Name, Patch
from rollbook.views.answers import character_recorded

MOST_CONDITIONS = 50

Conditions = Annotated[tuple[Name, ...], Field(max_length=MOST_CONDITIONS)]


class Versioned(Input):
    character_id: Id
    """The character."""
    expected_version: Int | None = None
    """The version that the caller saw. The change is refused if the character has changed since."""
    label: Label | None = None
    """Why."""


async def _current(writer: Writer, request: Versioned) -> CharacterState:
    character = await writer.own_character(request.character_id)
    if request.expected_version not in (None, character.version):
        raise Conflict(
            f"{character.name} is at version {character.version}, not {request.expected_version}. "
            "Read it again.",
            "expectedVersion",
        )
    return character


class UpdateCharacterInput(Patch, Versioned):
    """A change of a character. What is left out stays, and null clears what is optional."""

    name: Name | None = None
    """A new name."""
    sheet: SheetInput | None = None
    """What is left out stays, in `attributes` too; a list or an armour replaces the old one."""
    owner_id: Id | None = None
    """A new owner; null makes it a non-player character. A GM's to set."""
    exposure: Exposure | None = None
    """A new exposure. A GM's to set."""
    external_id: Name | None = None
    """A new external id."""
    archived: Bool | None = None
    """Puts it away, or brings it back."""


async def _revised(writer: Writer, character: CharacterState, request: UpdateCharacterInput) -> Profile:
    reader, system, given = writer.reader, writer.reader.game, request.given_fields()
    dossier = character.dossier
    after = character.profile.but(
        **{name: given[name] for name in given.keys() & Profile.model_fields.keys()}
    )
    if after.owner_id != character.owner_id:
        reader.require_gm("change a character's owner", "ownerId")
        await require_member(reader, after.owner_id)
    if after.exposure != character.exposure:
        reader.require_gm("change a character's exposure", "exposure")
        if after.exposure is Exposure.HIDDEN and character.named_in_public:
            raise RuleViolation(
                f"{character.name} has been named in public, and cannot be hidden again.", "exposure"
            )
    if after.archived and character.encounter_id:
        raise RuleViolation(f"{character.name} is in an encounter, and must leave it first.", "archived")
    if after.archived and not character.archived:
        with at("archived"):
            await require_no_attack_waits_on(reader, {character.id})
    if "external_id" in given:
        await require_free_external_id(reader, request.external_id, character.id)
        dossier = dossier.but(external_id=request.external_id)
    if request.sheet:
        asked = request.sheet.of(system, "sheet")
        with at(f"sheet.{system.id}"):
            dossier = dossier.but(sheet=system.sheets.revise(dossier.sheet, asked, reader.settings.house))
    return after.but(dossier=dossier)


def _steps(before: Profile, after: Profile) -> list[tuple[Profile, Profile, Audience]]:
    """Parts a change into what everybody may read and what they may not, so that neither holds the other."""

    def sealed(old: Profile, new: Profile) -> tuple[Profile, Profile, Audience]:
        return old, new, owner_only(new) if old.owner_id == new.owner_id else ()

    def public(old: Profile, new: Profile) -> tuple[Profile, Profile, Audience]:
        shown = [each if sheet_audience(each) is None else each.but(dossier=None) for each in (old, new)]
        return shown[0], shown[1], None

    if after.exposure is Exposure.HIDDEN:
        return [sealed(before, after)]
    if before.exposure is after.exposure is Exposure.OPEN:
        return [public(before, after)]
    if before.exposure is Exposure.HIDDEN:
        between = after.but(exposure=Exposure.HIDDEN)
        steps = [sealed(before, between), public(between, after)]
    elif after.exposure is Exposure.OPEN:
        between = before.but(dossier=after.dossier)
        steps = [sealed(before, between), public(between, after)]
    else:
        between = after.but(dossier=before.dossier)
        steps = [public(before, between), sealed(between, after)]
    return [step for step in steps if step[0] != step[1]] or [sealed(before, after)]


@writes(GM_OR_PLAYER, character_recorded)
async def update_character(writer: Writer, request: UpdateCharacterInput) -> int:
    """Changes a character: advancement, gear, its name, owner or exposure."""
    refuse_null(request, "name", "sheet", "exposure", "archived")
    character = await _current(writer, request)
    steps = _steps(character.profile, await _revised(writer, character, request))
    secret = any(audience is not None for _, _, audience in steps)
    for before, after, audience in steps:
        updated = CharacterUpdatedDetail(
            system=writer.reader.game.id,
            character=Named(id=character.id, name=after.name),
            before=before,
            after=after,
            # A label that explains a secret change is secret too.
            label=None if secret and audience is None else request.label,
        )
        index = writer.record(updated, audience)
    return index


class AdjustCharacterInput(Versioned):
    """Damage, healing and conditions. Give `lifeChange` or `setLife`, not both."""

    life_change: Int | None = None
    """Negative for damage. Healing stops at `maxLife`."""
    set_life: Int | None = None
    """The life to leave it with, up to `maxLife`."""
    add_conditions: Conditions = ()
    """`unconscious` and `dead` put it down; any other text is only noted."""
    remove_conditions: Conditions = ()
    """Conditions that it loses."""


@writes(GM_OR_PLAYER, character_recorded)
async def adjust_character(writer: Writer, request: AdjustCharacterInput) -> None:
    """Damage, healing and conditions, by hand."""
    if request.life_change is not None and request.set_life is not None:
        raise InvalidInput("Give lifeChange or setLife, not both.", "setLife")
    if set(map(fold_name, request.add_conditions)) & set(map(fold_name, request.remove_conditions)):
        raise InvalidInput("A condition cannot be both added and removed.", "removeConditions")
    character, settings = await _current(writer, request), writer.reader.settings
    change = request.life_change or 0
    if request.set_life is not None:
        change = request.set_life - (character.max_life(settings) - character.wounds)
    effect = effect_on(character, change, request.add_conditions, request.remove_conditions)
    adjusted = suffer(character, effect)
    if effect.added_conditions and len(adjusted.conditions) > MOST_CONDITIONS:
        raise InvalidInput(f"A character has at most {MOST_CONDITIONS} conditions.", "addConditions")

    def vitals(state: CharacterState) -> Vitals:
        life = None if state.exposure is Exposure.NAME_ONLY else state.life(settings)
        return Vitals(life=life, conditions=state.conditions)

    detail = CharacterAdjustedDetail(
        character=character.named,
        before=vitals(character),
        after=vitals(adjusted),
        effects=(effect,),
        label=request.label,
        **whereabouts(await writer.reader.encounter_of(character)),
    )
    writer.record(detail, change_audience(character))
