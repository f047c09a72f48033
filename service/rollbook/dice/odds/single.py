"""What rerolls and bounds do to one die, whatever the others show."""

from collections.abc import Sequence

from icepool import Die  # type: ignore[import-untyped]

from rollbook.dice.odds.effort import STEPS_FOR_AN_OUTCOME, Effort, check_denominator
from rollbook.dice.syntax import Clamp, Modifier, Reroll


def replacement(reroll: Reroll, values: range) -> Die[int]:
    """The die that takes the place of a rerolled one."""
    return Die([value for value in values if reroll.once or not reroll.condition.holds(value)])


def modified(die: Die[int], modifiers: Sequence[Modifier], values: range, effort: Effort) -> Die[int]:
    """The die after the rerolls and bounds among these modifiers."""
    for modifier in modifiers:
        if isinstance(modifier, Clamp):
            effort.spend(len(die) * 3 * STEPS_FOR_AN_OUTCOME)
            die = _mixture([(modifier.hold(value), ways) for value, ways in die.items()])
        elif isinstance(modifier, Reroll) and any(map(modifier.condition.holds, die)):
            effort.spend(len(values) * 3 * STEPS_FOR_AN_OUTCOME)
            standing = {value: ways for value, ways in die.items() if not modifier.condition.holds(value)}
            rerolled = die.denominator() - sum(standing.values())
            die = _mixture([*standing.items(), (replacement(modifier, values), rerolled)])
            check_denominator(die.denominator())
    return die


def _mixture(parts: Sequence[tuple[Die[int] | int, int]]) -> Die[int]:
    return Die([part for part, _ in parts], times=[ways for _, ways in parts]).simplify()
