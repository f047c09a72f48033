"""The limits on odds, and the arithmetic between terms."""

from dataclasses import dataclass, field

from icepool import Die  # type: ignore[import-untyped]

from rollbook.dice.limits import ODDS_MAX_DICE, ODDS_MAX_FACES, ODDS_MAX_SIDES
from rollbook.dice.odds.effort import STEPS_FOR_AN_OUTCOME, Effort, check_denominator, check_totals, no_odds
from rollbook.dice.odds.extra_dice import rerolls_may_run_out
from rollbook.dice.odds.terms import term_ways
from rollbook.dice.parser import parse
from rollbook.dice.rolls import Roll, stat_values
from rollbook.dice.syntax import (
    OPERATIONS,
    DiceTerm,
    Explode,
    Number,
    Operand,
    Operation,
    Reading,
    Reference,
    read,
)


def ways_to_roll(roll: Roll) -> tuple[dict[int, int], bool]:
    """The ways to reach each total, and whether they are exact."""
    expression = parse(roll.expression)
    _check_limits(expression.dice)
    odds = _Odds(stat_values(roll))
    die = read(expression.steps, odds)
    return dict(die.items()), odds.exact and not rerolls_may_run_out(expression.dice)


def _check_limits(terms: tuple[DiceTerm, ...]) -> None:
    dice = sum(term.count for term in terms)
    if dice > ODDS_MAX_DICE:
        raise no_odds(f"for at most {ODDS_MAX_DICE} dice, and this has {dice:,}", "Use fewer")
    sides = max((term.sides for term in terms), default=0)
    if sides > ODDS_MAX_SIDES:
        raise no_odds(
            f"for dice of at most {ODDS_MAX_SIDES} sides, and one has {sides:,}", "Use smaller dice"
        )
    faces = sum(term.count * term.sides for term in terms)
    if faces > ODDS_MAX_FACES:
        limit = f"where dice × sides is at most {ODDS_MAX_FACES:,}, and here it is {faces:,}"
        raise no_odds(limit, "Use fewer or smaller dice")
    if any(isinstance(modifier, Explode) for term in terms for modifier in term.modifiers[:-1]):
        raise no_odds(
            "for an explosion only when no other modifier follows it", "Put it last, or leave it out"
        )


@dataclass
class _Odds(Reading[Die[int]]):
    stats: dict[str, int]
    effort: Effort = field(default_factory=Effort)
    exact: bool = True

    def operand(self, operand: Operand) -> Die[int]:
        match operand:
            case Number(value):
                return Die([value])
            case Reference(name):
                return Die([self.stats[name]])
            case DiceTerm():
                ways, exact = term_ways(operand, self.effort)
                check_totals(len(ways))
                self.exact &= exact
                return Die(ways).simplify()

    def operation(self, operation: Operation, left: Die[int], right: Die[int]) -> Die[int]:
        apply = OPERATIONS[operation.symbol]
        denominator = left.denominator() * right.denominator()
        check_denominator(denominator)
        largest = max(abs(end) for die in (left, right) for end in (die.min_outcome(), die.max_outcome()))
        self.effort.spend(len(left) * len(right) * 3, 5 * (denominator * largest).bit_length())
        totals: set[int] = set()
        for one in left:
            totals.update(apply(one, other) for other in right)
            check_totals(len(totals))
        self.effort.spend(len(totals) * STEPS_FOR_AN_OUTCOME)
        result: Die[int] = apply(left, right)
        return result

    def negation(self, inner: Die[int]) -> Die[int]:
        self.effort.spend(len(inner) * STEPS_FOR_AN_OUTCOME)
        return -inner
