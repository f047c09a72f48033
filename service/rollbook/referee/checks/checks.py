"""Checks: alone, in a group, and against each other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rollbook.base.errors import Conflict, RuleViolation
from rollbook.base.language import Phrase
from rollbook.base.shapes import Id, Int
from rollbook.campaign.access import Audience, Visibility, roll_audience, visibility_of
from rollbook.campaign.details.plays import FollowUpDetail
from rollbook.campaign.details.rolls import CheckDetail, CheckSide, OpposedCheckDetail
from rollbook.campaign.slots import specialise
from rollbook.dice.source import Dice
from rollbook.games.framework.checks import OpposedSide
from rollbook.games.framework.vitals import Price
from rollbook.referee.abilities.following_checks import follow_attack, followed_attack
from rollbook.referee.amendments.taking_back import without_outcome
from rollbook.referee.checks.opposed_follow_ups import follow_opposed, followed_opposed
from rollbook.referee.checks.recording import Checking, record_check, stakes
from rollbook.referee.checks.requests import answer, request_due
from rollbook.referee.checks.sides import Side, SideInput, prepare_opposed, side_for
from rollbook.referee.forms import read_input
from rollbook.referee.inputs import CheckInput, Forcing, Ids, refuse_repeats
from rollbook.referee.interpreter.asking import choices_in
from rollbook.referee.interpreter.entries import with_requests
from rollbook.referee.interpreter.stage import game_with_abilities, need_abilities
from rollbook.referee.permissions import (
    bring_into_play,
    own_character,
    require_control,
    require_may_force,
    take_dice_from,
)
from rollbook.referee.secrecy import no_wider_than, visibility_for
from rollbook.referee.situation import Prepared, Ruling, Situation, whereabouts
from rollbook.referee.tallies import with_new_tally, with_tally
from rollbook.referee.ways_back import Again, id_of, way_back
from rollbook.referee.withholding import withheld_check

_PUBLIC_ATTACK = Phrase(
    "What follows an attack is as public as the attack.", "Продолжение атаки открыто, как и она сама."
)
_SEALED_TOTAL = Phrase(
    "A sealed total cannot be carried into a public entry.",
    "Скрытый результат нельзя перенести в открытую запись.",
)
_BLIND_TOTAL = Phrase(
    "A blind total can be carried only into a blind entry.",
    "Результат броска вслепую можно перенести только в запись вслепую.",
)


def _audience(
    situation: Situation, request: Checking, sides: Mapping[str, Side], *, asked_by_gm: bool = False
) -> Audience:
    """Returns who may see a check. `sides` are by the field that names each one, the acting side first.

    A check shows numbers of all its characters. So that nobody reads a sheet unnoticed, one that reads a
    sheet which its roller may not see is either public or blind.
    """
    acting = next(iter(sides.values())).character
    characters = [each for side in sides.values() for each in side.characters]
    visibility = visibility_for(situation, request.visibility, characters)
    may_pry = visibility is Visibility.PRIVATE and situation.version >= 3 and not asked_by_gm
    if may_pry and not all(map(situation.viewer.sees_sheet, characters)):
        visibility = Visibility.BLIND
    audience = roll_audience(visibility, situation.viewer, acting, characters)
    for field, side in sides.items():
        for character in side.characters:
            bring_into_play(situation, character, audience, field)
    return audience


def _one_check(
    situation: Situation,
    request: Checking,
    side: Side,
    field: str,
    spend: Price = (),
    answers: int | None = None,
) -> Ruling:
    """Validates one check now, and returns a ruling that rolls it and cannot refuse."""
    if side.followed:
        request = request.but(
            visibility=no_wider_than(situation, visibility_of(side.followed.audience), request.visibility)
        )
    audience = _audience(situation, request, {field: side}, asked_by_gm=answers is not None)
    if side.followed and audience is not None and situation.version < 3:
        audience = tuple(sorted({*(side.followed.audience or ()), *audience}))
    if audience is None and (side.carries_unseen or (side.carried and side.carried.audience is not None)):
        raise RuleViolation(_SEALED_TOTAL, "visibility")
    if audience and side.carried and side.carried.audience == () and situation.version >= 3:
        raise RuleViolation(_BLIND_TOTAL, "visibility")
    place = whereabouts(situation.encounter_of(side.character))
    replaced = side.followed.entry if side.followed and game_with_abilities(situation) else None
    try:
        aim = (
            without_outcome(situation, replaced, side.character)
            if replaced and side.character
            else side.character
        )
    except Conflict:
        situation.unless_sealed(lambda: side.prepare(situation), lambda _: None)  # A void may be no cure.
        raise
    aiming = side if aim is side.character else replace(side, character=aim)
    given = situation.playable(lambda: aiming.prepare(situation), lambda told: told.given)
    price = stakes(situation, aim, given, spend, audience, forced=side.forced)

    def play(dice: Dice) -> CheckDetail:
        return specialise(CheckDetail, situation.game)(
            given=withheld_check(situation, side.character, given),
            result=situation.game.checks.play(given, dice),
            spend=spend,
            answers=answers,
            continues=side.followed.entry.index if side.followed else None,
            takes_back=replaced.index if replaced else None,
            forced=side.forced,
            label=request.label,
            tags=request.tags,
            **situation.system_fields,
            **side.recorded,
            **place,
        )

    return record_check(situation, Prepared(play, audience), side.character, price, aim)


class RollCheckInput(Checking, Forcing):
    """A check by one character."""

    character_id: Id | None = None
    """Who makes it. A check that carries its own numbers needs nobody."""
    check: CheckInput | None = None
    """What to check. An answer needs one only to add to what was asked."""
    spend: Price = ()
    """What the character pays, whatever the dice show."""
    answers: Int | None = None
    """The index of the GM's request that this answers."""


def roll_check(situation: Situation, request: RollCheckInput) -> Ruling:
    """Rolls a check by the campaign's rules."""
    take_dice_from(situation, request)
    require_may_force(situation, request)
    if request.force:
        need_abilities(situation)
    character = None if request.character_id is None else own_character(situation, request.character_id)
    if request.answers is not None:
        told = answer(situation, request.answers, character, request.check, request.label)
        visibility = (
            no_wider_than(situation, told["visibility"], request.visibility) if told else request.visibility
        )
        request = request.but(**told | {"visibility": visibility})
    elif character and request.check and game_with_abilities(situation):
        check = read_input(situation, request.check, character, "check")
        if attack := followed_attack(situation, character, check):
            if request.visibility not in (None, Visibility.PUBLIC):
                raise RuleViolation(_PUBLIC_ATTACK, "visibility")
            bring_into_play(situation, character, None, "characterId")
            labels = {"label": request.label, "tags": request.tags}
            return with_requests(
                situation,
                follow_attack(
                    situation, attack, character, check, request.spend, force=request.force, **labels
                ),
            )
        if opposed := followed_opposed(situation, character, check):
            return follow_opposed(situation, opposed, character, check, request, request.spend)
        if request.check.general:
            request = request.but(check=CheckInput.holding(situation.game, check))
        if (due := request_due(situation, character, check)) is not None:
            return roll_check(situation, request.but(answers=due))
    side = side_for(situation, character, request.check)
    if request.force:
        side = replace(side, forced=True)
    ruling = _one_check(situation, request, side, "characterId", request.spend, request.answers)
    if request.answers is not None:
        return with_tally(situation, ruling, request.answers, request.character_id)
    return with_new_tally(situation, ruling, side.followed.entry) if side.followed else ruling


class RollGroupCheckInput(Checking):
    """The same check for several characters."""

    character_ids: Ids
    """Who makes it, in the order of their dice."""
    check: CheckInput
    """What to check."""


def roll_group_check(situation: Situation, request: RollGroupCheckInput) -> Ruling:
    """Rolls one check for each character, each in an entry of its own: all of them, or none."""
    refuse_repeats(request.character_ids, "characterIds")
    take_dice_from(situation, request)
    situation.history.load_characters(request.character_ids)
    rulings = []
    for each in request.character_ids:
        character = own_character(situation, each, "characterIds")
        side = side_for(situation, character, request.check, alone=len(request.character_ids) == 1)
        rulings.append(_one_check(situation, request, side, "characterIds"))
    for ruling in rulings:
        yield from ruling


class RollOpposedCheckInput(Checking):
    """Two checks against each other."""

    active: SideInput
    """The side that acts, and rolls first."""
    passive: SideInput
    """The side that resists. A player may name another's character here, but not give its check."""


def roll_opposed_check(situation: Situation, request: RollOpposedCheckInput) -> Ruling:
    """Rolls both sides of an opposed check. `success` means that the active side won."""

    def vet(side: Side, is_active: bool) -> None:
        if side.character and (is_active or side.request):
            require_control(situation, side.character, "characterId" if is_active else "check")

    take_dice_from(situation, request)
    (active, attempt), (passive, resistance) = prepare_opposed(
        situation, request.active, request.passive, vet
    )
    audience = _audience(situation, request, {"active.characterId": active, "passive.characterId": passive})
    place = whereabouts(situation.encounter_of(active.character or passive.character))

    price = stakes(situation, active.character, attempt, (), audience)

    def play(dice: Dice) -> OpposedCheckDetail:
        attempted, resisted, winner = situation.game.checks.play_opposed(attempt, resistance, dice)
        return OpposedCheckDetail(
            active=CheckSide(
                given=withheld_check(situation, active.character, attempt),
                result=attempted,
                **active.recorded,
            ),
            passive=CheckSide(
                given=withheld_check(situation, passive.character, resistance),
                result=resisted,
                **passive.recorded,
            ),
            winner=winner or OpposedSide.PASSIVE,
            drawn=winner is None,
            label=request.label,
            tags=request.tags,
            **situation.system_fields,
            **place,
        )

    return record_check(situation, Prepared(play, audience), active.character, price)


def _side_of(again: Again, told: CheckDetail | CheckSide) -> dict[str, Any]:
    return {"character_id": id_of(told.actor), "check": again.as_input(CheckInput, told.request)}


@way_back(CheckDetail)
def _check_again(again: Again, told: CheckDetail) -> Ruling | None:
    if told.continues is not None and again.is_shut(told.continues):
        return None
    return again.ask(roll_check, force=told.forced, **_side_of(again, told))


@way_back(OpposedCheckDetail)
def _oppose_again(again: Again, told: OpposedCheckDetail) -> Ruling | None:
    if told.continues is not None:
        return (
            None if again.is_shut(told.continues) else again.ask(roll_check, **_side_of(again, told.rolled))
        )
    active, passive = (
        SideInput.model_construct(**_side_of(again, each)) for each in (told.active, told.passive)
    )
    return again.ask(roll_opposed_check, active=active, passive=passive)


@way_back(FollowUpDetail)
def _follow_again(again: Again, told: FollowUpDetail) -> Ruling:
    use = told.follow_up
    check = again.as_input(
        CheckInput,
        again.situation.game.shapes.check.model_construct(None, **choices_in(use) | {"check": use.key}),
    )
    return again.ask(roll_check, character_id=use.user.id, check=check, spend=use.spend, force=use.forced)
