"""Playing a whole round from a list of orders."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Annotated

from pydantic import Field

from rollbook.errors import InvalidInput, RuleViolation, at
from rollbook.log.details.combat import OrderSkippedDetail, SkipCause
from rollbook.log.state import CharacterState
from rollbook.operations.play.attacks import strike
from rollbook.operations.play.encounters import InEncounter, running, start_next_turn
from rollbook.operations.play.orders import Order, OrderInput, load_order
from rollbook.operations.play.rolls import whereabouts
from rollbook.operations.play.turns import is_ready, pay, require_nothing_pending
from rollbook.referee.inputs import MOST_AT_ONCE
from rollbook.rules.encounters import EncounterState
from rollbook.runtime.runner import GM, writes
from rollbook.runtime.writer import Writer
from rollbook.views.answers import encounter_recorded


class ResolveRoundInput(InEncounter):
    """The attacks of one round."""

    orders: Annotated[tuple[OrderInput, ...], Field(max_length=MOST_AT_ONCE)]
    """Each is played on its attacker's turn; one combatant's in the order listed."""


@writes(GM, encounter_recorded)
async def resolve_round(writer: Writer, request: ResolveRoundInput) -> None:
    """Plays from the current turn to the round's end, deciding automatically, and begins the next round.

    An order that has become impossible is recorded as skipped.
    """
    encounter = await running(writer, request.encounter_id)
    attackers = {asked.attacker_id for asked in request.orders}
    await require_nothing_pending(
        writer.reader, lambda pending: pending.encounter_id == encounter.id or pending.actor_id in attackers
    )
    orders = []
    for position, asked in enumerate(request.orders):
        with at(f"orders.{position}"):
            order = await load_order(writer.reader, asked)
            if order.attacker.encounter_id != encounter.id:
                raise RuleViolation(f"{order.attacker.name} is not in this encounter.", "attackerId")
            order.require_same_fight()
            order.plan(writer.reader, CharacterState.actor, lambda _: True, automatic=True)
            orders.append(order)
    _Round(writer, encounter, orders).play()


class _Round:
    """Nothing here may refuse, since dice are being drawn."""

    def __init__(self, writer: Writer, encounter: EncounterState, orders: Iterable[Order]) -> None:
        self.writer = writer
        self.encounter_id = encounter.id
        self.number = encounter.round
        self.orders = list(orders)
        """Those still to come."""

    @property
    def encounter(self) -> EncounterState:
        return self.writer.state.encounters[self.encounter_id]

    def play(self) -> None:
        for place in self.encounter.order:
            if place.had_turn and place.character_id != self.encounter.current_id:
                self.skip_all_of(place.character_id)
        while self.encounter.round == self.number:
            self.play_turn()
            self.skip_those_passed_over()
            start_next_turn(self.writer, self.encounter)

    def play_turn(self) -> None:
        for order in self.take_orders_of(self.encounter.current_id):
            if cause := self.carry_out(order):
                self.skip(order, cause)

    def skip_those_passed_over(self) -> None:
        """Those who are down, up to the next one that can act."""
        waiting = (place.character_id for place in self.encounter.order if not place.had_turn)
        for character_id in takewhile(self.is_down, waiting):
            self.skip_all_of(character_id)

    def skip_all_of(self, character_id: str) -> None:
        for order in self.take_orders_of(character_id):
            self.skip(order, SkipCause.ATTACKER_DOWN if self.is_down(character_id) else SkipCause.TURN_OVER)

    def take_orders_of(self, character_id: str | None) -> Iterator[Order]:
        """One at a time, so that the later ones still count as to come."""
        for order in [each for each in self.orders if each.attacker.id == character_id]:
            self.orders.remove(order)
            yield order

    def carry_out(self, order: Order) -> SkipCause | None:
        characters = self.writer.state.characters
        if self.is_down(order.attacker.id):
            return SkipCause.ATTACKER_DOWN
        order = replace(
            order,
            attacker=characters[order.attacker.id],
            targets=[characters[each.id] for each in order.targets],
        )

        def ready(target: CharacterState) -> bool:
            to_come = sum(each.attacker.id == target.id for each in (order, *self.orders))
            return is_ready(self.writer.reader, target, self.encounter, reserved=to_come)

        try:
            plan = order.plan(self.writer.reader, CharacterState.actor, ready, automatic=True)
            standing = [each for each in order.targets if plan.strike.helps or not self.is_down(each.id)]
            if not standing:
                return SkipCause.TARGET_DOWN
            if len(standing) < len(order.targets):
                plan = replace(order, targets=standing).plan(
                    self.writer.reader, CharacterState.actor, ready, automatic=True
                )
        except (InvalidInput, RuleViolation):
            # An earlier order changed somebody's weapon.
            return SkipCause.AGAINST_THE_RULES
        try:
            pay(order.attacker, self.encounter, action=True, free=plan.strike.draws is not None)
        except RuleViolation:
            return SkipCause.NO_ACTION_LEFT
        strike(self.writer, plan, self.encounter)
        return None

    def is_down(self, character_id: str) -> bool:
        return self.writer.state.characters[character_id].is_down(self.writer.state.settings)

    def skip(self, order: Order, cause: SkipCause) -> None:
        targets = tuple(target.named for target in order.targets)
        self.writer.record(
            OrderSkippedDetail(
                attacker=order.attacker.named, targets=targets, cause=cause, **whereabouts(self.encounter)
            )
        )
