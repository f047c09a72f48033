"""What undoes an entry."""

from rollbook.log.details.amendments import VoidedDetail
from rollbook.log.details.characters import CharacterUpdatedDetail
from rollbook.log.details.combat import AttackResolvedDetail, Deed
from rollbook.log.details.encounters import EncounterChange
from rollbook.log.effects import effect_on
from rollbook.log.entry import LogEntry
from rollbook.log.state import State
from rollbook.rules.encounters import Spent, refundable, rewind


def reversal(state: State, target: LogEntry, reason: str, *, reopen: bool = True) -> VoidedDetail:
    """Requires the state to hold the target's characters and encounter.

    `reopen` is false for a resolution whose attack is about to be voided too.
    """
    data, facts = target.data, target.data.facts()
    encounter = state.encounters[facts.encounter_id] if facts.encounter_id else None
    restored = rewind(encounter, data.before) if encounter and isinstance(data, EncounterChange) else None
    encounter = restored or encounter
    refunded: tuple[Spent, ...] = ()
    if isinstance(data, Deed) and encounter and not encounter.ended and encounter.round == facts.round:
        refunded = refundable(encounter, data.spent, state.settings.game.combat.budget(state.settings.house))
    effects = (
        effect_on(
            state.characters[effect.character.id],
            -effect.life_change,
            add=effect.removed_conditions,
            remove=effect.added_conditions,
        ).but(character=effect.character)
        for effect in facts.effects
    )
    return VoidedDetail(
        system=state.settings.system,
        index=target.index,
        reason=reason,
        actor=facts.actor,
        encounter_id=facts.encounter_id,
        round=encounter.round if encounter else None,
        effects=tuple(effect for effect in effects if effect.changes_anything),
        refunded=refunded,
        restored_character=data.before if isinstance(data, CharacterUpdatedDetail) else None,
        restored_encounter=restored,
        reopens=data.index if reopen and isinstance(data, AttackResolvedDetail) else None,
    )
