"""Turning what the rules mean to do to characters into the effects of an entry, or of entries after it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from rollbook.dice.source import Dice
from rollbook.log.access import Audience, change_audience, sheet_audience
from rollbook.log.changes import effect_on, suffer, translated
from rollbook.log.details.base import Detail
from rollbook.log.details.effects import EffectCause, EffectDetail
from rollbook.log.effects import LoggedEffect
from rollbook.log.entry import LogEntry
from rollbook.log.state import CharacterState, Doubt
from rollbook.referee.situation import Prepared, Ruling, Situation, without_dice
from rollbook.rules.names import fold_name
from rollbook.rules.vitals import Change

T = TypeVar("T")

Meant = Iterable[tuple[str, Change]]
"""Changes in their order, each with its character's id."""


def real_effects(now: Situation, meant: Meant) -> tuple[LoggedEffect, ...]:
    """Returns what is left of each change, after those before it."""
    changed: dict[str, CharacterState] = {}
    effects = []
    for character_id, change in meant:
        if not change.is_empty:
            character = changed.get(character_id) or now.state.characters[character_id]
            effects.append(real_effect(now, character, change))
            changed[character_id] = suffer(character, effects[-1], now.settings)
    return tuple(each for each in effects if each.changes_anything)


def real_effect(now: Situation, character: CharacterState, change: Change) -> LoggedEffect:
    """Returns what is left of a change. Of a sealed character, an entry may tell less, but not more."""

    def as_told(claim: Detail) -> LoggedEffect:
        nothing = LoggedEffect(character=character.named, part=change.part)
        own = (
            each
            for each in claim.facts().effects
            if (each.character.id, each.part) == (character.id, change.part)
        )
        told = next(own, nothing)
        low, high = sorted((0, change.life_change))
        conditions, resources = [*change.added_conditions, *change.removed_conditions], change.resource_names
        effect = nothing.but(
            life_change=max(low, min(high, told.life_change)),
            added_conditions=among(told.added_conditions, change.added_conditions),
            removed_conditions=among(told.removed_conditions, change.removed_conditions),
            new_terms=among(told.new_terms, change.added_conditions),
            old_terms=among(told.old_terms, conditions),
            resource_changes=among(told.resource_changes, resources),
            new_resources=among(told.new_resources, resources),
            old_resources=among(told.old_resources, resources),
        )
        return translated(effect, now.settings)

    return now.unless_sealed(lambda: effect_on(character, change, now.settings), as_told)


def among(told: Iterable[T], names: Iterable[str]) -> tuple[T, ...]:
    """Returns those names, or named things, that match one of `names`."""
    folded = set(map(fold_name, names))
    return tuple(each for each in told if fold_name(getattr(each, "name", str(each))) in folded)


def by_audience(character: CharacterState, changes: Sequence[Change]) -> list[tuple[Audience, list[Change]]]:
    """Parts changes by who may see what they change: life and conditions first, and then resources."""
    wounds, sheet = change_audience(character), sheet_audience(character)
    if wounds == sheet:
        return [(wounds, list(changes))]
    return [
        (wounds, [each.without_resources for each in changes]),
        (sheet, [each.only_resources for each in changes]),
    ]


def effects_after(now: Situation, entry: LogEntry, character_id: str, changes: Sequence[Change]) -> Ruling:
    """Records what a sealed entry changes, for all who may see the changed values."""
    character, facts = now.state.characters[character_id], entry.data.facts()
    for audience, parts in by_audience(character, changes):
        now.expect_sequel(entry.index)
        if effects := real_effects(now, ((character_id, each) for each in parts)):
            detail = EffectDetail(
                cause=EffectCause.SEALED_ENTRY,
                actor=character.named,
                follows=entry.index,
                effects=effects,
                encounter_id=facts.encounter_id,
                round=facts.round,
                **now.ruled,
            )
            yield without_dice(detail, audience)


def with_effects(
    now: Situation, roll: Prepared, roller: CharacterState | None, changes: Callable[[Any], Sequence[Change]]
) -> Ruling:
    """Records a roll with what `changes` makes of its detail: in the roll itself, unless that is sealed."""

    def play(dice: Dice) -> Detail:
        detail = roll.play(dice)
        effects = real_effects(now, ((roller.id, each) for each in changes(detail))) if roller else ()
        return detail.but(effects=effects) if effects else detail

    entry = yield roll._replace(play=play) if roll.audience is None else roll
    if roller and roll.audience is not None:
        yield from effects_after(now, entry, roller.id, changes(entry.data))


def undoing(character: CharacterState, effect: LoggedEffect) -> Change:
    """Returns the change that reverses an effect. What has been given or gained again since then stays."""
    new = {each.name: each.given_at for each in effect.new_terms}
    renewed = {each.name for each in (*effect.new_terms, *effect.old_terms)} - {
        *effect.added_conditions,
        *effect.removed_conditions,
    }
    since: set[str] = set()
    if Doubt.WOUNDS not in character.doubt:
        since = {each.name for each in character.terms if each.given_at != new.get(each.name)}
        renewed &= set(character.conditions)
    restored = [each for each in (*effect.removed_conditions, *sorted(renewed)) if each not in since]
    losses = [each.but(change=-each.change) for each in effect.resource_changes]
    made = [each.name for each in effect.new_resources if not among(effect.old_resources, [each.name])]
    if Doubt.SHEET not in character.doubt:
        left = {
            each.name: each.value + sum(loss.change for loss in among(losses, [each.name]))
            for each in character.dossier.resources
        }
        made = [name for name in made if left.get(name, 0) <= 0]
    return Change(
        -effect.life_change,
        restored,
        [each for each in effect.added_conditions if each not in since],
        losses,
        among(effect.old_terms, restored),
        effect.old_resources,
        made,
    )
