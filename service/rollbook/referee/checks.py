"""Checks: alone, in a group, and against each other."""

from collections.abc import Mapping, Sequence

from rollbook.dice.source import Dice
from rollbook.errors import RuleViolation
from rollbook.language import Phrase
from rollbook.log.access import Audience, roll_audience
from rollbook.log.details.rolls import CheckDetail, CheckSide, OpposedCheckDetail
from rollbook.referee.inputs import CheckInput, Ids, Labelled, Rolling, Sealable, refuse_repeats
from rollbook.referee.permissions import bring_into_play, own_character, require_control, take_dice_from
from rollbook.referee.sides import Side, SideInput, prepare_opposed, read_side
from rollbook.referee.situation import Prepared, Ruling, Situation, whereabouts
from rollbook.shapes import Id

_SEALED_TOTAL = Phrase(
    "A sealed total cannot be carried into a public entry.",
    "Скрытый результат нельзя перенести в открытую запись.",
)


class Checking(Rolling, Labelled, Sealable):
    """What every check may come with."""


def _audience(now: Situation, request: Checking, sides: Mapping[str, Side]) -> Audience:
    """Returns who may see a check. `sides` are by the field that names each one, the acting side first."""
    named = [(character, field) for field, side in sides.items() for character in side.characters]
    acting = next(iter(sides.values())).character
    audience = roll_audience(request.visibility, now.viewer, acting, [each for each, _ in named])
    for character, field in named:
        bring_into_play(now, character, audience, field)
    return audience


def _roll_checks(
    now: Situation, request: Checking, check: CheckInput, character_ids: Sequence[str | None], field: str
) -> Ruling:
    def prepare(character_id: str | None) -> Prepared:
        if character_id is not None:
            own_character(now, character_id, field)
        side = read_side(now, character_id, check, alone=len(character_ids) == 1)
        audience = _audience(now, request, {field: side})
        if audience is None and (side.carries_unseen or (side.carried and side.carried.audience is not None)):
            raise RuleViolation(_SEALED_TOTAL, "visibility")
        place = whereabouts(now.encounter_of(side.character))
        given = now.unless_sealed(lambda: side.prepare(now), lambda told: told.given)
        return Prepared(
            lambda dice: CheckDetail(
                given=given,
                result=now.game.checks.play(given, dice),
                label=request.label,
                tags=request.tags,
                **now.ruled,
                **side.recorded,
                **place,
            ),
            audience,
        )

    take_dice_from(now, request)
    now.history.load_characters(character_ids)
    for prepared in list(map(prepare, character_ids)):  # noqa: UP028
        yield prepared


class RollCheckInput(Checking):
    """A check by one character."""

    character_id: Id | None = None
    """Who makes it. A check that carries its own numbers needs nobody."""
    check: CheckInput
    """What to check."""


def roll_check(now: Situation, request: RollCheckInput) -> Ruling:
    """Rolls a check by the campaign's rules."""
    return _roll_checks(now, request, request.check, [request.character_id], "characterId")


class RollGroupCheckInput(Checking):
    """The same check for several characters."""

    character_ids: Ids
    """Who makes it, in the order of their dice."""
    check: CheckInput
    """What to check."""


def roll_group_check(now: Situation, request: RollGroupCheckInput) -> Ruling:
    """Rolls one check for each character, each in an entry of its own: all of them, or none."""
    refuse_repeats(request.character_ids, "characterIds")
    return _roll_checks(now, request, request.check, request.character_ids, "characterIds")


class RollOpposedCheckInput(Checking):
    """Two checks against each other."""

    active: SideInput
    """The side that acts, and rolls first."""
    passive: SideInput
    """The side that resists. A player may name another's character here, but not give its check."""


def roll_opposed_check(now: Situation, request: RollOpposedCheckInput) -> Ruling:
    """Rolls both sides of an opposed check. `success` means that the active side won."""

    def vet(side: Side, is_active: bool) -> None:
        if side.character and (is_active or side.request):
            require_control(now, side.character, "characterId" if is_active else "check")

    take_dice_from(now, request)
    (active, attempt), (passive, resistance) = prepare_opposed(now, request.active, request.passive, vet)
    audience = _audience(now, request, {"active.characterId": active, "passive.characterId": passive})
    place = whereabouts(now.encounter_of(active.character or passive.character))

    def play(dice: Dice) -> OpposedCheckDetail:
        attempted, resisted, winner = now.game.checks.play_opposed(attempt, resistance, dice)
        return OpposedCheckDetail(
            active=CheckSide(given=attempt, result=attempted, **active.recorded),
            passive=CheckSide(given=resistance, result=resisted, **passive.recorded),
            winner=winner,
            label=request.label,
            tags=request.tags,
            **now.ruled,
            **place,
        )

    yield Prepared(play, audience)
