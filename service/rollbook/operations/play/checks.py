"""Checks: alone, in a group, and against each other."""

from collections.abc import Mapping, Sequence

from rollbook.errors import RuleViolation
from rollbook.log.access import Audience, roll_audience
from rollbook.log.details.rolls import CheckDetail, CheckSide, OpposedCheckDetail
from rollbook.log.state import CharacterState
from rollbook.operations.play.rolls import whereabouts
from rollbook.operations.play.sides import Side, SideInput, load_side, prepare_opposed
from rollbook.referee.inputs import CheckInput, Ids, Labelled, Rolling, Sealable, refuse_repeats
from rollbook.runtime.runner import GM_OR_PLAYER, writes
from rollbook.runtime.writer import Writer
from rollbook.shapes import Id
from rollbook.views.answers import recorded


class Checking(Rolling, Labelled, Sealable):
    """What every check may come with."""


def _audience(writer: Writer, request: Checking, sides: Mapping[str, Side]) -> Audience:
    """`sides` are by the field that names each one's character, the acting side first."""
    named = [(character, field) for field, side in sides.items() for character in side.characters]
    acting = next(iter(sides.values())).character
    audience = roll_audience(request.visibility, writer.viewer, acting, [each for each, _ in named])
    for character, field in named:
        writer.bring_into_play(character, audience, field)
    return audience


async def _roll_checks(
    writer: Writer, request: Checking, check: CheckInput, character_ids: Sequence[str | None], field: str
) -> None:
    reader = writer.reader
    writer.take_dice_from(request)
    await reader.load_characters(character_ids)
    prepared = []
    for character_id in character_ids:
        if character_id is not None:
            await writer.own_character(character_id, field)
        side = await load_side(reader, character_id, check, alone=len(character_ids) == 1)
        audience = _audience(writer, request, {field: side})
        if side.carried and side.carried.audience is not None and audience is None:
            raise RuleViolation("A sealed total cannot be carried into a public entry.", "visibility")
        place = whereabouts(await reader.encounter_of(side.character))
        prepared.append((side, side.prepare(reader, CharacterState.actor), audience, place))

    for side, given, audience, place in prepared:
        dice = writer.dice(audience)
        detail = CheckDetail(
            given=given,
            result=reader.game.checks.play(given, dice),
            label=request.label,
            tags=request.tags,
            **writer.ruled,
            **side.recorded,
            **place,
        )
        writer.record(detail, audience, dice)


class RollCheckInput(Checking):
    """A check."""

    character_id: Id | None = None
    """Who makes it. A check that carries its own numbers needs nobody."""
    check: CheckInput
    """What to check."""


@writes(GM_OR_PLAYER, recorded)
async def roll_check(writer: Writer, request: RollCheckInput) -> None:
    """Rolls a check by the campaign's rules."""
    await _roll_checks(writer, request, request.check, [request.character_id], "characterId")


class RollGroupCheckInput(Checking):
    """The same check for several characters."""

    character_ids: Ids
    """Who makes it, in the order of their dice."""
    check: CheckInput
    """What to check."""


@writes(GM_OR_PLAYER, recorded)
async def roll_group_check(writer: Writer, request: RollGroupCheckInput) -> None:
    """Rolls one check for each character, each in an entry of its own: all of them, or none."""
    refuse_repeats(request.character_ids, "characterIds")
    await _roll_checks(writer, request, request.check, request.character_ids, "characterIds")


class RollOpposedCheckInput(Checking):
    """Two checks against each other."""

    active: SideInput
    """The side that acts, and rolls first."""
    passive: SideInput
    """The side that resists. A player may name another's character here, but not give its check."""


@writes(GM_OR_PLAYER, recorded)
async def roll_opposed_check(writer: Writer, request: RollOpposedCheckInput) -> None:
    """Rolls both sides of an opposed check. `success` means that the active side won."""
    reader = writer.reader

    def vet(side: Side, is_active: bool) -> None:
        if side.character and (is_active or side.request):
            writer.require_control(side.character, "characterId" if is_active else "check")

    writer.take_dice_from(request)
    (active, attempt), (passive, resistance) = await prepare_opposed(
        reader, request.active, request.passive, CharacterState.actor, vet
    )
    audience = _audience(writer, request, {"active.characterId": active, "passive.characterId": passive})
    place = whereabouts(await reader.encounter_of(active.character or passive.character))

    dice = writer.dice(audience)
    attempted, resisted, winner = reader.game.checks.play_opposed(attempt, resistance, dice)
    detail = OpposedCheckDetail(
        active=CheckSide(given=attempt, result=attempted, **active.recorded),
        passive=CheckSide(given=resistance, result=resisted, **passive.recorded),
        winner=winner,
        label=request.label,
        tags=request.tags,
        **writer.ruled,
        **place,
    )
    writer.record(detail, audience, dice)
