"""Preparing an attack. Single attacks, whole rounds and odds all start here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rollbook.errors import RuleViolation, at
from rollbook.log.state import CharacterState
from rollbook.operations.play.sides import AsActor
from rollbook.referee.inputs import AttackRulesInput, Ids, refuse_repeats
from rollbook.rules.combat import AttackRequest, Exchange, Guard, Strike
from rollbook.runtime.reader import Reader
from rollbook.shapes import Id, Input


class OrderInput(Input):
    """Who attacks whom, and how."""

    attacker_id: Id
    """Who attacks."""
    target_ids: Ids
    """Who is attacked."""
    attack: AttackRulesInput | None = None
    """How. By default, with the weapon in hand."""


@dataclass(frozen=True, slots=True)
class Plan:
    """An attack that is ready for its dice."""

    attacker: CharacterState
    request: AttackRequest
    automatic: bool
    strike: Strike
    guards: tuple[Guard, ...]


@dataclass(frozen=True, slots=True)
class Order:
    attacker: CharacterState
    targets: Sequence[CharacterState]
    request: AttackRequest

    def require_same_fight(self) -> None:
        for target in self.targets:
            if target.encounter_id != self.attacker.encounter_id:
                inside, outside = (
                    (self.attacker, target) if self.attacker.encounter_id else (target, self.attacker)
                )
                raise RuleViolation(
                    f"{outside.name} is not in {inside.name}'s encounter, and must join it first.",
                    "targetIds",
                )

    def plan(
        self, reader: Reader, as_actor: AsActor, ready: Callable[[CharacterState], bool], *, automatic: bool
    ) -> Plan:
        rules, exchange = reader.game.combat, Exchange(reader.settings.house, len(self.targets), automatic)
        with at(f"attack.{reader.game.id}"):
            strike = rules.prepare_strike(as_actor(self.attacker), self.request, exchange)
            guards = [
                rules.prepare_guard(as_actor(each), ready(each), strike, self.request, exchange)
                for each in self.targets
            ]
        return Plan(self.attacker, self.request, automatic, strike, tuple(guards))


async def load_order(reader: Reader, order: OrderInput) -> Order:
    refuse_repeats(order.target_ids, "targetIds")
    await reader.load_characters([order.attacker_id, *order.target_ids])
    return Order(
        reader.known_character(order.attacker_id, "attackerId"),
        [reader.known_character(each, "targetIds") for each in order.target_ids],
        order.attack.of(reader.game, "attack") if order.attack else reader.game.shapes.attack(),
    )
