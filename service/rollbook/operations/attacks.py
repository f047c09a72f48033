"""Attacks, the decisions that they wait for, and other actions."""

from typing import Any

from rollbook.errors import Conflict, Forbidden, InvalidInput, at
from rollbook.log.details.combat import ActionDetail, AttackDetail, AttackResolvedDetail
from rollbook.log.effects import LoggedEffect, effect_on
from rollbook.log.state import CharacterState
from rollbook.operations.inputs import AttackChoiceInput, Labelled, Nothing, Rolling
from rollbook.operations.orders import OrderInput, Plan, load_order
from rollbook.operations.reader import Reader
from rollbook.operations.rolls import whereabouts
from rollbook.operations.runner import GM_OR_PLAYER, writes
from rollbook.operations.table import Table
from rollbook.operations.turns import is_ready, pay, require_nothing_pending, require_turn
from rollbook.operations.views.answers import recorded
from rollbook.operations.views.entries import Entry, entry_view
from rollbook.rules.combat import AttackResult
from rollbook.rules.encounters import EncounterState, Spent
from rollbook.shapes import Bool, Id, Input, Int, Name, Reason
from rollbook.store import entries


def _effects(table: Table, result: AttackResult) -> tuple[LoggedEffect, ...]:
    effects = (
        effect_on(table.state.characters[impact.character_id], impact.life_change, impact.added_conditions)
        for impact in result.impacts
    )
    return tuple(effect for effect in effects if effect.changes_anything)


def _defences(result: AttackResult, encounter: EncounterState | None) -> tuple[Spent, ...]:
    return tuple(
        Spent(character_id=each, actions=1)
        for each in result.defender_ids
        if encounter and encounter.place_of(each)
    )


def strike(table: Table, plan: Plan, encounter: EncounterState | None, **labels: Any) -> None:
    """Refuses an attacker who cannot pay for it. That comes before the dice."""
    cost = pay(plan.attacker, encounter, action=True, free=plan.strike.draws is not None)
    felled: list[str] = []

    def fells(target_id: str, damage: int) -> bool:
        falls = table.state.characters[target_id].life(table.state.settings) <= damage
        if falls:
            felled.append(target_id)
        return falls

    dice = table.dice()
    result = table.reader.game.combat.play(plan.strike, plan.guards, dice, fells)
    detail = AttackDetail(
        attacker=plan.attacker.named,
        request=plan.request,
        automatic=plan.automatic,
        strike=plan.strike,
        guards=plan.guards,
        felled_ids=tuple(felled),
        result=result,
        effects=_effects(table, result),
        spent=cost + _defences(result, encounter),
        **table.ruled,
        **whereabouts(encounter),
        **labels,
    )
    table.record(detail, dice=dice)


class AttackInput(Rolling, Labelled, OrderInput):
    """An attack."""


@writes(GM_OR_PLAYER, recorded)
async def attack(table: Table, request: AttackInput) -> None:
    """Attacks, in an encounter or outside one. An attack that needs a decision is left pending."""
    reader = table.reader
    order = await load_order(reader, request)
    table.require_control(order.attacker, "attackerId")
    if order.request.speaks_for_target and not all(map(table.viewer.controls, order.targets)):
        raise Forbidden("How a target defends is for its owner or a GM to choose.", "attack")
    table.take_dice_from(request)
    table.bring_into_play(order.attacker, None, "attackerId")
    for target in order.targets:
        table.bring_into_play(target, None, "targetIds")
    order.require_same_fight()
    encounter = await reader.encounter_of(order.attacker)
    require_turn(reader, order.attacker, encounter, "attackerId")
    await require_nothing_pending(reader, lambda pending: pending.actor_id == order.attacker.id)

    def ready(target: CharacterState) -> bool:
        return is_ready(reader, target, encounter, reserved=int(target.id == order.attacker.id))

    plan = order.plan(reader, CharacterState.actor, ready, automatic=False)
    strike(table, plan, encounter, label=request.label, tags=request.tags)


class ResolveAttackInput(Rolling):
    """The decision that a pending attack waits for."""

    index: Int
    """The attack's entry."""
    choice: AttackChoiceInput
    """The decision."""


@writes(GM_OR_PLAYER, recorded)
async def resolve_attack(table: Table, request: ResolveAttackInput) -> None:
    """Finishes a pending attack: the defender's parry or dodge, or the attacker's Accuracy die."""
    reader, system = table.reader, table.reader.game
    row = await reader.row(request.index)
    waiting = row.read().data if table.viewer.may_open(row.audience) else None
    if not isinstance(waiting, AttackDetail):
        raise InvalidInput(f"Entry {request.index} is not an attack.", "index")
    if waiting.awaiting:
        await reader.load_characters([waiting.attacker.id, *row.target_ids])
        decider = await table.own_character(waiting.awaiting.id, "index")
    if not row.pending or system.decisions is None:
        state = "void" if row.voided else "decided already"
        raise Conflict(f"The attack in entry {request.index} is {state}.", "index")
    choice = request.choice.of(system, "choice")
    table.take_dice_from(request)
    encounter = await reader.encounter_of(decider) if decider.encounter_id == waiting.encounter_id else None
    ready = is_ready(reader, decider, encounter)
    with at(f"choice.{system.id}"):
        pending = (waiting.strike, waiting.guards, waiting.result)
        given = system.decisions.prepare(pending, choice, decider.actor(), ready, reader.settings.house)

    dice = table.dice()
    result = system.decisions.play(given, dice)
    detail = AttackResolvedDetail(
        index=request.index,
        attacker=waiting.attacker,
        targets=waiting.targets,
        choice=choice,
        ready=ready,
        given=given,
        result=result,
        effects=_effects(table, result),
        spent=_defences(result, encounter),
        label=waiting.label,
        tags=waiting.tags,
        **table.ruled,
        **whereabouts(encounter),
    )
    table.record(detail, dice=dice)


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
async def take_action(table: Table, request: TakeActionInput) -> None:
    """Records an action that is no attack, and spends it from the round's budget."""
    character = await table.own_character(request.character_id)
    table.bring_into_play(character, None, "characterId")
    encounter = await table.reader.encounter_of(character)
    require_turn(table.reader, character, encounter, "characterId")
    with at("wield"):
        draws = request.wield and table.reader.game.combat.weapon_to_draw(character.actor(), request.wield)
    spent = pay(character, encounter, action=not request.free, free=request.free or draws is not None)
    table.record(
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
