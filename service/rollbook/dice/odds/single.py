"""What rerolls, bounds and explosions do to one die, whatever the others show."""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from math import ceil, log
from typing import Any

from rollbook.dice.limits import ODDS_MAX_DICE
from rollbook.dice.odds.effort import STEPS_FOR_AN_OUTCOME, Effort, check_denominator
from rollbook.dice.odds.extra_dice import NEGLIGIBLE
from rollbook.dice.odds.ways import Ways, combined, mapped, mixture, total, uniform
from rollbook.dice.syntax import Clamp, Explode, Modifier, Reroll


def replacement(reroll: Reroll, values: range) -> Ways:
    """Returns the die that takes the place of a rerolled one."""
    return uniform(value for value in values if reroll.once or not reroll.condition.holds(value))


def modified(die: Ways, modifiers: Sequence[Modifier], values: range, effort: Effort) -> Ways:
    """Returns the die after the rerolls, bounds and compounding among these modifiers."""
    for modifier in modifiers:
        if isinstance(modifier, Clamp):
            effort.spend(len(die) * 3 * STEPS_FOR_AN_OUTCOME)
            die = mapped(die, modifier.hold)
        elif isinstance(modifier, Reroll) and any(map(modifier.condition.holds, die)):
            effort.spend(len(values) * 3 * STEPS_FOR_AN_OUTCOME)
            standing = {value: ways for value, ways in die.items() if not modifier.condition.holds(value)}
            parts = [
                (standing, total(standing)),
                (replacement(modifier, values), total(die) - total(standing)),
            ]
            die = mixture([each for each in parts if each[1]])
        elif isinstance(modifier, Explode) and modifier.compounds:
            die = exploded(die, modifier, values, lambda value: value, effort)
        check_denominator(total(die))
    return die


def exploded(
    die: Ways,
    explode: Explode,
    values: range,
    score: Callable[[int], Any],
    effort: Effort,
    together: Callable[[Ways, Ways], Ways] | None = None,
    nothing: Any = 0,
) -> Ways:
    """Returns the ways of the score of a die and of all that its explosions add.

    Scores that are not numbers come with what puts two `together`, and the score of `nothing`.
    """
    trigger = explode.trigger(values)
    add = together or partial(combined, combine=operator.add, effort=effort)

    def followed(throw: Ways, penalty: int, further: Ways) -> Ways:
        ending, going = (
            {value: ways for value, ways in throw.items() if trigger.holds(value) is goes}
            for goes in (False, True)
        )
        parts = [
            (add(mapped(part, lambda value: score(value - penalty)), more), total(part))
            for part, more in ((ending, {nothing: 1}), (going, further))
            if part
        ]
        return mixture(parts)

    again = sum(map(trigger.holds, values)) / len(values)
    depth = 1 if explode.once or not again else 1 + ceil(log(NEGLIGIBLE / ODDS_MAX_DICE, again))
    further = {nothing: 1}
    for _ in range(depth):
        further = followed(uniform(values), explode.penetrates, further)
    return followed(die, 0, further)
