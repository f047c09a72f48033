"""Exact odds. They start from the same prepared values as the roll, and never touch a seed."""

from rollbook.dice import distribution, prepare_roll
from rollbook.errors import InvalidInput, at
from rollbook.operations.play.orders import OrderInput, load_order
from rollbook.operations.play.sides import SideInput, load_side, prepare_opposed
from rollbook.operations.play.turns import is_ready
from rollbook.runtime.reader import Reader
from rollbook.runtime.service import Caller
from rollbook.shapes import Input, Notation
from rollbook.views.odds import AttackOdds, Chance, Distribution, chance_view, distribution_view


class RollOddsQuery(Input):
    expression: Notation
    """In the dice notation, with numbers in place of stats."""


def _no_stat(name: str) -> int:
    raise InvalidInput(f'"@{name}" is a stat, and these odds have no character. Write its number instead.')


async def roll_odds(caller: Caller, request: RollOddsQuery) -> Distribution:
    """The exact chance of every total of an expression. Needs no token."""
    with at("expression"):
        roll = prepare_roll(request.expression, _no_stat)
        return distribution_view(await caller.service.odds_pool.work_out(distribution, roll))


async def check_odds(reader: Reader, request: SideInput) -> Chance:
    """The exact chance that a check succeeds."""
    side = await load_side(reader, request.character_id, request.check)
    chance = reader.game.checks.chance(side.prepare(reader, reader.seen_actor))
    if chance is None:
        raise InvalidInput("This check has nothing to pass or fail. Give it a difficulty.", "check")
    return chance_view(chance)


class OpposedOddsInput(Input):
    """The two sides of an opposed check."""

    active: SideInput
    """The side that acts."""
    passive: SideInput
    """The side that resists."""


async def opposed_odds(reader: Reader, request: OpposedOddsInput) -> Chance:
    """The exact chance that the active side wins."""
    (_, active), (_, passive) = await prepare_opposed(
        reader, request.active, request.passive, reader.seen_actor
    )
    return chance_view(reader.game.checks.opposed_chance(active, passive))


async def attack_odds(reader: Reader, request: OrderInput) -> AttackOdds:
    """The exact odds of an attack as things stand, with every decision made automatically."""
    order = await load_order(reader, request)
    encounter = await reader.encounter_of(order.attacker)
    plan = order.plan(
        reader, reader.seen_actor, lambda target: is_ready(reader, target, encounter), automatic=True
    )
    with at("attack"):
        chances = await reader.service.odds_pool.work_out(reader.game.combat.odds, plan.strike, plan.guards)
    return AttackOdds(hit=chance_view(chances.hit), damage=distribution_view(chances.damage))
