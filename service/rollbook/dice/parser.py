"""From text to an `Expression`, refusing all that can be refused without knowing a stat."""

import re
from functools import cache, lru_cache
from importlib.resources import files

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from rollbook.dice.limits import MAX_BRACKETS, MAX_DICE, MAX_LABEL, MAX_LENGTH, MAX_NAME, MAX_SIDES
from rollbook.dice.mistakes import explain, refusal
from rollbook.dice.spelling import normal_form
from rollbook.dice.syntax import (
    Brackets,
    Clamp,
    Condition,
    DiceTerm,
    Explode,
    Expression,
    Modifier,
    Negation,
    Number,
    Operation,
    Reference,
    Reroll,
    Select,
    Step,
    Tally,
)
from rollbook.shapes import INT_MAX

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SYMBOLS = {"PLUS": "+", "MINUS": "-", "TIMES": "*", "DIVIDE": "/"}

_Steps = list[Step]
_Placed = tuple[int, Modifier]
"""A modifier, after its index in the text."""


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Refuses with the position, the reason and a likely fix, and leaves the field to the caller."""
    if len(text) > MAX_LENGTH:
        reason = f"an expression has at most {MAX_LENGTH:,} characters, and this has {len(text):,}"
        raise refusal(MAX_LENGTH, reason, "Shorten it")
    if unstorable := _UNSTORABLE.search(text):
        raise refusal(unstorable.start(), "a NUL character or a lone surrogate is not text", "Remove it")
    tokens: list[Token] = []
    depth = 0
    parser = _grammar().parse_interactive(text)
    try:
        for token in parser.iter_parse():
            tokens.append(token)
            depth += (token.type == "OPEN") - (token.type == "CLOSE")
            if depth > MAX_BRACKETS:
                raise refusal(_at(token), f"brackets go at most {MAX_BRACKETS} levels deep", "Remove some")
        expression: Expression = parser.feed_token(Token("$END", ""))
    except UnexpectedCharacters as fault:
        raise explain(text, fault.pos_in_stream or 0, tokens) from None
    except UnexpectedToken as fault:
        raise explain(text, len(text) if fault.token.type == "$END" else _at(fault.token), tokens) from None
    return expression


@cache
def _grammar() -> Lark:
    grammar = files("rollbook.dice").joinpath("notation.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", transformer=_Builder())


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    """One method for each rule of the grammar."""

    def start(self, steps: _Steps, comment: Token | None) -> Expression:
        dice = tuple(step for step in steps if isinstance(step, DiceTerm))
        _check_number_of_dice(dice)
        return Expression(
            steps=tuple(steps),
            normal=normal_form(steps),
            label=_label(comment),
            stats=tuple(dict.fromkeys(step.name for step in steps if isinstance(step, Reference))),
            dice=dice,
        )

    def operation(self, left: _Steps, sign: Token, right: _Steps) -> _Steps:
        return [*left, *right, Operation(_SYMBOLS[sign.type], _at(sign))]

    def negation(self, _sign: Token, inner: _Steps) -> _Steps:
        return [*inner, Negation()]

    def brackets(self, _open: Token, inner: _Steps, _close: Token, label: Token | None) -> _Steps:
        return [*inner, Brackets(_label(label))]

    def number(self, digits: Token, label: Token | None) -> _Steps:
        return [Number(int(digits), _label(label), _at(digits))]

    def stat(self, token: Token, label: Token | None) -> _Steps:
        name = token[1:] if token.type == "STAT" else token[2:-1].strip()
        if not 1 <= len(name) <= MAX_NAME:
            reason = f"the name of a stat has 1 to {MAX_NAME} characters"
            raise refusal(_at(token), reason, "Write it as in @strength or @{self control}")
        return [Reference(name, _label(label), _at(token))]

    def dice(self, token: Token, modifiers: tuple[_Placed, ...], label: Token | None) -> _Steps:
        count, size = re.split("[^0-9]", token, maxsplit=1)
        fate = size in {"f", "F"}
        sides = 3 if fate else 100 if size == "%" else int(size)
        if sides == 0:
            raise refusal(_at(token), "the die has no sides", "Give it at least 1, as in d6")
        if sides > MAX_SIDES:
            raise refusal(_at(token), f"a die has at most {MAX_SIDES:,} sides", "Use a smaller die")
        in_order = tuple(modifier for _, modifier in modifiers)
        term = DiceTerm(int(count or 1), sides, fate, in_order, _label(label), _at(token))
        _check_modifiers(modifiers, term.values)
        return [term]

    def modifiers(self, *modifiers: _Placed) -> tuple[_Placed, ...]:
        return modifiers

    def keep_highest(self, word: Token, count: Token | None) -> _Placed:
        return _at(word), Select(keep=True, highest=True, count=int(count or 1))

    def keep_lowest(self, word: Token, count: Token | None) -> _Placed:
        return _at(word), Select(keep=True, highest=False, count=int(count or 1))

    def drop_highest(self, word: Token, count: Token | None) -> _Placed:
        return _at(word), Select(keep=False, highest=True, count=int(count or 1))

    def drop_lowest(self, word: Token, count: Token | None) -> _Placed:
        return _at(word), Select(keep=False, highest=False, count=int(count or 1))

    def explode(self, word: Token, condition: Condition | None) -> _Placed:
        return _at(word), Explode(condition)

    def reroll_once(self, word: Token, condition: Condition) -> _Placed:
        return _at(word), Reroll(condition, once=True)

    def reroll_until(self, word: Token, condition: Condition) -> _Placed:
        return _at(word), Reroll(condition, once=False)

    def minimum(self, word: Token, bound: int) -> _Placed:
        return _at(word), Clamp(bound, is_minimum=True)

    def maximum(self, word: Token, bound: int) -> _Placed:
        return _at(word), Clamp(bound, is_minimum=False)

    def count(self, word: Token, condition: Condition) -> _Placed:
        return _at(word), Tally(condition)

    def bare_count(self, sign: Token, number: int) -> _Placed:
        return self.count(sign, self.comparison(sign, number))

    def comparison(self, sign: Token, number: int) -> Condition:
        return Condition(str(sign), number)

    def equality(self, number: Token | int) -> Condition:
        return Condition("=", int(number))

    def integer(self, minus: Token | None, digits: Token) -> int:
        return -int(digits) if minus else int(digits)


def _at(token: Token) -> int:
    return token.start_pos or 0


def _label(token: Token | None) -> str | None:
    if token is None:
        return None
    label = (token[1:] if token.type == "COMMENT" else token[1:-1]).strip()
    if len(label) > MAX_LABEL:
        raise refusal(_at(token), f"a label has at most {MAX_LABEL} characters", "Shorten it")
    return label or None


def _check_number_of_dice(terms: tuple[DiceTerm, ...]) -> None:
    dice = 0
    for term in terms:
        dice += term.count
        if dice > MAX_DICE:
            raise refusal(term.position, f"an expression rolls at most {MAX_DICE:,} dice", "Roll fewer")


def _check_modifiers(modifiers: tuple[_Placed, ...], values: range) -> None:
    previous: Modifier | None = None
    for index, modifier in modifiers:
        match previous, modifier:
            case Tally(), _:
                raise refusal(index, "the dice are already counted", "Put the count last, as in 6d10!cs>=8")
            case Explode(None), Explode():
                raise refusal(
                    index, 'there is no compounding "!!"', 'Write one "!", which gives the same sum'
                )
            case _, Explode() if modifier.trigger(values).holds_for_all(values):
                raise refusal(index, "every face would explode", "Leave at least one face that does not")
            case _, Reroll(condition) if condition.holds_for_all(values):
                raise refusal(index, "every face would be rerolled", "Leave at least one face that stands")
            case _, Clamp(bound) if abs(bound) > INT_MAX:
                raise refusal(index, f"a die cannot count for more than ±{INT_MAX:,}", "Use a smaller bound")
        previous = modifier
