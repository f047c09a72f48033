"""Where faces come from. Rules ask a `Dice` for them, and never learn which kind it is."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol

from rollbook.errors import InvalidInput
from rollbook.language import Phrase

_STOPS_EARLY = Phrase(
    "The faces stop in the middle of a roll, which needs another d{sides}. Give all of a roll's faces, "
    "or none.",
    "Грани кончились посреди броска: нужен ещё d{sides}. Введите все грани броска или ни одной.",
)
_NO_SUCH_FACE = Phrase(
    "Face {place} is {face}, but its die shows 1 to {sides}.",
    "Грань №{place} — {face}, а на этой кости бывает от 1 до {sides}.",
)
_OWN_ROLL = Phrase("a player's own first roll", "первый бросок самого игрока")
_TOO_MANY = Phrase(
    "Too many faces: {given} given, and {scope} takes {used}.",
    "Слишком много граней: введено {given}, а {scope} требует {used}.",
)


class Dice(Protocol):
    """Dice come in *rolls*: an attack, a defence, a damage expression. Typed faces stop only between two."""

    def begin(self) -> None:
        """Starts the next roll, which may turn out to need no die."""

    def draw(self, sides: int) -> int:
        """The next face of the current roll."""


def throw(dice: Dice, *sides: int) -> tuple[int, ...]:
    """One whole roll of these dice."""
    dice.begin()
    return tuple(dice.draw(each) for each in sides)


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
    """

    def __init__(self, faces: Iterable[int] = (), *, first_roll_only: bool = False) -> None:
        self._left = deque(faces)
        self._given = len(self._left)
        self._first_roll_only = first_roll_only
        self._rolls = 0
        self._in_use = False

    def begin(self) -> None:
        self._rolls += 1
        if self._first_roll_only and self._rolls > 1:
            self.finish()
        self._in_use = bool(self._left)

    def take(self, sides: int) -> int | None:
        """The next typed face, or None if this roll is the server's."""
        if not self._in_use:
            return None
        if not self._left:
            raise InvalidInput(_STOPS_EARLY, "faces", sides=sides)
        face = self._left.popleft()
        if not 1 <= face <= sides:
            place = self._given - len(self._left)
            raise InvalidInput(_NO_SUCH_FACE, "faces", place=place, face=face, sides=sides)
        return face

    def finish(self) -> None:
        """Refuses faces left over, in words that do not depend on how the first roll went."""
        if self._left:
            used = self._given - len(self._left)
            scope = _OWN_ROLL if self._first_roll_only else Phrase("this", "этот бросок")
            raise InvalidInput(_TOO_MANY, "faces", given=self._given, scope=scope, used=used)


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
        face = self._typed.take(sides)
        if face is None:
            face = self._fair(sides)
        else:
            self.physical += 1
        self.drawn.append((sides, face))
        return face
