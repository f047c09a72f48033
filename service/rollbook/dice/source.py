"""Where faces come from. Rules ask a `Dice` for them, and never learn which kind it is."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Protocol

from rollbook.base.errors import InvalidInput
from rollbook.base.language import Phrase

_STOPS_EARLY = Phrase(
    "The faces stop in the middle of a roll, which needs another d{sides}. Give all of a roll's faces, "
    "or none.",
    "Грани кончились посреди броска: нужен ещё d{sides}. Введите все грани броска или ни одной.",
)
_NO_SUCH_FACE = Phrase(
    "Face {place} is {face}, but its die shows 1 to {sides}.",
    "Грань №{place} — {face}, а на этой кости бывает от 1 до {sides}.",
)
_NO_FATE_FACE = Phrase(
    "Face {place} is {face}, but a Fate die is typed as it is printed: -1 for a minus, 0 for a blank and 1 "
    "for a plus.",
    "Грань №{place} — {face}, а кость Fate вводится так, как на ней нарисовано: -1 — минус, 0 — пустая "
    "грань, 1 — плюс.",
)
_OWN_ROLL = Phrase("a player's own first roll", "первый бросок самого игрока")
_TOO_MANY = Phrase(
    "Too many faces: {given} given, and {scope} takes {used}.",
    "Слишком много граней: введено {given}, а {scope} требует {used}.",
)


class _Marked(int):
    """The number of sides of a die whose faces are not printed from 1 upwards."""


FATE, TENS = _Marked(3), _Marked(10)
_TENS_FACES = range(0, 100, 10)
_ONLY_TENS = frozenset(_TENS_FACES) - {10}


class Dice(Protocol):
    """Dice come in *rolls*: an attack, a defence, a damage expression. Typed faces stop only between two."""

    def begin(self) -> None:
        """Starts the next roll, which may turn out to need no die."""

    def draw(self, sides: int) -> int:
        """The next face of the current roll."""


def throw(dice: Dice, *sides: int) -> tuple[int, ...]:
    """One whole roll of these dice."""
    dice.begin()
    return tuple(map(dice.draw, sides))


class WrongDice(Exception):
    """The rules asked for other dice than those on record."""


class ForcedDice:
    """Gives back recorded `(sides, face)` pairs, and fails on a wrong size, too few or too many."""

    def __init__(self, dice: Iterable[tuple[int, int]]) -> None:
        self._left = deque(dice)

    def begin(self) -> None:
        pass

    def draw(self, sides: int) -> int:
        if not self._left:
            raise WrongDice(f"the rules need another d{sides}")
        recorded, face = self._left.popleft()
        if recorded != sides or not 1 <= face <= sides:
            raise WrongDice(f"the rules need a d{sides}, not a d{recorded} that shows {face}")
        return face

    def finish(self) -> None:
        if self._left:
            raise WrongDice(f"the rules leave {len(self._left)} of the dice unused")


class TypedFaces:
    """The faces of physical dice that came with a request, which its entries use up in order.

    Every refusal here comes while typed faces remain, and so before any die of the server's is drawn.
    A person gives them `as_printed` on the dice. Entries and the examples of game files count them from 1.
    """

    def __init__(
        self, faces: Iterable[int] = (), *, first_roll_only: bool = False, as_printed: bool = False
    ) -> None:
        self._left = deque(faces)
        self._as_printed = as_printed
        self._pairs = False
        self._ten_is_one = False
        self._given = len(self._left)
        self._first_roll_only = first_roll_only
        self._rolls = 0
        self.in_use = False
        """Whether the current roll is typed, and not the server's."""

    def begin(self) -> None:
        self.in_use = bool(self._left)
        if not self.in_use:
            return
        self._rolls += 1
        if self._first_roll_only and self._rolls > 1:
            self.finish()
        # A tens die's 10 reads 00 where it is counted from 1, so only the faces beside it can tell.
        self._ten_is_one = not _ONLY_TENS.isdisjoint(islice(self._left, 4))

    def take(self, sides: int) -> int:
        """Returns the next face of a roll that is typed."""
        if not self._left:
            raise InvalidInput(_STOPS_EARLY, "faces", sides=sides)
        face, place = self._left[0], self._given - len(self._left) + 1
        if self._as_printed and sides is FATE and face not in (-1, 0, 1):
            raise InvalidInput(_NO_FATE_FACE, "faces", place=place, face=face)
        counted = self._printed(sides) if self._as_printed else self._left.popleft()
        if not 1 <= counted <= sides:
            raise InvalidInput(_NO_SUCH_FACE, "faces", place=place, face=face, sides=sides)
        return counted

    def expect_percentile(self, dice: int) -> None:
        """Says that all the faces are for so many d100s, so that twice as many are tens and units."""
        self._pairs = self._given == 2 * dice

    def _printed(self, sides: int) -> int:
        """Takes a face as it is printed, and returns it counted from 1."""
        face, following = self._left.popleft(), self._left[0] if self._left else None
        if sides is FATE:
            return face + 2
        if sides is TENS and face in _TENS_FACES and (face != 10 or self._ten_is_one):
            return face // 10 or 10
        may_be_pair = sides == 100 and face in _TENS_FACES and following in range(10)
        if may_be_pair and (self._pairs or not (face and following)):
            return face + self._left.popleft() or 100
        return 10 if (sides, face) == (10, 0) else face

    def finish(self) -> None:
        """Refuses faces left over, in words that do not depend on how the first roll went."""
        if self._left:
            used = self._given - len(self._left)
            scope = _OWN_ROLL if self._first_roll_only else Phrase("this", "этот бросок")
            raise InvalidInput(_TOO_MANY, "faces", given=self._given, scope=scope, used=used)


NO_FACES = TypedFaces()
"""Has nothing to use up, and so can be shared."""


class EntryDice:
    """The dice of one entry: typed faces while they last, then the server's. Notes all that it gave."""

    def __init__(self, typed: TypedFaces, fair: Callable[[int], int]) -> None:
        self._typed = typed
        self._fair = fair
        self.drawn: list[tuple[int, int]] = []
        self.physical = 0

    def begin(self) -> None:
        self._typed.begin()

    def draw(self, sides: int) -> int:
        size = int(sides)
        if self._typed.in_use:
            face = self._typed.take(sides)
            self.physical += 1
        else:
            face = self._fair(size)
        self.drawn.append((size, face))
        return face
