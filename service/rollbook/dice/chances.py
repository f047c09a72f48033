"""The chance of each total."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from rollbook.dice.rolls import Roll


@dataclass(frozen=True)
class Distribution:
    chances: Mapping[int, Fraction]
    """By ascending total. None is 0, and they sum to 1."""
    exact: bool = True
    """False where unbounded explosions were cut off."""

    @property
    def mean(self) -> Fraction:
        return sum((total * chance for total, chance in self.chances.items()), Fraction(0))

    def map(self, change: Callable[[int], int]) -> "Distribution":
        """Of `change(total)`."""
        return Distribution(_gather((change(t), chance) for t, chance in self.chances.items()), self.exact)

    def or_zero(self, chance: Fraction) -> "Distribution":
        """This with that chance, and otherwise 0."""
        scaled = [(total, own * chance) for total, own in self.chances.items()]
        return Distribution(_gather([*scaled, (0, 1 - chance)]), self.exact or chance == 0)


@lru_cache(maxsize=64)
def distribution(roll: Roll) -> Distribution:
    """May take a few seconds. Refuses an expression that is past the limits on odds."""
    # Most processes never need icepool, which is slow to load.
    from rollbook.dice.odds.expressions import ways_to_roll

    ways, exact = ways_to_roll(roll)
    throws = sum(ways.values())
    return Distribution({total: Fraction(ways[total], throws) for total in sorted(ways)}, exact)


def _gather(parts: Iterable[tuple[int, Fraction]]) -> dict[int, Fraction]:
    chances: defaultdict[int, Fraction] = defaultdict(Fraction)
    for total, chance in parts:
        chances[total] += chance
    return {total: chances[total] for total in sorted(chances) if chances[total]}
