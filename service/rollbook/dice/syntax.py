"""What an expression is made of.

Its steps are kept in postfix order, so that no length of text needs recursion. A `position` is the index in
the typed text, and takes no part in equality.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True, slots=True)
class Condition:
    comparison: str
    number: int

    def holds(self, value: int) -> bool:
        return _COMPARISONS[self.comparison](value, self.number)

    def holds_for_any(self, values: range) -> bool:
        if self.comparison == "=":
            return self.number in values
        return self.holds(values[0]) or self.holds(values[-1])

    def holds_for_all(self, values: range) -> bool:
        return self.holds(values[0]) and self.holds(values[-1])


@dataclass(frozen=True, slots=True)
class Select:
    """Keeps or drops the highest or the lowest dice."""

    keep: bool
    highest: bool
    count: int

    @property
    def drops_lowest(self) -> bool:
        return self.keep == self.highest

    def survivors(self, dice: int) -> int:
        return min(self.count, dice) if self.keep else max(dice - self.count, 0)

    def of(self, ascending: range) -> range:
        """The ranks that survive."""
        survivors = self.survivors(len(ascending))
        return ascending[len(ascending) - survivors :] if self.drops_lowest else ascending[:survivors]


@dataclass(frozen=True, slots=True)
class Explode:
    condition: Condition | None
    """None for the die's maximum."""

    def trigger(self, values: range) -> Condition:
        return self.condition or Condition("=", values[-1])


@dataclass(frozen=True, slots=True)
class Reroll:
    condition: Condition
    once: bool


@dataclass(frozen=True, slots=True)
class Clamp:
    bound: int
    is_minimum: bool

    def hold(self, value: int) -> int:
        return max(value, self.bound) if self.is_minimum else min(value, self.bound)


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts the dice that meet a condition. It is always a term's last modifier."""

    condition: Condition


Modifier = Select | Explode | Reroll | Clamp | Tally


@dataclass(frozen=True, slots=True)
class Number:
    value: int
    label: str | None
    position: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Reference:
    """An `@stat`."""

    name: str
    label: str | None
    position: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class DiceTerm:
    count: int
    sides: int
    fate: bool
    modifiers: tuple[Modifier, ...]
    label: str | None
    position: int = field(compare=False)

    @property
    def values(self) -> range:
        """What each face counts for, in order."""
        return range(-1, 2) if self.fate else range(1, self.sides + 1)


@dataclass(frozen=True, slots=True)
class Operation:
    symbol: str
    position: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Negation:
    pass


@dataclass(frozen=True, slots=True)
class Brackets:
    label: str | None


Operand = Number | Reference | DiceTerm
Step = Operand | Operation | Negation | Brackets


@dataclass(frozen=True, slots=True)
class Expression:
    steps: tuple[Step, ...]
    normal: str
    """Its normal form, without the entry's label."""
    label: str | None
    """What followed `#`."""
    stats: tuple[str, ...]
    """The names after `@`, as written, each once."""
    dice: tuple[DiceTerm, ...]

    @property
    def has_dice(self) -> bool:
        return bool(self.dice)


T = TypeVar("T")


class Reading(Protocol[T]):
    """One meaning of an expression: its total, its bounds, its odds or its text."""

    def operand(self, operand: Operand) -> T: ...

    def operation(self, operation: Operation, left: T, right: T) -> T: ...

    def negation(self, inner: T) -> T: ...

    def brackets(self, brackets: Brackets, inner: T) -> T:
        return inner


def read(steps: Iterable[Step], reading: Reading[T]) -> T:
    """Meets the operands from left to right."""
    stack: list[T] = []
    for step in steps:
        if isinstance(step, Operation):
            right = stack.pop()
            stack[-1] = reading.operation(step, stack[-1], right)
        elif isinstance(step, Negation):
            stack[-1] = reading.negation(stack[-1])
        elif isinstance(step, Brackets):
            stack[-1] = reading.brackets(step, stack[-1])
        else:
            stack.append(reading.operand(step))
    return stack[0]
