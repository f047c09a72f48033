"""Free rolls and notes."""

from typing import Any

from rollbook.dice import parse, play_roll, prepare_roll
from rollbook.errors import InvalidInput, at
from rollbook.log.access import Audience, roll_audience
from rollbook.log.details.rolls import NOTATION_VERSION, NoteDetail, RollDetail
from rollbook.log.state import CharacterState
from rollbook.operations.inputs import Labelled, Rolling, Sealable, Tags
from rollbook.operations.runner import GM_OR_PLAYER, writes
from rollbook.operations.table import Table
from rollbook.operations.views.answers import recorded
from rollbook.rules.encounters import EncounterState
from rollbook.shapes import Id, Notation, Prose


def whereabouts(encounter: EncounterState | None) -> dict[str, Any]:
    """The fields that place an entry in a fight."""
    return {"encounter_id": encounter.id, "round": encounter.round} if encounter else {}


async def _speaker(
    table: Table, character_id: str | None, request: Sealable
) -> tuple[CharacterState | None, Audience]:
    character = None if character_id is None else await table.own_character(character_id)
    return character, roll_audience(request.visibility, table.viewer, character)


class RollInput(Rolling, Labelled, Sealable):
    """A roll of any expression."""

    expression: Notation
    """In the dice notation, such as `4d6kh3` or `d20 + @strength # lifting the gate`."""
    character_id: Id | None = None
    """Who rolls, and whose stats the expression may use."""


@writes(GM_OR_PLAYER, recorded)
async def roll(table: Table, request: RollInput) -> None:
    """Rolls any expression in the dice notation."""
    character, audience = await _speaker(table, request.character_id, request)
    if character:
        table.bring_into_play(character, audience, "characterId")

    def stat(name: str) -> int:
        if character is None:
            raise InvalidInput(f'"@{name}" is a stat, and needs a character. Give a characterId.')
        return table.reader.game.sheets.value(character.actor(), name, table.reader.settings.house)

    table.take_dice_from(request)
    with at("expression"):
        given = prepare_roll(request.expression, stat)
    place = whereabouts(await table.reader.encounter_of(character))

    dice = table.dice(audience)
    detail = RollDetail(
        rules_version=NOTATION_VERSION,
        actor=character.named if character else None,
        roll=given,
        rolled=play_roll(given, dice),
        label=request.label or parse(request.expression).label,
        tags=request.tags,
        **place,
    )
    table.record(detail, audience, dice)


class AddNoteInput(Sealable):
    """A note for the log."""

    text: Prose
    """What happened."""
    character_id: Id | None = None
    """The character that it is about."""
    tags: Tags = ()
    """For finding it again."""


@writes(GM_OR_PLAYER, recorded)
async def add_note(table: Table, request: AddNoteInput) -> None:
    """Records something that happened without a roll."""
    character, audience = await _speaker(table, request.character_id, request)
    if character:
        table.name_in_entry(character, audience, "characterId")
    place = whereabouts(await table.reader.encounter_of(character))
    table.record(
        NoteDetail(
            actor=character.named if character else None, label=request.text, tags=request.tags, **place
        ),
        audience,
    )
