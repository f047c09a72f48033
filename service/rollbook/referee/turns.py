"""What the turn order and the action budget allow."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from rollbook.base.errors import RuleViolation
from rollbook.base.language import Phrase
from rollbook.campaign.details.base import Facts
from rollbook.campaign.kinds import USES
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.combat import Budget
from rollbook.games.framework.encounters import Budgets, EncounterState, Place, Spent
from rollbook.referee.situation import Situation

_WAITS = Phrase(
    "The attack in entry {index} waits for a decision. Resolve it or void it first.",
    "Атака из записи {index} ждёт решения. Сначала завершите или отмените её.",
)
_OUTSIDE = Phrase(
    "{outside} is not in {inside}'s encounter, and must join it first.",
    "{outside} и {inside} не в одном столкновении. Сначала введите в него обоих.",
)
_DOWN = Phrase("{name} is down, and cannot act.", "{name}: персонаж выведен из строя и не может действовать.")
_NOT_ITS_TURN = Phrase(
    "It is not {name}'s turn. Wait for it, or ask the GM.",
    "{name}: сейчас чужой ход. Дождитесь своего или попросите ведущего.",
)
NO_ACTION = Phrase(
    "{name} has no combat action left in this round.", "{name}: в этом раунде не осталось боевых действий."
)
_NO_FREE_ACTION = Phrase(
    "{name} has no free action left in this round.", "{name}: в этом раунде не осталось свободных действий."
)


def require_nothing_pending(situation: Situation, concerns: Callable[[Facts], bool]) -> None:
    for attack in situation.history.pending():
        if attack.entry.kind in USES and concerns(attack.entry.data.facts()):
            raise RuleViolation(_WAITS, index=attack.entry.index)


def require_settled(situation: Situation, encounter: EncounterState) -> None:
    require_nothing_pending(situation, lambda attack: attack.encounter_id == encounter.id)


def require_no_attack_waits_on(situation: Situation, character_ids: Collection[str]) -> None:
    require_nothing_pending(
        situation, lambda attack: any(each.id in character_ids for each in attack.participants)
    )


def require_same_fight(
    attacker: CharacterState, targets: Sequence[CharacterState], field: str | None = "targetIds"
) -> None:
    for target in targets:
        if target.encounter_id != attacker.encounter_id:
            inside, outside = (attacker, target) if attacker.encounter_id else (target, attacker)
            raise RuleViolation(_OUTSIDE, field, outside=outside.name, inside=inside.name)


def is_down(situation: Situation, character_id: str, told: Callable[[Any], bool] = lambda _: False) -> bool:
    """Returns whether it is out of the fight. `told` reads that from an entry, if its life is sealed."""
    return situation.unless_sealed(
        lambda: situation.state.characters[character_id].is_down(situation.settings), told
    )


def loses_turn(situation: Situation, character_id: str, told: Callable[[Any], bool]) -> bool:
    """Returns whether it is passed over: it is down, with no condition that gives it a turn anyway."""

    def work_out() -> bool:
        character = situation.state.characters[character_id]
        return character.is_down(situation.settings) and not any(
            each.turns and each.key in character.conditions for each in situation.settings.conditions
        )

    return situation.unless_sealed(work_out, told)


def is_ready(
    situation: Situation, character: CharacterState, encounter: EncounterState | None, reserved: int = 0
) -> bool:
    """Returns whether it could defend: it is up and, in a fight, has an action beyond those `reserved`."""
    place = encounter.place_of(character.id) if encounter else None
    has_action = place is None or (place.actions_left > reserved and not place.surprised)
    return has_action and not is_down(situation, character.id, lambda told: not told.was_ready(character.id))


def require_turn(
    situation: Situation, character: CharacterState, encounter: EncounterState | None, field: str
) -> None:
    if is_down(situation, character.id):
        raise RuleViolation(_DOWN, field, name=character.name)
    if encounter and not situation.viewer.is_gm:
        place_on_turn(character, encounter, field)


def place_on_turn(character: CharacterState, encounter: EncounterState | None, field: str) -> Place:
    """Returns a character's place in the order, or refuses if it is not its turn."""
    place = encounter.place_of(encounter.current_id) if encounter else None
    if place is None or place.character_id != character.id:
        raise RuleViolation(_NOT_ITS_TURN, field, name=character.name)
    return place


def budgets(situation: Situation) -> Budgets:
    """Returns what gives each combatant's budget. A sealed sheet's is read from the entry."""
    usual = situation.game.combat.budget(situation.setup)

    def of(character_id: str) -> Budget:
        actions = situation.unless_sealed(
            lambda: situation.game.vitals.actions(
                situation.actor(situation.state.characters[character_id]), situation.setup
            ),
            lambda told: told.after.place_of(character_id).actions_left,
        )
        return usual if actions is None else replace(usual, actions=actions)

    return of


def pay(
    character: CharacterState, encounter: EncounterState | None, *, action: bool, free: bool
) -> tuple[Spent, ...]:
    """Returns the actions that an entry spends, or refuses. Outside an encounter nothing is counted."""
    place = encounter.place_of(character.id) if encounter else None
    if place is None:
        return ()
    counted = free and place.free_actions_left is not None
    if action and place.actions_left < 1:
        raise RuleViolation(NO_ACTION, name=character.name)
    if counted and not place.free_actions_left:
        raise RuleViolation(_NO_FREE_ACTION, name=character.name)
    if not (action or counted):
        return ()
    return (Spent(character_id=character.id, actions=int(action), free_actions=int(counted)),)
