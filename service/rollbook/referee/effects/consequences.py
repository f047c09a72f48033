"""Turning what the rules mean to do to characters into the effects of an entry, or of entries after it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from rollbook.base.language import Phrase
from rollbook.base.shapes import saturate
from rollbook.campaign.access import Audience, change_audience, sheet_audience
from rollbook.campaign.changes import apply_effect, effect_on, translated
from rollbook.campaign.details.base import Detail, Rerollable
from rollbook.campaign.details.effects import EffectCause, EffectDetail
from rollbook.campaign.details.rolls import CheckDetail, CheckSide, OpposedCheckDetail
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import with_intent
from rollbook.campaign.state import CharacterState, Exposure
from rollbook.dice.source import Dice
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.vitals import NO_CHANGE, Change, EffectPart
from rollbook.referee.situation import Prepared, Ruling, Situation, without_dice
from rollbook.referee.withholding import is_concealed, is_secret

NO_LIFE = Phrase("Characters have no life in this game.", "В этой игре у персонажей нет жизни.")

T = TypeVar("T")

Meant = Iterable[tuple[str, Change]]
"""Changes in their order, each with its character's id."""
Parts = list[tuple[Audience, list[Change]]]
"""Changes of one character, by who may see them."""


def real_effects(situation: Situation, meant: Meant, *, public: bool = False) -> tuple[LoggedEffect, ...]:
    """Returns what is left of each change, after those before it. `public` is for a public roll."""
    changed: dict[str, CharacterState] = {}
    effects = []
    for character_id, change in meant:
        if not change.is_empty:
            character = changed.get(character_id) or situation.state.characters[character_id]
            secret = public and change.part is None and is_secret(situation, character_id)
            effects.append((in_full if secret else real_effect)(situation, character, change))
            if public and effects[-1].intended and change.part and is_concealed(situation, character_id):
                effects[-1] = in_full(situation, character, change)
            changed[character_id] = apply_effect(
                character, effects[-1], situation.settings, bounded=situation.version > 2
            )
    return tuple(each for each in effects if each.changes_anything or each.intended)


def real_effect(situation: Situation, character: CharacterState, change: Change) -> LoggedEffect:
    """Returns what is left of a change, and with it what was meant.

    Where the life of a character is secret, so is how much of a blow it felt, and the effect holds the whole.
    """
    if situation.version < 3:
        return _within_limits(situation, character, change)
    undoes = change.part is EffectPart.UNDOING
    if undoes or (character.exposure is not Exposure.OPEN and change.set_life is None):
        effect = (
            LoggedEffect(character=character.named, part=change.part)
            if change.only_adds_life
            else _within_limits(situation, character, replace(change, life_change=0))
        )
        life = saturate(change.life_change) if situation.settings.has_life else 0
        effect = effect.but(life_change=life, temporary_first=change.temporary_first)
    else:
        effect = _within_limits(situation, character, change)
    return effect if undoes else with_intent(effect, change)


def in_full(situation: Situation, character: CharacterState, change: Change) -> LoggedEffect:
    """Returns an outcome's effect with whole gains and losses, since a limit would tell what was there."""
    effect = real_effect(situation, character, replace(change, resource_changes=()))
    whole = tuple(each for each in change.resource_changes if each.change)
    return with_intent(
        translated(effect.but(resource_changes=whole, intended=None), situation.settings), change
    )


def told_effect(claim: Detail, character: CharacterState, part: EffectPart | None) -> LoggedEffect:
    """Returns what an entry says that it did to a character."""
    own = (each for each in claim.facts().effects if (each.character.id, each.part) == (character.id, part))
    return next(own, LoggedEffect(character=character.named, part=part))


def _within_limits(situation: Situation, character: CharacterState, change: Change) -> LoggedEffect:
    """Returns a change's effect. Of a sealed character, an entry may tell less, but never more."""

    def as_told(claim: Detail) -> LoggedEffect:
        told = told_effect(claim, character, change.part)
        low, high = sorted((0, change.life_change))
        ended, resources = [each.name for each in change.ended_givings], change.resource_names
        renewed, removed = [*change.added_conditions, *ended], [*change.removed_conditions, *ended]
        effect = LoggedEffect(
            character=character.named,
            part=change.part,
            life_change=max(low, min(high, told.life_change))
            if change.set_life is None
            else told.life_change,
            added_conditions=among(told.added_conditions, change.added_conditions),
            removed_conditions=among(told.removed_conditions, removed),
            new_terms=among(map(situation.with_zero, told.new_terms), renewed),
            old_terms=among(told.old_terms, [*renewed, *removed]),
            per_giving=change.per_giving and change.touches_conditions,
            resource_changes=among(told.resource_changes, resources),
            new_resources=among(told.new_resources, resources),
            old_resources=among(told.old_resources, resources),
            descriptions=tuple(change.descriptions),
        )
        return translated(effect, situation.settings)

    return situation.unless_sealed(
        lambda: effect_on(
            situation.with_zeros(character), change, situation.settings, bounded=situation.version > 2
        ),
        as_told,
    )


def among(told: Iterable[T], names: Iterable[str]) -> tuple[T, ...]:
    """Returns those names, or named things, that match one of `names`."""
    folded = set(map(fold_name, names))
    return tuple(each for each in told if fold_name(str(getattr(each, "name", each))) in folded)


def by_audience(character: CharacterState, changes: Sequence[Change]) -> Parts:
    """Parts changes by who may see what they change: life and conditions first, and then resources."""
    wounds, sheet = change_audience(character), sheet_audience(character)
    if wounds == sheet:
        return [(wounds, list(changes))]
    return [
        (wounds, [each.without_resources for each in changes]),
        (sheet, [each.only_resources for each in changes]),
    ]


def effects_after(
    situation: Situation,
    entry: LogEntry,
    character_id: str,
    changes: Callable[[], Sequence[Change]],
    parted: Callable[[CharacterState, Sequence[Change]], Parts] = by_audience,
    *,
    is_due: bool = False,
) -> Ruling:
    """Records what an entry changes and may not hold itself, for all who may see the changed values.

    `changes` is asked anew for each entry, since a verifier may have to take them from that entry.
    If the sealed part `is_due`, it is written even if it is empty, so that its absence tells nothing.
    """
    character, facts = situation.state.characters[character_id], entry.data.facts()
    for place, (audience, _) in enumerate(parted(character, ())):
        claim = situation.claim
        situation.expect_sequel(entry.index)
        _, parts = parted(character, changes())[place]
        effects = real_effects(situation, ((character_id, each) for each in parts))
        is_told = (
            isinstance(claim, EffectDetail)
            and claim is situation.claim
            and claim.facts().actor_id == character_id
        )
        if effects or (is_due and audience is not None and (is_told or not character.unknown)):
            detail = EffectDetail(
                cause=EffectCause.SEALED_ENTRY,
                actor=character.named,
                follows=entry.index,
                effects=effects,
                encounter_id=facts.encounter_id,
                round=facts.round,
                **situation.system_fields,
            )
            yield without_dice(detail, audience)
        else:
            situation.claim = claim


def outcome_of(situation: Situation, roll: Rerollable) -> Change:
    """Returns what a roll's outcome does to its roller."""
    side = roll.rolled if isinstance(roll, OpposedCheckDetail) else roll
    if isinstance(side, (CheckDetail, CheckSide)):
        return situation.game.vitals.change(side.given, side.result)
    return NO_CHANGE


def with_effects(
    situation: Situation,
    roll: Prepared,
    roller: CharacterState | None,
    changes: Callable[[Any], Sequence[Change]],
) -> Ruling:
    """Records a roll with what `changes` makes of its detail: in the roll itself, unless that is sealed."""

    def play(dice: Dice) -> Detail:
        detail = roll.play(dice)
        meant = [(roller.id, each) for each in changes(detail) if each is not NO_CHANGE] if roller else ()
        effects = meant and real_effects(situation, meant, public=True)
        return detail.but(effects=effects) if effects else detail

    entry = yield Prepared(play, None, roll.main) if roll.audience is None else roll
    if roller and roll.audience is not None:
        yield from effects_after(situation, entry, roller.id, partial(changes, entry.data))
