"""What every check has in common: its request, its price, and what is recorded with it."""

from rollbook.base.shapes import Shape
from rollbook.campaign.access import Audience, visibility_of
from rollbook.campaign.details.base import Rerollable
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.vitals import Change, Price
from rollbook.referee.checks.sides import require_not_blind
from rollbook.referee.effects.consequences import outcome_of
from rollbook.referee.effects.resources import price_of
from rollbook.referee.effects.undoing import undoing
from rollbook.referee.inputs import Labelled, Rolling, Sealable
from rollbook.referee.interpreter.rolls import record_roll
from rollbook.referee.situation import Prepared, Ruling, Situation


class Checking(Rolling, Labelled, Sealable):
    """What every check may come with."""


def stakes(
    situation: Situation,
    roller: CharacterState | None,
    given: Shape,
    spend: Price,
    audience: Audience,
    *,
    forced: bool = False,
) -> Change:
    """Returns the price of a prepared check, or refuses one that cannot be paid for, or made blind."""
    if roller:
        require_not_blind(situation, given, visibility_of(audience))
        spend = (*situation.game.vitals.price(given), *spend)
    return price_of(situation, roller, spend, forced=forced)


def record_check(
    situation: Situation,
    check: Prepared,
    roller: CharacterState | None,
    price: Change,
    aim: CharacterState | None = None,
) -> Ruling:
    """Records a check and what it sets off. `aim` is the roller without the outcome that it takes back."""

    def changes(made: Rerollable) -> list[Change]:
        undone = [undoing(situation, roller, aim)] if roller and aim and aim is not roller else []
        return [*undone, price, outcome_of(situation, made)]

    return record_roll(situation, check, roller, changes)
