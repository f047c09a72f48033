"""Counting the ways to reach each value."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import gcd, lcm
from typing import Any

from rollbook.dice.odds.effort import STEPS_FOR_AN_OUTCOME, Effort, check_denominator, check_totals

Ways = dict[Any, int]
"""By ascending value. Values are fractions inside a rounding, and otherwise integers."""


def total(ways: Ways) -> int:
    return sum(ways.values())


def uniform(values: Iterable[int]) -> Ways:
    return dict.fromkeys(values, 1)


def simplified(ways: Mapping[Any, int]) -> Ways:
    common = gcd(*ways.values())
    return {value: ways[value] // common for value in sorted(ways) if ways[value]}


def mapped(ways: Ways, change: Callable[[Any], Any]) -> Ways:
    changed: Counter[Any] = Counter()
    for value, count in ways.items():
        changed[change(value)] += count
    return simplified(changed)


def mixture(parts: Sequence[tuple[Ways, int]]) -> Ways:
    """Returns the ways of taking each part with that weight."""
    totals = [total(part) for part, _ in parts]
    common = lcm(*totals)
    mixed: Counter[Any] = Counter()
    for (part, weight), own in zip(parts, totals, strict=True):
        factor = weight * (common // own)
        for value, count in part.items():
            mixed[value] += count * factor
    return simplified(mixed)


def combined(left: Ways, right: Ways, combine: Callable[[Any, Any], Any], effort: Effort) -> Ways:
    """Returns the ways of a function of two independent values."""
    throws = total(left) * total(right)
    check_denominator(throws)
    effort.spend(len(left) * len(right) * 3, 5 * throws.bit_length())
    result: defaultdict[Any, int] = defaultdict(int)
    for one, count in left.items():
        for other, times in right.items():
            result[combine(one, other)] += count * times
        check_totals(len(result))
    effort.spend(len(result) * STEPS_FOR_AN_OUTCOME)
    return dict(sorted(result.items()))
