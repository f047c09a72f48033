"""Rolling an expression: `prepare_roll` may refuse and has no dice; `play_roll` never refuses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rollbook.dice.limits import MAX_EXTRA_DICE
from rollbook.dice.mistakes import refusal
from rollbook.dice.parser import parse
from rollbook.dice.source import Dice
from rollbook.dice.spans import bounds
from rollbook.dice.spelling import Spelling
from rollbook.dice.syntax import (
    OPERATIONS,
    Clamp,
    DiceTerm,
    Explode,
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
from rollbook.shapes import INT_MAX, Shape


class StatValue(Shape):
    """A stat that an expression refers to, as it stood at the time."""

    name: str
    """Its name, as the expression has it."""
    value: int
    """Its value."""


class Roll(Shape):
    """A dice expression, with all that is needed to roll it."""

    expression: str
    """In normal form."""
    values: tuple[StatValue, ...] = ()
    """The stats that it refers to."""


class TermDie(Shape):
    """One die of a term, and what became of it. It is exactly one of kept, dropped and rerolled."""

    sides: int
    """How many it has. A Fate die has 3."""
    face: int
    """What it showed, from 1."""
    value: int
    """What it is worth: its face, but −1, 0 or +1 on a Fate die, and held within any `min` or `max`."""
    kept: bool
    """It takes part in the term's value."""
    dropped: bool
    """A keep or a drop left it out."""
    exploded: bool
    """It added a die to the end of the term."""
    rerolled: bool
    """The next die in the list replaced it."""
    counted: bool
    """It met the condition of a term that counts its dice."""


class Term(Shape):
    """The dice of one part of an expression, such as `4d6kh3`."""

    notation: str
    """In normal form, without its label."""
    label: str | None = None
    """What stood in square brackets after it."""
    value: int
    """The sum of its kept dice, or the number of its counted ones."""
    dice: tuple[TermDie, ...]
    """In order. A reroll follows the die that it replaces, and an explosion's die joins the end."""


class Rolled(Shape):
    """How a dice expression came out."""

    total: int
    """What it came to."""
    terms: tuple[Term, ...]
    """Its dice terms, from left to right."""
    capped: bool
    """Whether exploding and rerolling stopped because the 1,000 extra dice had run out."""


def prepare_roll(text: str, lookup: Callable[[str], int]) -> Roll:
    """Nothing can fail after this. A refusal of `lookup`'s passes through."""
    expression = parse(text)
    values = tuple(StatValue(name=name, value=lookup(name)) for name in expression.stats)
    bounds(expression, {stat.name: (stat.value, stat.value) for stat in values})
    return Roll(expression=expression.normal, values=values)


def play_roll(roll: Roll, dice: Dice) -> Rolled:
    """The whole expression is one roll."""
    expression = parse(roll.expression)
    dice.begin()
    hand = _Hand(dice)
    terms = tuple(hand.roll(term) for term in expression.dice)
    total = read(expression.steps, _Total(stat_values(roll), (term.value for term in terms)))
    return Rolled(total=total, terms=terms, capped=hand.capped)


def evaluate(text: str, lookup: Callable[[str], int]) -> int:
    """The value of a formula that has no dice."""
    expression = parse(text)
    if expression.has_dice:
        raise refusal(expression.dice[0].position, "this formula may hold no dice", "Use numbers and stats")
    stats = {name: lookup(name) for name in expression.stats}
    try:
        total = read(expression.steps, _Total(stats, iter(())))
        if abs(total) <= INT_MAX:
            return total
    except ZeroDivisionError:
        pass
    # Slower, but it knows the place and the words of each refusal.
    return bounds(expression, {name: (value, value) for name, value in stats.items()})[0]


def stat_values(roll: Roll) -> dict[str, int]:
    return {stat.name: stat.value for stat in roll.values}


@dataclass(slots=True)
class _Total(Reading[int]):
    stats: dict[str, int]
    terms: Iterator[int]

    def operand(self, operand: Operand) -> int:
        if isinstance(operand, Number):
            return operand.value
        return self.stats[operand.name] if isinstance(operand, Reference) else next(self.terms)

    def operation(self, operation: Operation, left: int, right: int) -> int:
        return int(OPERATIONS[operation.symbol](left, right))

    def negation(self, inner: int) -> int:
        return -inner


@dataclass(slots=True)
class _Die:
    face: int
    value: int
    dropped: bool = False
    exploded: bool = False
    rerolled: bool = False

    @property
    def kept(self) -> bool:
        return not (self.dropped or self.rerolled)


class _Hand:
    """Rolls the terms of one expression, which share its extra dice."""

    def __init__(self, source: Dice) -> None:
        self._source = source
        self._extra_left = MAX_EXTRA_DICE
        self.capped = False

    def roll(self, term: DiceTerm) -> Term:
        dice = [self._draw(term) for _ in range(term.count)]
        tally = None
        for modifier in term.modifiers:
            match modifier:
                case Select():
                    _select(dice, modifier)
                case Explode():
                    self._explode(dice, modifier, term)
                case Reroll():
                    dice = [each for die in dice for each in self._reroll(die, modifier, term)]
                case Clamp():
                    _clamp(dice, modifier)
                case Tally():
                    tally = modifier
        return _record(term, dice, tally)

    def _draw(self, term: DiceTerm) -> _Die:
        face = self._source.draw(term.sides)
        return _Die(face, term.values[face - 1])

    def _take_extra(self) -> bool:
        if self._extra_left:
            self._extra_left -= 1
        else:
            self.capped = True
        return not self.capped

    def _explode(self, dice: list[_Die], explode: Explode, term: DiceTerm) -> None:
        trigger = explode.trigger(term.values)
        # The loop reaches the dice that it appends, so they explode in their turn.
        for die in dice:
            if die.kept and trigger.holds(die.value) and self._take_extra():
                die.exploded = True
                dice.append(self._draw(term))

    def _reroll(self, die: _Die, reroll: Reroll, term: DiceTerm) -> list[_Die]:
        throws = [die]
        while die.kept and reroll.condition.holds(die.value) and self._take_extra():
            die.rerolled = True
            die = self._draw(term)
            throws.append(die)
            if reroll.once:
                break
        return throws


def _select(dice: list[_Die], select: Select) -> None:
    """The sort is stable in both directions, so among equal dice the earliest is dropped."""
    kept = sorted((die for die in dice if die.kept), key=lambda d: d.value, reverse=not select.drops_lowest)
    for die in kept[: len(kept) - select.survivors(len(kept))]:
        die.dropped = True


def _clamp(dice: list[_Die], clamp: Clamp) -> None:
    for die in dice:
        if die.kept:
            die.value = clamp.hold(die.value)


def _record(term: DiceTerm, dice: list[_Die], tally: Tally | None) -> Term:
    marked = tuple(
        TermDie(
            sides=term.sides,
            face=die.face,
            value=die.value,
            kept=die.kept,
            dropped=die.dropped,
            exploded=die.exploded,
            rerolled=die.rerolled,
            counted=tally is not None and die.kept and tally.condition.holds(die.value),
        )
        for die in dice
    )
    value = sum(die.counted if tally else die.value for die in marked if die.kept)
    return Term(notation=Spelling().unlabelled(term), label=term.label, value=value, dice=marked)
