"""Expressions that roll as written, but may mean something else to the one who typed them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice

from rollbook.dice.parser import parse, repeats_in
from rollbook.dice.spans import term_bounds
from rollbook.dice.spelling import Spelling
from rollbook.dice.syntax import (
    Amount,
    Brackets,
    Call,
    Condition,
    DiceTerm,
    Explode,
    Expression,
    Number,
    Operation,
    Select,
    Step,
    Steps,
    Tally,
    read,
    walk,
)
from rollbook.language import Phrase
from rollbook.shapes import INT_MAX

_MOST = 3

_EITHER = Phrase(
    "{doubt} For {one}, write {first}. For {other}, write {second}.",
    "{doubt} Если нужно {one}, напишите {first}. Если {other} — {second}.",
)
_AIM = Phrase("the total against a target", "сравнить сумму с целью")
_COUNT = Phrase("a count of dice", "подсчитать кости")
_TIMES = Phrase("a product", "умножить")
_EXPLODING = Phrase("an explosion", "взрывать")
_SUM = Phrase("a sum", "сложить")
_DROP = Phrase("a drop", "отбросить")
_BY_DIGITS = Phrase("a d6 for each digit", "бросить d6 на каждый разряд")
_ONE_LARGE_DIE = Phrase("one large die", "одну большую кость")
_MARKED = Phrase(
    "the die's own value, which other tools only mark",
    "значение самой кости (другие программы её лишь выделяют)",
)
_ALL_OR_NONE = Phrase(
    "{term} counts dice, and every face gives the same answer.",
    "{term} подсчитывает кости, и любая грань даёт один и тот же ответ.",
)
_ONE_DIE = Phrase(
    "{term} counts one die, and so is 0 or 1.", "{term} подсчитывает одну кость, то есть даёт 0 или 1."
)
_X = Phrase(
    'In {term}, "x" explodes the dice and does not multiply.', "В {term} «x» взрывает кости, а не умножает."
)
_DIGITS = Phrase("{term} is a die of {sides} sides.", "{term} — это кость, у которой граней {sides}.")
_DROPS_ALL = Phrase("{term} drops every die.", "{term} отбрасывает все кости.")
_CERTAIN = Phrase(
    "The total always meets this target. For a count of dice, write {first}.",
    "Сумма всегда достигает этой цели. Если нужно подсчитать кости, напишите {first}.",
)
_GROUP = Phrase(
    "This compares the group's sum, where other tools count its totals. To keep it, write {first}.",
    "Здесь сравнивается сумма группы, а другие программы подсчитывают её части. Если так и нужно, "
    "напишите {first}.",
)
_LABEL = Phrase(
    'All after "#" is a label. To repeat a roll, only an expression with dice may follow, as in 6#4d6k3 '
    "# stats.",
    "Всё после «#» — подпись. Чтобы повторить бросок, там должно быть только выражение с костями: "
    "6#4d6k3 # сила.",
)


@lru_cache(maxsize=1024)
def doubts(text: str) -> list[Phrase]:
    """Returns a warning for each such place, with a spelling for each reading that gets no warning."""
    expression = parse(repeats_in(text)[1])
    every = (doubt for steps in _stretches(expression.steps) for doubt in _Doubts(expression, steps).all())
    found = list(islice(every, _MOST))
    if aim := expression.target:
        found += _of_target(aim)
    elif not expression.has_dice and re.match(r"\s*\d+[#＃]\s*\d*[dдкw][\d%f(]", text, re.IGNORECASE):
        found.append(_LABEL)
    return found


def _stretches(steps: Steps) -> Iterator[Steps]:
    yield steps
    yield from (argument for step in walk(steps) if isinstance(step, Call) for argument in step.arguments)


def _spelt(*steps: Step) -> str:
    return read(steps, Spelling())


def _either(doubt: Phrase, one: Phrase, first: str, other: Phrase, second: str) -> Phrase:
    return _EITHER.fill(doubt=doubt, one=one, first=first, other=other, second=second)


def _of_target(aim: Call) -> Iterator[Phrase]:
    match aim.arguments:
        case (Call(name="{}", selects=()) as group,), target if aim.name != "vs":
            yield _GROUP.fill(first=_spelt(replace(aim, arguments=((group, Brackets(None)), target))))
        case (DiceTerm(amounts=(), counts=False) as term, Brackets()), (Number(value),) if aim.name != "vs":
            condition, (low, high) = Condition(aim.name, value), term_bounds(term)
            faces = term.values
            if condition.holds_for_all(range(low, high + 1)) and not condition.holds_for_all(faces):
                yield _CERTAIN.fill(
                    first=_spelt(replace(term, modifiers=(*term.modifiers, Tally(condition))))
                )


@dataclass(frozen=True)
class _Doubts:
    """Looks at the dice terms of one stretch of an expression, and respells that stretch."""

    whole: Expression
    steps: Steps

    def all(self) -> Iterator[Phrase]:
        for place, term in enumerate(self.steps):
            if isinstance(term, DiceTerm):
                yield from self._of_term(term, partial(self._with, place), self.steps[place + 1 : place + 2])

    def _with(self, place: int, *others: Step) -> Steps:
        return (*self.steps[:place], *others, *self.steps[place + 1 :])

    def _of_term(self, term: DiceTerm, put: Callable[..., Steps], following: Steps) -> Iterator[Phrase]:
        last = term.modifiers[-1] if term.modifiers else None
        rest = replace(term, modifiers=term.modifiers[:-1])
        match last:
            case Tally() if not (following and isinstance(following[0], Brackets)):
                yield from self._of_count(term, last, rest, put)
            case Explode(Condition("=", times), typed="x"):
                product = put(rest, *_number(times), Operation("*", 0))
                typed = _X.fill(term=_spelt(rest) + "x" + _spelt(*_number(times)))
                yield _either(typed, _TIMES, _spelt(*product), _EXPLODING, _spelt(*self.steps))
            case Select(bare=True) if not term.amounts and last.count >= term.count:
                added = put(rest, DiceTerm(1, max(1, last.count), False, (), None, 0), Operation("+", 0))
                yield _either(
                    _DROPS_ALL.fill(term=_spelt(term)), _SUM, _spelt(*added), _DROP, _spelt(*self.steps)
                )
        if term.sides in (66, 666):
            digits = "d6 * 10 + d6" if term.sides == 66 else "d6 * 100 + d6 * 10 + d6"
            doubt = _DIGITS.fill(term=_spelt(term), sides=term.sides)
            several = term.count if term.count > 1 else ""
            by_digits = f"{several}#{digits}" if several else digits
            yield _either(doubt, _BY_DIGITS, by_digits, _ONE_LARGE_DIE, f"{several}d({term.sides})")

    def _of_count(
        self, term: DiceTerm, tally: Tally, summed: DiceTerm, put: Callable[..., Steps]
    ) -> Iterator[Phrase]:
        if any(amount is not tally.condition.number for amount in term.amounts):
            return
        counted = _spelt(*put(term, Brackets(None)))
        one_die = (
            term_bounds(replace(summed, modifiers=(*summed.modifiers, Tally(Condition(">", -INT_MAX)))))[1]
            == 1
        )
        alone = len(self.steps) == 1
        if one_die and tally.spelt_out:
            yield _either(_ONE_DIE.fill(term=_spelt(term)), _MARKED, _spelt(*put(summed)), _COUNT, counted)
            return
        only_count = sum(each.counts for each in self.whole.dice) == 1
        fixed = not term.amounts and term.count and len(set(term_bounds(term))) == 1
        if (one_die and not alone and only_count) or (fixed and not (one_die and alone)):
            aim = Call(
                tally.condition.comparison, ((*put(summed), Brackets(None)), _number(tally.condition.number))
            )
            yield _either(
                (_ONE_DIE if one_die else _ALL_OR_NONE).fill(term=_spelt(term)),
                _AIM,
                _spelt(aim),
                _COUNT,
                counted,
            )


def _number(number: int) -> Steps:
    return number.steps if isinstance(number, Amount) else (Number(number, None, 0),)
