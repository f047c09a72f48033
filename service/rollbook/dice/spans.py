"""The least and the greatest that an expression can come to, worked out before any die."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

from rollbook.dice.limits import MAX_EXTRA_DICE
from rollbook.dice.mistakes import refusal
from rollbook.dice.syntax import (
    Clamp,
    DiceTerm,
    Explode,
    Expression,
    Number,
    Operand,
    Operation,
    Reading,
    Reference,
    Reroll,
    Select,
    Tally,
    read,
)
from rollbook.errors import InvalidInput
from rollbook.shapes import INT_MAX


def bounds(expression: Expression, ranges: Mapping[str, tuple[int, int]]) -> tuple[int, int]:
    """No total lies outside these, while each stat lies in its range.

    Refuses a divisor that could be 0, and a total or a dice term that could pass 32 bits. Each mention of a
    stat counts as free of the others, so the bounds of `@a - @a` are wider than they need be.
    """
    span = read(expression.steps, _Spans(ranges))
    if span.overflows_at is not None:
        raise _overflow(span.overflows_at)
    return span.low, span.high


class _Span(NamedTuple):
    low: int
    high: int
    stride: int
    """Every value is `low` plus a multiple of this, which shows that `2 * d2 - 3` is never 0."""
    overflows_at: int | None
    """Where the values left 32 bits, if they have not come back."""


def _span(low: int, high: int, position: int, stride: int = 1) -> _Span:
    return _Span(low, high, stride if low < high else 0, position if max(-low, high) > INT_MAX else None)


def _overflow(index: int) -> InvalidInput:
    return refusal(index, f"the total could pass ±{INT_MAX:,}", "Use smaller numbers or fewer dice")


@dataclass(frozen=True)
class _Spans(Reading[_Span]):
    ranges: Mapping[str, tuple[int, int]]

    def operand(self, operand: Operand) -> _Span:
        match operand:
            case Number(value):
                return _span(value, value, operand.position)
            case Reference(name):
                return _span(*self.ranges[name], operand.position)
            case DiceTerm():
                span = _span(*_term_bounds(operand), operand.position)
                if span.overflows_at is not None:
                    raise _overflow(operand.position)
                return span

    def negation(self, inner: _Span) -> _Span:
        return inner._replace(low=-inner.high, high=-inner.low)

    def operation(self, operation: Operation, left: _Span, right: _Span) -> _Span:
        stride = gcd(left.stride, right.stride)
        match operation.symbol:
            case "+":
                ends = [left.low + right.low, left.high + right.high]
            case "-":
                ends = [left.low - right.high, left.high - right.low]
            case "*":
                ends = [a * b for a in (left.low, left.high) for b in (right.low, right.high)]
                stride = gcd(left.stride * right.low, right.stride * left.low, left.stride * right.stride)
            case _:
                ends = [a // b for a in (left.low, left.high) for b in _extreme_divisors(operation, right)]
                stride = 1
        causes = (left.overflows_at, right.overflows_at, operation.position)
        return _span(min(ends), max(ends), next(cause for cause in causes if cause is not None), stride)


def _extreme_divisors(division: Operation, divisor: _Span) -> tuple[int, ...]:
    if divisor.low > 0 or divisor.high < 0:
        return divisor.low, divisor.high
    least_positive = divisor.low % (divisor.stride or 1)
    if least_positive == 0:
        raise refusal(division.position, "the divisor could be 0", "Divide by something that never is")
    return divisor.low, least_positive - divisor.stride, least_positive, divisor.high


def _term_bounds(term: DiceTerm) -> tuple[int, int]:
    """Even `rr` narrows nothing: the face that it rejects stands once the extra dice have run out."""
    fewest = most = term.count
    values = term.values
    for modifier in term.modifiers:
        match modifier:
            case Select():
                fewest, most = modifier.survivors(fewest), modifier.survivors(most)
            case Clamp():
                values = range(modifier.hold(values[0]), modifier.hold(values[-1]) + 1)
            case Reroll(condition) if condition.holds_for_any(values):
                values = _covering(values, term.values)
            case Explode() if most and modifier.trigger(term.values).holds_for_any(values):
                values = _covering(values, term.values)
                most = min(most, term.count) + MAX_EXTRA_DICE
            case Tally(condition):
                return fewest * condition.holds_for_all(values), most * condition.holds_for_any(values)
    sums = [dice * value for dice in (fewest, most) for value in (values[0], values[-1])]
    return min(sums), max(sums)


def _covering(one: range, other: range) -> range:
    return range(min(one.start, other.start), max(one.stop, other.stop))
