"""Holding an entry's changes against the state before it."""

from functools import partial

from rollbook.audit.verifier.faults import EntryFault, require_same
from rollbook.audit.verifier.knowledge import Knowledge
from rollbook.dice.source import ForcedDice
from rollbook.log.details.amendments import VoidedDetail
from rollbook.log.details.campaign import CampaignUpdatedDetail
from rollbook.log.details.characters import (
    CharacterAdjustedDetail,
    CharacterCreatedDetail,
    CharacterUpdatedDetail,
)
from rollbook.log.details.combat import AttackDetail, AttackResolvedDetail
from rollbook.log.details.encounters import EncounterChange, EncounterStartedDetail
from rollbook.log.effects import LoggedEffect, effect_on, suffer
from rollbook.log.entry import LogEntry
from rollbook.log.voiding import reversal
from rollbook.rules.combat import Impact


class Consequences:
    def __init__(self, knowledge: Knowledge, entry: LogEntry) -> None:
        self._knowledge = knowledge
        self._state = knowledge.state
        self._entry = entry
        self._same = partial(require_same, entry.index, source="by the entries before it")

    def check(self, referent: LogEntry | None) -> None:
        match data := self._entry.data:
            case CampaignUpdatedDetail():
                self._same("data.before", data.before, self._state.settings)
                self._same("data.after.system", data.after.system, self._state.settings.system)
            case CharacterCreatedDetail():
                if data.character.id in self._state.characters or data.after.dossier is None:
                    raise EntryFault(self._entry.index, "should create a new character, with its sheet")
            case CharacterUpdatedDetail():
                self._check_update(data)
            case CharacterAdjustedDetail():
                self._check_adjustment(data)
            case AttackDetail() | AttackResolvedDetail():
                self._check_impacts(data)
                if isinstance(data, AttackDetail) and data.result.impacts:
                    self._check_felled(data)
            case EncounterStartedDetail() if data.after.id in self._state.encounters:
                raise EntryFault(self._entry.index, "starts an encounter that had started before")
            case EncounterChange():
                self._same("data.before", data.before, self._state.encounters.get(data.after.id))
            case VoidedDetail() if referent:
                self._check_void(data, referent)

    def _check_update(self, update: CharacterUpdatedDetail) -> None:
        before = update.before
        if character := self._knowledge.followed(update.character.id):
            self._same("data.before", before.but(dossier=None), character.profile.but(dossier=None))
        if before.dossier and (character := self._knowledge.with_sheet(update.character.id)):
            self._same("data.before.dossier", before.dossier, character.dossier)

    def _check_adjustment(self, adjustment: CharacterAdjustedDetail) -> None:
        whom = adjustment.character.id
        self._same(
            "the characters of data.effects", tuple(each.character.id for each in adjustment.effects), (whom,)
        )
        if character := self._knowledge.followed(whom):
            [effect] = adjustment.effects
            possible = effect_on(
                character, effect.life_change, effect.added_conditions, effect.removed_conditions
            )
            self._same("data.effects.0", effect, possible)
            after = suffer(character, effect)
            for name, told, state in (
                ("before", adjustment.before, character),
                ("after", adjustment.after, after),
            ):
                self._same(f"data.{name}.conditions", told.conditions, state.conditions)
                if told.life is not None and self._knowledge.with_sheet(whom):
                    self._same(f"data.{name}.life", told.life, state.life(self._state.settings))

    def _check_impacts(self, attack: AttackDetail | AttackResolvedDetail) -> None:
        told = {effect.character.id: effect for effect in attack.effects}
        effects = (self._effect(impact, told.get(impact.character_id)) for impact in attack.result.impacts)
        expected = tuple(effect for effect in effects if effect and effect.changes_anything)
        require_same(self._entry.index, "data.effects", attack.effects, expected, "by its result")

    def _effect(self, impact: Impact, told: LoggedEffect | None) -> LoggedEffect | None:
        """Where the target's wounds are in doubt, what the entry tells, but no more than the impact."""
        if target := self._knowledge.followed(impact.character_id):
            return effect_on(target, impact.life_change, impact.added_conditions)
        if told is None:
            return None
        low, high = sorted((0, impact.life_change))
        return LoggedEffect(
            character=told.character,
            life_change=max(low, min(high, told.life_change)),
            added_conditions=tuple(each for each in told.added_conditions if each in impact.added_conditions),
        )

    def _check_felled(self, attack: AttackDetail) -> None:
        def fells(target_id: str, damage: int) -> bool:
            told = target_id in attack.felled_ids
            if (life := self._knowledge.life(target_id)) is not None:
                self._same(f"whether data.felledIds holds {target_id}", told, life <= damage)
            return told

        attack.game.combat.play(attack.strike, attack.guards, ForcedDice(self._entry.dice), fells)

    def _check_void(self, void: VoidedDetail, target: LogEntry) -> None:
        if all(self._knowledge.followed(effect.character.id) for effect in target.data.facts().effects):
            expected = reversal(self._state, target, void.reason, reopen=void.reopens is not None)
            self._same("data", void, expected)
