"""Whether a die's faces came up as evenly as chance would have them."""

import math
from collections.abc import Sequence

_LEAST_EXPECTED = 5


def fairness(counts: Sequence[int]) -> float | None:
    """The p-value of Pearson's chi-squared test; None below five throws a face, where it is unreliable."""
    expected = sum(counts) / len(counts)
    if len(counts) < 2 or expected < _LEAST_EXPECTED:
        return None
    half = sum((count - expected) ** 2 for count in counts) / expected / 2
    if half == 0:
        return 1.0
    # For whole degrees of freedom the tail has a closed form, which spares us a numerical library.
    freedom = len(counts) - 1
    powers = (freedom % 2 / 2 + step for step in range(freedom // 2))
    tail = sum(math.exp(power * math.log(half) - half - math.lgamma(power + 1)) for power in powers)
    return min(1.0, tail + (math.erfc(math.sqrt(half)) if freedom % 2 else 0.0))
