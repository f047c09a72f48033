"""Using an ability, and attacking in a game that has abilities."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from rollbook.base.errors import RuleViolation, at
from rollbook.base.language import Phrase, quoted
from rollbook.base.shapes import Id, Name
from rollbook.campaign.beats import AbilityUse
from rollbook.campaign.details.plays import AbilityDetail, FollowUpDetail, PlayedAttackDetail, UseDetail
from rollbook.campaign.state import CharacterState
from rollbook.games.custom.abilities import Ability, abilities_of, find_ability
from rollbook.games.framework.combat import AttackRequest
from rollbook.games.framework.vitals import Price
from rollbook.referee.abilities.follow_ups import ride
from rollbook.referee.inputs import MOST_AT_ONCE, Forcing, Labelled, Revealing, Rolling
from rollbook.referee.interpreter.acts import Act
from rollbook.referee.interpreter.asking import Choices, choices_in, use_of
from rollbook.referee.interpreter.entries import dry_stage, prepared, with_requests
from rollbook.referee.interpreter.shots import Volley
from rollbook.referee.interpreter.stage import Stage, game_with_abilities, load_involved, need_abilities
from rollbook.referee.permissions import bring_into_play, own_character, require_may_force, take_dice_from
from rollbook.referee.situation import Prepared, Ruling, Situation, whereabouts
from rollbook.referee.turns import require_nothing_pending, require_same_fight, require_turn
from rollbook.referee.ways_back import Again, way_back

_PASSIVE = Phrase("{name} holds by itself, and is not used.", "{name}: действует само, применять не нужно.")
_A_REACTION = Phrase(
    "{name} is a reaction, and nothing waits for it now.",
    "{name}: это реакция, а реагировать сейчас не на что.",
)


class AimedAbilityInput(Choices):
    """Who uses which ability on whom, and how."""

    character_id: Id
    """The character that uses it."""
    ability: Name
    """Any of its names."""
    target_ids: Annotated[tuple[Id, ...], Field(max_length=MOST_AT_ONCE)] = ()
    """Whom it is aimed at. One that rolls nothing against them is by default aimed at its user."""


class UseAbilityInput(Rolling, Labelled, Revealing, Forcing, AimedAbilityInput):
    """An ability to use."""

    spend: Price = ()
    """What the user pays besides its own price."""


def usable(situation: Situation, character: CharacterState) -> list[Ability]:
    """Returns the abilities that a character might use, but for its reactions. Any may yet be refused."""
    game = game_with_abilities(situation)
    abilities = abilities_of(situation.actor(character).sheet, game) if game else []
    return [each for each in abilities if not (each.part.passive or each.part.reacts)]


def _told_use(told: Any) -> AbilityUse:
    use: AbilityUse = getattr(told, "follow_up", told.use)
    return use.but(steps=())


def read_use(situation: Situation, request: AimedAbilityInput, **more: object) -> Act:
    """Returns a use of an ability, or refuses one that could never be played."""
    stage, user = dry_stage(situation), situation.character(request.character_id)

    def read() -> AbilityUse:
        ability = find_ability(stage.figure(user.id).abilities, request.ability, user.name)
        if ability.part.passive or ability.part.reacts:
            raise RuleViolation(
                _PASSIVE if ability.part.passive else _A_REACTION, "ability", name=quoted(ability.called)
            )
        return use_of(stage, user.id, ability, request, request.target_ids, **more)

    return Act(stage, situation.unless_sealed(read, _told_use))


def _is_anytime(situation: Situation, act: Act) -> bool:
    part = act.part
    if part.anytime_when:
        return situation.unless_sealed(lambda: act.scope().holds(part.anytime_when), lambda _: True)
    return bool(part.anytime or part.follows)


def use_ability(situation: Situation, request: UseAbilityInput) -> Ruling:
    """Uses a spell, a feature or any other ability. One that a target can react to is left pending."""
    load_involved(situation, [request.character_id, *request.target_ids])
    situation.history.pending()  # A server that has to load them starts the rule again.
    user = own_character(situation, request.character_id)
    targets = [situation.character(each, "targetIds") for each in request.target_ids]
    need_abilities(situation)
    require_may_force(situation, request)
    take_dice_from(situation, request)
    bring_into_play(situation, user, None, "characterId")
    for target in targets:
        bring_into_play(situation, target, None, "targetIds")
    require_same_fight(user, targets)
    act = read_use(situation, request, spend=request.spend, forced=request.force)
    labels = {"label": request.label, "tags": request.tags}
    if not (act.part.while_down or request.force):
        require_turn(
            situation,
            user,
            None if _is_anytime(situation, act) else situation.encounter_of(user),
            "characterId",
        )
    if act.part.follows:
        return with_requests(situation, ride(situation, act, **labels))
    require_nothing_pending(situation, lambda pending: pending.actor_id == user.id)
    return with_requests(situation, _prepared(act, AbilityDetail, **labels))


def read_attack(
    situation: Situation,
    user: CharacterState,
    targets: Sequence[CharacterState],
    request: AttackRequest,
    spend: Price = (),
    *,
    force: bool = False,
) -> Act:
    """Returns an attack with a weapon, or refuses one that could never be made."""
    target_ids = [each.id for each in targets]
    stage, asked = dry_stage(situation), Choices.model_construct(**dict(request))
    with at(f"attack.{situation.game.id}"):
        use = situation.unless_sealed(
            lambda: use_of(stage, user.id, None, asked, target_ids, spend=spend, forced=force), _told_use
        )
    return Act(stage, use)


def prepare_attack(act: Act, **fields: Any) -> Prepared:
    """Prepares an attack's entry, or refuses an attacker who may not make it or cannot pay for it."""
    return _prepared(act, PlayedAttackDetail, **fields)


def _prepared(act: Act, shape: type[UseDetail], **fields: Any) -> Prepared:
    situation, use = act.stage.situation, act.use
    situation.unless_sealed(act.require_possible, lambda _: None)

    def script(stage: Stage) -> dict[str, Any]:
        volley = Volley(stage, use, automatic=fields.get("automatic", False))
        volley.play()
        return volley.fields()

    ids = [use.user.id, *(each.id for each in use.targets)]
    return prepared(
        situation, shape, script, ids, **whereabouts(act.stage.encounter_of(use.user.id)), **fields
    )


@way_back(AbilityDetail)
def _use_again(again: Again, told: AbilityDetail) -> Ruling:
    ids = [each.id for each in told.use.targets]
    return again.ask(use_ability, character_id=told.use.user.id, target_ids=ids, **choices_in(told.use))


@way_back(FollowUpDetail, when=lambda told: told.follow_up.ability)
def _ride_again(again: Again, told: FollowUpDetail) -> Ruling:
    """Asks with no target. The entry's is that of the attack, and the request need not have named it."""
    return again.ask(use_ability, character_id=told.follow_up.user.id, **choices_in(told.follow_up))
