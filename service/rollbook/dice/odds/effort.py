"""Keeps the odds of any expression to a few seconds, and their fractions printable."""

from rollbook.dice.limits import ODDS_MAX_DIGITS, ODDS_MAX_TOTALS
from rollbook.errors import InvalidInput

_MAX_STEPS = 30_000_000
"""A step takes about a tenth of a microsecond."""
_BITS_IN_A_STEP = 2_000
STEPS_FOR_AN_OUTCOME = 30
"""What icepool spends on each outcome of a die that it builds."""
_MAX_DENOMINATOR = 10**ODDS_MAX_DIGITS


def no_odds(limit: str, fix: str) -> InvalidInput:
    return InvalidInput(f"Odds are given {limit}. {fix}. It can still be rolled.")


class Effort:
    """Counts work and not time, so that every machine refuses the same expressions."""

    def __init__(self) -> None:
        self.steps = 0

    def spend(self, steps: int, bits: int = 0) -> None:
        """Before so many steps of arithmetic, each on numbers of that size."""
        self.steps += steps + steps * bits // _BITS_IN_A_STEP
        if self.steps > _MAX_STEPS:
            raise no_odds(
                "for what takes a few seconds to work out, and this would take longer",
                "Use fewer dice or modifiers, above all where a reroll stands between two keeps",
            )


def check_totals(totals: int) -> None:
    if totals > ODDS_MAX_TOTALS:
        raise no_odds(
            f"for at most {ODDS_MAX_TOTALS:,} totals at any step, and this has more",
            "Multiply smaller dice, or explode on fewer faces",
        )


def check_denominator(denominator: int) -> None:
    if denominator >= _MAX_DENOMINATOR:
        raise no_odds(
            f"as fractions of at most {ODDS_MAX_DIGITS:,} digits, and these would be longer",
            "Use fewer rerolls or explosions",
        )
