"""Attacks, the decisions that they wait for, and other actions."""

from typing import Any

from rollbook.errors import Conflict, Forbidden, InvalidInput, at
from rollbook.log.details.combat import ActionDetail, AttackDetail, AttackResolvedDetail
from rollbook.log.effects import LoggedEffect, effect_on
from rollbook.log.state import CharacterState
from rollbook.operations.play.orders import OrderInput, Plan, load_order
from rollbook.operations.play.rolls import whereabouts
from rollbook.operations.play.turns import is_ready, pay, require_nothing_pending, require_turn
from rollbook.referee.inputs import AttackChoiceInput, Labelled, Nothing, Rolling
from rollbook.rules.combat import AttackResult
from rollbook.rules.encounters import EncounterState, Spent
from rollbook.runtime.reader import Reader
from rollbook.runtime.runner import GM_OR_PLAYER, writes
from rollbook.runtime.writer import Writer
from rollbook.shapes import Bool, Id, Input, Int, Name, Reason
from rollbook.store import entries
from rollbook.views.answers import recorded
from rollbook.views.entries import Entry, entry_view


def _effects(writer: Writer, result: AttackResult) -> tuple[LoggedEffect, ...]:
    effects = (
        effect_on(writer.state.characters[impact.character_id], impact.life_change, impact.added_conditions)
        for impact in result.impacts
    )
    return tuple(effect for effect in effects if effect.changes_anything)


def _defences(result: AttackResult, encounter: EncounterState | None) -> tuple[Spent, ...]:
    return tuple(
        Spent(character_id=each, actions=1)
        for each in result.defender_ids
        if encounter and encounter.place_of(each)
    )


def strike(writer: Writer, plan: Plan, encounter: EncounterState | None, **labels: Any) -> None:
    """Refuses an attacker who cannot pay for it. That comes before the dice."""
    cost = pay(plan.attacker, encounter, action=True, free=plan.strike.draws is not None)
    felled: list[str] = []

    def fells(target_id: str, damage: int) -> bool:
        falls = writer.state.characters[target_id].life(writer.state.settings) <= damage
        if falls:
            felled.append(target_id)
        return falls

    dice = writer.dice()
    result = writer.reader.game.combat.play(plan.strike, plan.guards, dice, fells)
    detail = AttackDetail(
        attacker=plan.attacker.named,
        request=plan.request,
        automatic=plan.automatic,
        strike=plan.strike,
        guards=plan.guards,
        felled_ids=tuple(felled),
        result=result,
        effects=_effects(writer, result),
        spent=cost + _defences(result, encounter),
        **writer.ruled,
        **whereabouts(encounter),
        **labels,
    )
    writer.record(detail, dice=dice)


class AttackInput(Rolling, Labelled, OrderInput):
    """An attack."""


@writes(GM_OR_PLAYER, recorded)
async def attack(writer: Writer, request: AttackInput) -> None:
    """Attacks, in an encounter or outside one. An attack that needs a decision is left pending."""
    reader = writer.reader
    order = await load_order(reader, request)
    writer.require_control(order.attacker, "attackerId")
    if order.request.speaks_for_target and not all(map(writer.viewer.controls, order.targets)):
        raise Forbidden("How a target defends is for its owner or a GM to choose.", "attack")
    writer.take_dice_from(request)
    writer.bring_into_play(order.attacker, None, "attackerId")
    for target in order.targets:
        writer.bring_into_play(target, None, "targetIds")
    order.require_same_fight()
    encounter = await reader.encounter_of(order.attacker)
    require_turn(reader, order.attacker, encounter, "attackerId")
    await require_nothing_pending(reader, lambda pending: pending.actor_id == order.attacker.id)

    def ready(target: CharacterState) -> bool:
        return is_ready(reader, target, encounter, reserved=int(target.id == order.attacker.id))

    plan = order.plan(reader, CharacterState.actor, ready, automatic=False)
    strike(writer, plan, encounter, label=request.label, tags=request.tags)


class ResolveAttackInput(Rolling):
    """The decision that a pending attack waits for."""

    index: Int
    """The attack's entry."""
    choice: AttackChoiceInput
    """The decision."""


@writes(GM_OR_PLAYER, recorded)
async def resolve_attack(writer: Writer, request: ResolveAttackInput) -> None:
    """Finishes a pending attack: the defender's parry or dodge, or the attacker's Accuracy die."""
    reader, system = writer.reader, writer.reader.game
    row = await reader.row(request.index)
    waiting = row.read().data if writer.viewer.may_open(row.audience) else None
    if not isinstance(waiting, AttackDetail):
        raise InvalidInput(f"Entry {request.index} is not an attack.", "index")
    if waiting.awaiting:
        await reader.load_characters([waiting.attacker.id, *row.target_ids])
        decider = await writer.own_character(waiting.awaiting.id, "index")
    if not row.pending or system.decisions is None:
        state = "void" if row.voided else "decided already"
        raise Conflict(f"The attack in entry {request.index} is {state}.", "index")
    choice = request.choice.of(system, "choice")
    writer.take_dice_from(request)
    encounter = await reader.encounter_of(decider) if decider.encounter_id == waiting.encounter_id else None
    ready = is_ready(reader, decider, encounter)
    with at(f"choice.{system.id}"):
        pending = (waiting.strike, waiting.guards, waiting.result)
        given = system.decisions.prepare(pending, choice, decider.actor(), ready, reader.settings.house)

    dice = writer.dice()
    result = system.decisions.play(given, dice)
    detail = AttackResolvedDetail(
        index=request.index,
        attacker=waiting.attacker,
        targets=waiting.targets,
        choice=choice,
        ready=ready,
        given=given,
        result=result,
        effects=_effects(writer, result),
        spent=_defences(result, encounter),
        label=waiting.label,
        tags=waiting.tags,
        **writer.ruled,
        **whereabouts(encounter),
    )
    writer.record(detail, dice=dice)


class TakeActionInput(Input):
    """Anything but an attack."""

    character_id: Id
    """Who acts."""
    label: Reason
    """What it does."""
    free: Bool = False
    """Spends the free action and not a combat one."""
    wield: Name | None = None
    """A weapon to change to, which spends the free action."""


@writes(GM_OR_PLAYER, recorded)
async def take_action(writer: Writer, request: TakeActionInput) -> None:
    """Records an action that is no attack, and spends it from the round's budget."""
    character = await writer.own_character(request.character_id)
    writer.bring_into_play(character, None, "characterId")
    encounter = await writer.reader.encounter_of(character)
    require_turn(writer.reader, character, encounter, "characterId")
    with at("wield"):
        draws = request.wield and writer.reader.game.combat.weapon_to_draw(character.actor(), request.wield)
    spent = pay(character, encounter, action=not request.free, free=request.free or draws is not None)
    writer.record(
        ActionDetail(
            character=character.named,
            label=request.label,
            free=request.free,
            draws=draws,
            spent=spent,
            **whereabouts(encounter),
        )
    )


async def list_pending_attacks(reader: Reader, request: Nothing) -> list[Entry]:
    """The attacks that wait for a decision, oldest first."""
    rows = await entries.pending_attacks(reader.db, reader.campaign_id)
    return [entry_view(row, reader.viewer, reader.language) for row in rows]
