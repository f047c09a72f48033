"""Many counts in one integer, so that adding dice is the machine's own long arithmetic.

The ways to reach each total are the coefficients of a polynomial. Evaluated at a power of two that exceeds
them all, it is an integer from which they can be read back (Kronecker substitution).
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from rollbook.dice.odds.effort import Effort


@dataclass(frozen=True)
class Packing:
    width: int
    """The bytes of each count."""
    effort: Effort

    @classmethod
    def for_at_most(cls, ways: int, effort: Effort) -> "Packing":
        return cls(ways.bit_length() // 8 + 1, effort)

    def add_die(self, packed: int, die: Mapping[int, int]) -> int:
        """The ways to reach each total with one more die. None of its totals is negative."""
        self.effort.spend(10 + 2 * len(die))
        total = 0
        for start, length, ways in _runs(die):
            total += self._moved(self._spread(packed, length), start, ways)
        return total

    def _spread(self, packed: int, length: int) -> int:
        """The sum of its copies at so many places in a row, by doubling."""
        if length == 1:
            return packed
        half = self._spread(packed, length // 2)
        even = half + self._moved(half, length // 2)
        return even + self._moved(packed, length - 1) if length % 2 else even

    def _moved(self, packed: int, places: int, ways: int = 1) -> int:
        shift = places * self.width * 8
        self.effort.spend(2, packed.bit_length() * (1 + ways.bit_length() // 60) + shift)
        return (packed if ways == 1 else packed * ways) << shift

    def split(self, packed: int, places: int) -> list[int]:
        """Cuts it into runs of so many places, from the lowest."""
        size = places * self.width
        raw = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
        return [int.from_bytes(raw[start : start + size], "little") for start in range(0, len(raw), size)]

    def unpack(self, packed: int, lowest: int) -> dict[int, int]:
        return {lowest + place: ways for place, ways in enumerate(self.split(packed, 1)) if ways}


def _runs(die: Mapping[int, int]) -> Iterator[tuple[int, int, int]]:
    """The start, the length and the ways of each row of equally likely totals."""
    for start, ways in die.items():
        if die.get(start - 1) != ways:
            length = 1
            while die.get(start + length) == ways:
                length += 1
            yield start, length, ways
