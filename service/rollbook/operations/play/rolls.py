"""Free rolls and notes."""

from typing import Any

from rollbook.dice import parse, play_roll, prepare_roll
from rollbook.errors import InvalidInput, at
from rollbook.log.access import Audience, roll_audience
from rollbook.log.details.rolls import NOTATION_VERSION, NoteDetail, RollDetail
from rollbook.log.state import CharacterState
from rollbook.referee.inputs import Labelled, Rolling, Sealable, Tags
from rollbook.rules.encounters import EncounterState
from rollbook.runtime.runner import GM_OR_PLAYER, writes
from rollbook.runtime.writer import Writer
from rollbook.shapes import Id, Notation, Prose
from rollbook.views.answers import recorded


def whereabouts(encounter: EncounterState | None) -> dict[str, Any]:
    """The fields that place an entry in a fight."""
    return {"encounter_id": encounter.id, "round": encounter.round} if encounter else {}


async def _speaker(
    writer: Writer, character_id: str | None, request: Sealable
) -> tuple[CharacterState | None, Audience]:
    character = None if character_id is None else await writer.own_character(character_id)
    return character, roll_audience(request.visibility, writer.viewer, character)


class RollInput(Rolling, Labelled, Sealable):
    """A roll of any expression."""

    expression: Notation
    """In the dice notation, such as `4d6kh3` or `d20 + @strength # lifting the gate`."""
    character_id: Id | None = None
    """Who rolls, and whose stats the expression may use."""


@writes(GM_OR_PLAYER, recorded)
async def roll(writer: Writer, request: RollInput) -> None:
    """Rolls any expression in the dice notation."""
    character, audience = await _speaker(writer, request.character_id, request)
    if character:
        writer.bring_into_play(character, audience, "characterId")

    def stat(name: str) -> int:
        if character is None:
            raise InvalidInput(f'"@{name}" is a stat, and needs a character. Give a characterId.')
        return writer.reader.game.sheets.value(character.actor(), name, writer.reader.settings.house)

    writer.take_dice_from(request)
    with at("expression"):
        given = prepare_roll(request.expression, stat)
    place = whereabouts(await writer.reader.encounter_of(character))

    dice = writer.dice(audience)
    detail = RollDetail(
        rules_version=NOTATION_VERSION,
        actor=character.named if character else None,
        roll=given,
        rolled=play_roll(given, dice),
        label=request.label or parse(request.expression).label,
        tags=request.tags,
        **place,
    )
    writer.record(detail, audience, dice)


class AddNoteInput(Sealable):
    """A note for the log."""

    text: Prose
    """What happened."""
    character_id: Id | None = None
    """The character that it is about."""
    tags: Tags = ()
    """For finding it again."""


@writes(GM_OR_PLAYER, recorded)
async def add_note(writer: Writer, request: AddNoteInput) -> None:
    """Records something that happened without a roll."""
    character, audience = await _speaker(writer, request.character_id, request)
    if character:
        writer.name_in_entry(character, audience, "characterId")
    place = whereabouts(await writer.reader.encounter_of(character))
    writer.record(
        NoteDetail(
            actor=character.named if character else None, label=request.text, tags=request.tags, **place
        ),
        audience,
    )
