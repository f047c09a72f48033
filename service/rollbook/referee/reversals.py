"""Writing the void that undoes one entry."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from rollbook.language import Phrase
from rollbook.log.access import sheet_audience
from rollbook.log.details.amendments import VoidedDetail
from rollbook.log.details.base import Detail
from rollbook.log.details.characters import CharacterCreatedDetail, CharacterUpdatedDetail
from rollbook.log.details.combat import AttackResolvedDetail, Deed
from rollbook.log.details.encounters import EncounterChange, TurnStartedDetail
from rollbook.log.effects import by_character
from rollbook.log.state import CharacterState, Doubt, Profile
from rollbook.referee.consequences import effects_after, real_effects, undoing
from rollbook.referee.history import Past
from rollbook.referee.situation import Ruling, Situation, whereabouts, without_dice
from rollbook.referee.turns import budgets
from rollbook.rules.encounters import EncounterState, refundable, rewind
from rollbook.rules.vitals import ResourceChange

_SPENT_SINCE = Phrase(
    "A resource of {name} has changed since, and could not be taken back in full. Check it, and adjust it "
    "by hand.",
    "{name}: ресурс с тех пор изменился, и вернуть его полностью не удалось. Проверьте и поправьте вручную.",
)


def reverse(now: Situation, past: Past, reason: str, fallen: Collection[int], main: bool) -> Ruling:
    """Voids an entry whose characters and encounter are loaded. `fallen` has all that fall with it."""
    data, facts = past.entry.data, past.entry.data.facts()
    effects, apart, recounted = [], [], False
    for effect in by_character(facts.effects):
        character = now.state.characters[effect.character.id]
        change = undoing(character, effect)
        if past.audience is not None and Doubt.STANDING in character.doubt:
            # A verifier that is unsure of the owner takes the resources here, or in the entry after.
            apart.append((character.id, change.only_resources))
        elif past.audience not in (None, sheet_audience(character)):
            # Others may see its resources by now.
            apart.append((character.id, change.only_resources))
            change = change.without_resources
        if change.life_change and now.version > 1 and Doubt.WOUNDS not in character.doubt:
            life = _life_back(now, character, change.life_change, fallen)
            recounted |= life != min(change.life_change, character.wounds)
            change = replace(change, life_change=life)
        elif change.life_change and now.version > 1:
            recounted = getattr(now.claim, "recounted", False)
        undone = real_effects(now, [(character.id, change)])
        effects += [each.but(character=effect.character) for each in undone]
        if not now.claim and _amount(change.resource_changes) != sum(
            _amount(each.resource_changes) for each in undone
        ):
            now.warn(_SPENT_SINCE, "index", name=character.name)
    void = VoidedDetail(
        system=now.game.id,
        index=past.entry.index,
        reason=reason,
        actor=facts.actor,
        effects=tuple(effects),
        recounted=recounted,
        erases=isinstance(data, CharacterCreatedDetail),
        restored_character=_earlier_profile(now, data) if isinstance(data, CharacterUpdatedDetail) else None,
        reopens=data.index if isinstance(data, AttackResolvedDetail) and main else None,
        **(_in_encounter(now, data, now.state.encounters[facts.encounter_id]) if facts.encounter_id else {}),
    )
    entry = yield without_dice(void, past.audience, main=main)
    for character_id, change in apart:
        yield from effects_after(now, entry, character_id, [change])


def _amount(changes: Iterable[ResourceChange]) -> int:
    return sum(each.change for each in changes)


def _life_back(now: Situation, character: CharacterState, whole: int, fallen: Collection[int]) -> int:
    """Returns the difference between its life and a replay of the changes that still stand."""
    wounds = 0
    for index, change in now.history.life_changes(character.id):
        if index not in fallen:
            wounds = max(0, wounds - change)
    low, high = sorted((0, whole))
    return max(low, min(high, character.wounds - wounds))


def _earlier_profile(now: Situation, change: CharacterUpdatedDetail) -> Profile:
    """Resources are no part of a change of the sheet, so they stay as they are."""
    if change.before.dossier is None:
        return change.before
    resources = now.unless_sealed(
        lambda: now.state.characters[change.character.id].known_dossier().resources,
        lambda told: told.restored_character.dossier.resources,
    )
    return change.before.but(dossier=change.before.dossier.but(resources=resources))


def _in_encounter(now: Situation, data: Detail, encounter: EncounterState) -> dict[str, Any]:
    """Returns the fields of a void that take an encounter back."""
    if isinstance(data, TurnStartedDetail):
        data = data.in_full(encounter.order)
    if isinstance(data, EncounterChange):
        restored = rewind(encounter, data.before)
        return whereabouts(restored) | {"restored_encounter": restored}
    if isinstance(data, Deed) and not encounter.ended and encounter.round == data.round:
        refunded = now.unless_sealed(
            partial(refundable, encounter, data.spent, budgets(replace(now, claim=None))),
            lambda told: told.refunded,
        )
        return whereabouts(encounter) | {"refunded": refunded}
    return whereabouts(encounter)
