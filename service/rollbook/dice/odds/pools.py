"""The sum of the dice that a term keeps, in each of two ways.

Both take `worth`: for each value that a kept die can have, the ways in which it adds to the packed sum.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from math import comb

from rollbook.dice.odds.effort import Effort, check_denominator
from rollbook.dice.odds.packing import Packing
from rollbook.dice.odds.single import replacement
from rollbook.dice.odds.ways import Ways, total
from rollbook.dice.syntax import Clamp, Modifier, Reroll, Select

Worth = Mapping[int, Mapping[int, int]]
Pools = Counter[tuple[int, ...]]
"""The ways to come by each set of values, which are in ascending order."""


def sum_by_rank(die: Ways, count: int, kept: range, worth: Worth, packing: Packing) -> int:
    """Of `count` such dice in ascending order, adds up those at the ranks `kept`.

    Goes up through the values. `sums[n]` is for n dice that all show one of the values so far.
    """
    runs = [(adds, sum(die[value] for value in run)) for adds, run in groupby(die, worth.__getitem__)]
    sums = [1] + [0] * count

    def extended(dice: int, adds: Mapping[int, int], ways: int) -> int:
        weighted = {place: each * ways for place, each in adds.items()}
        packed = 0
        for rank in range(dice):
            packing.effort.spend(3, sums[rank].bit_length())
            packed += sums[rank] * comb(dice, rank)
            packed = packing.add_die(packed, weighted if rank in kept else {0: ways})
        return packed + sums[dice]

    for run in runs[:-1]:
        sums = [extended(dice, *run) for dice in range(count + 1)]
    return extended(count, *runs[-1])


def sum_of_pools(pools: Pools, worth: Worth, packing: Packing) -> int:
    """Pools that start alike are merged as their last dice are added up."""
    while () not in pools:
        shorter: Pools = Counter()
        for pool, packed in pools.items():
            shorter[pool[:-1]] += packing.add_die(packed, worth[pool[-1]])
        pools = shorter
    return pools[()]


def every_pool(die: Ways, count: int, modifiers: Sequence[Modifier], values: range, effort: Effort) -> Pools:
    """Follows each set of values through the modifiers: a reroll between two keeps leaves no shorter way."""
    first = modifiers[0]
    assert isinstance(first, Select)
    # Dropping as the dice come keeps the pools small.
    keep = Select(keep=True, highest=first.drops_lowest, count=first.survivors(count))
    pools: Pools = Counter({(): 1})
    for _ in range(count):
        pools = selected_from(with_die(pools, die, effort), keep, effort)
    for modifier in modifiers[1:]:
        match modifier:
            case Select():
                pools = selected_from(pools, modifier, effort)
            case Clamp():
                pools = _clamped(pools, modifier, effort)
            case Reroll():
                pools = _rerolled(pools, modifier, replacement(modifier, values), effort)
    return pools


def _spend(effort: Effort, pools: Pools, times: int) -> None:
    effort.spend(times * sum(8 + len(pool) // 2 for pool in pools))


def with_die(pools: Pools, die: Ways, effort: Effort) -> Pools:
    _spend(effort, pools, len(die))
    faces = list(die.items())
    grown: Pools = Counter()
    for pool, ways in pools.items():
        for value, each in faces:
            grown[tuple(sorted((*pool, value)))] += ways * each
    return grown


def selected_from(pools: Pools, select: Select, effort: Effort) -> Pools:
    ranks = select.of(range(len(next(iter(pools)))))
    _spend(effort, pools, 1)
    selected: Pools = Counter()
    for pool, ways in pools.items():
        selected[pool[ranks.start : ranks.stop]] += ways
    return selected


def _clamped(pools: Pools, clamp: Clamp, effort: Effort) -> Pools:
    _spend(effort, pools, 3)
    clamped: Pools = Counter()
    for pool, ways in pools.items():
        clamped[tuple(map(clamp.hold, pool))] += ways
    return clamped


def _rerolled(pools: Pools, reroll: Reroll, fresh: Ways, effort: Effort) -> Pools:
    """Takes the rerolled dice out, then fills the pools up again, the emptiest first."""
    size = len(next(iter(pools)))
    check_denominator(pools.total() * total(fresh) ** size)
    _spend(effort, pools, 3)
    by_size: list[Pools] = [Counter() for _ in range(size + 1)]
    for pool, ways in pools.items():
        standing = tuple(value for value in pool if not reroll.condition.holds(value))
        by_size[len(standing)][standing] += ways * total(fresh) ** len(standing)
    for smaller, larger in pairwise(by_size):
        larger.update(with_die(smaller, fresh, effort))
    return by_size[size]
