"""What the turn order and the action budget allow."""

from collections.abc import Callable

from rollbook.errors import RuleViolation
from rollbook.log.state import CharacterState
from rollbook.rules.encounters import EncounterState, Spent
from rollbook.runtime.reader import Reader
from rollbook.store import entries
from rollbook.store.entries import EntryRow


async def require_nothing_pending(reader: Reader, concerns: Callable[[EntryRow], bool]) -> None:
    for attack in filter(concerns, await entries.pending_attacks(reader.db, reader.campaign_id)):
        raise RuleViolation(
            f"The attack in entry {attack.index} waits for a decision. Resolve it or void it first."
        )


async def require_no_attack_waits_on(reader: Reader, character_ids: set[str]) -> None:
    """As attacker or as target."""
    await require_nothing_pending(
        reader, lambda attack: not character_ids.isdisjoint([attack.actor_id, *attack.target_ids])
    )


def is_ready(
    reader: Reader, character: CharacterState, encounter: EncounterState | None, reserved: int = 0
) -> bool:
    """Whether it could defend: it is up and, in an encounter, has an action beyond those `reserved`."""
    place = encounter.place_of(character.id) if encounter else None
    return not character.is_down(reader.settings) and (place is None or place.actions_left > reserved)


def require_turn(
    reader: Reader, character: CharacterState, encounter: EncounterState | None, field: str
) -> None:
    if character.is_down(reader.settings):
        raise RuleViolation(f"{character.name} is down, and cannot act.", field)
    if encounter and not reader.viewer.is_gm and encounter.current_id != character.id:
        raise RuleViolation(f"It is not {character.name}'s turn. Wait for it, or ask the GM.", field)


def pay(
    character: CharacterState, encounter: EncounterState | None, *, action: bool, free: bool
) -> tuple[Spent, ...]:
    """What an entry spends. Outside an encounter nothing is counted."""
    place = encounter.place_of(character.id) if encounter else None
    if place is None:
        return ()
    counted = free and place.free_actions_left is not None
    if action and place.actions_left < 1:
        raise RuleViolation(f"{character.name} has no combat action left in this round.")
    if counted and not place.free_actions_left:
        raise RuleViolation(f"{character.name} has no free action left in this round.")
    if not (action or counted):
        return ()
    return (Spent(character_id=character.id, actions=int(action), free_actions=int(counted)),)
