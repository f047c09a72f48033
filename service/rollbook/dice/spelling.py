"""The normal form of an expression."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rollbook.dice.limits import MAX_LENGTH
from rollbook.dice.syntax import (
    Brackets,
    Clamp,
    Condition,
    DiceTerm,
    Explode,
    Modifier,
    Number,
    Operand,
    Operation,
    Reading,
    Reference,
    Reroll,
    Select,
    Step,
    Tally,
    read,
)

_PLAIN_NAME = re.compile(r"\w[\w\u0300-\u036f]*")


def normal_form(steps: Sequence[Step]) -> str:
    """Terse where the full spelling would be too long to be typed in again."""
    full = read(steps, Spelling())
    return full if len(full) <= MAX_LENGTH else read(steps, Spelling(terse=True))


@dataclass(frozen=True)
class Spelling(Reading[str]):
    terse: bool = False
    """Takes the shortest spelling of everything, and so is never longer than what was typed."""

    def operand(self, operand: Operand) -> str:
        return self.unlabelled(operand) + self.label(operand.label)

    def operation(self, operation: Operation, left: str, right: str) -> str:
        return ("" if self.terse else " ").join((left, operation.symbol, right))

    def negation(self, inner: str) -> str:
        return f"-{inner}"

    def brackets(self, brackets: Brackets, inner: str) -> str:
        return f"({inner}){self.label(brackets.label)}"

    def label(self, label: str | None) -> str:
        return f"[{label}]" if label else ""

    def unlabelled(self, operand: Operand) -> str:
        match operand:
            case Number(value):
                return str(value)
            case Reference(name):
                return f"@{name}" if _PLAIN_NAME.fullmatch(name) else f"@{{{name}}}"
            case DiceTerm():
                return self._dice(operand)

    def _dice(self, term: DiceTerm) -> str:
        sides = "F" if term.fate else "%" if self.terse and term.sides == 100 else term.sides
        text = f"{self._count(term.count)}d{sides}"
        for modifier in term.modifiers:
            text += self._modifier(modifier, after_bare_explosion=text.endswith("!"))
        return text

    def _count(self, count: int) -> str:
        return "" if self.terse and count == 1 else str(count)

    def _modifier(self, modifier: Modifier, after_bare_explosion: bool) -> str:
        match modifier:
            case Select(keep, highest, count):
                end = "l" if not highest else "" if self.terse and keep else "h"
                return ("k" if keep else "d") + end + self._count(count)
            case Explode(condition):
                if condition is None:
                    return "!"
                # `!-1` would be a subtraction.
                return "!" + (_comparison(condition) if condition.number < 0 else _condition(condition))
            case Reroll(condition, once):
                return ("ro" if once else "rr") + _condition(condition)
            case Clamp(bound, is_minimum):
                return f"{'min' if is_minimum else 'max'}{bound}"
            case Tally(condition):
                return f"cs{_condition(condition)}" if after_bare_explosion else _comparison(condition)


def _comparison(condition: Condition) -> str:
    return f"{condition.comparison}{condition.number}"


def _condition(condition: Condition) -> str:
    return _comparison(condition).removeprefix("=")
