"""Applying an effect in a game that has abilities, where it goes the way of any other harm."""

from functools import partial
from typing import Any

from rollbook.campaign.beats import BeatKind, BeatStep
from rollbook.campaign.details.plays import AppliedEffect, PlayedEffectDetail
from rollbook.campaign.state import CharacterState
from rollbook.dice import parse
from rollbook.games.custom.formulas.plain import plain
from rollbook.games.framework.vitals import Change
from rollbook.referee.interpreter import changes
from rollbook.referee.interpreter.entries import prepared, with_requests
from rollbook.referee.interpreter.harm import land, reenact_rule
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.triggers import drain
from rollbook.referee.situation import Ruling, Situation


def _amount(stage: Stage, source_id: str | None, applied: AppliedEffect) -> int:
    text = applied.damage or applied.healing or applied.temporary
    if text is None:
        return 0
    step = stage.step("total", partial(plain, parse(text).steps, stage.scope(source_id)))
    stage.add(BeatKind.ROLL, source_id or applied.targets[0].id, "steps", steps=(step,))
    return max(0, step.value)


def _reach(stage: Stage, source_id: str | None, applied: AppliedEffect, who: str, amount: int) -> None:
    if applied.damage:
        kind = stage.game.damage_types.find(applied.damage_type)
        step = BeatStep(
            name="damage",
            value=amount,
            damage_type=applied.damage_type,
            track=kind.track if kind else None,
            direct=applied.ignores_armour,
        )
        land(stage, who, f"damage.{who}", [step], frozenset(), source_id)
    if stage.in_doubt(who):
        reenact_rule(stage, who)
        return
    if applied.healing:
        changes.heal(stage, who, who, amount)
    if applied.temporary:
        changes.give_temporary_life(stage, who, who, amount)
    for terms in applied.conditions:
        changes.give(stage, who, who, terms)


def reach_targets(stage: Stage, source_id: str | None, applied: AppliedEffect) -> None:
    """Rolls an effect's amount, and plays it on each target."""
    amount = _amount(stage, source_id, applied)
    for target in applied.targets:
        _reach(stage, source_id, applied, target.id, amount // (1 + (target.id in applied.halved_for)))
        drain(stage)


def play_effect(
    situation: Situation, source: CharacterState | None, applied: AppliedEffect, price: Change, **fields: Any
) -> Ruling:
    """Records an effect whose request has been checked."""
    source_id = source.id if source else None

    def script(stage: Stage) -> None:
        if source_id and stage.in_doubt(source_id):
            reenact_rule(stage, "price")
        elif source_id:
            changes.change(stage, source_id, "price", price)
        reach_targets(stage, source_id, applied)

    actor = source.named if source else None
    return with_requests(
        situation, prepared(situation, PlayedEffectDetail, script, (), actor=actor, applied=applied, **fields)
    )
