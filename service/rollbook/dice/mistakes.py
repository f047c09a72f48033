"""Says where an expression went wrong, why, and what was probably meant."""

import re
from collections.abc import Sequence

from lark import Token

from rollbook.errors import InvalidInput


def refusal(index: int, reason: str, fix: str) -> InvalidInput:
    return InvalidInput(f"At position {index + 1}: {reason}. {fix}.")


_CONDITION = "Give it a face or a comparison, as in {0}1 or {0}<3"
_UNFINISHED = {
    "REROLL_ONCE": _CONDITION.format("ro"),
    "REROLL_UNTIL": _CONDITION.format("rr"),
    "COUNT": "Give it a face or a comparison, as in cs6 or cs>=5",
    "MIN": "Give it a number, as in min2",
    "MAX": "Give it a number, as in max5",
    "COMPARE": "Give it a number, as in >=5",
}
_BEFORE_TERM = {"PLUS", "MINUS", "TIMES", "DIVIDE", "OPEN"}
_A_TERM = "Write a number, dice such as 2d6, or a stat such as @strength"
_LETTER = r"[^\W\d_]"
_WORD = re.compile(rf"{_LETTER}{{1,30}}")

_Slip = tuple[str, str, str]
"""A pattern for the text at the fault, the reason and the fix."""

_ANYWHERE: tuple[_Slip, ...] = (
    (r"@\{[^{}]*(\{|\Z)", 'this "{" is never closed', 'End the name with "}", as in @{self control}'),
    (r"@(?![\w{])", '"@" needs the name of a stat', "Write it as in @strength or @{self control}"),
    (r"\[[^\]]*(\[|\Z)", 'this "[" is never closed', 'End the label with "]", as in d6[fire]'),
    (r"[.,][0-9]", "only whole numbers are understood", "For a half, write / 2, which rounds down"),
    (r"(?![0-9])\d", "only the digits 0 to 9 are understood", "Type the number again with those"),
    (r"[—‒―‐‑]", "this dash is not a minus sign", 'Write "-"'),
    (r"[÷:]", "this is not the sign for division", 'Write "/"'),
    (r"[≥≤]", "this comparison is not understood", 'Write ">=" or "<="'),
    (
        rf"[dдкw](?![0-9%]|{_LETTER})",
        "the die has no sides",
        "Put their number straight after the letter, as in d6, d% or dF",
    ),
)
_AFTER_DICE: tuple[_Slip, ...] = (
    (
        rf"r(?!{_LETTER})",
        'tabletops disagree on a bare "r"',
        'Write "ro" to reroll once, or "rr" to reroll until the condition fails',
    ),
    (
        r"(?<!\s)d[0-9]",
        'a bare "d" does not say which dice to drop',
        'Write "dl" or "dh", or "+" to add dice',
    ),
)
_AFTER_TERM: tuple[_Slip, ...] = (
    (rf"[xх](?!{_LETTER})", 'an "x" here does not multiply', 'Write "*" to multiply, or "!" to explode dice'),
    (r"\)", 'this ")" closes nothing', 'Remove it, or add a "(" before it'),
    (r"\[", "a term takes one label, at its end", "Put all of the text in one pair of square brackets"),
    (
        r"[dдкw]([0-9%]|f\b)",
        "these dice follow another term with no operator",
        'Put "+" before them. A number of dice is plain digits with no space after it, as in 2d6',
    ),
    (r"[0-9@(]", "this follows another term with no operator", 'Put "+", "-", "*" or "/" before it'),
    (
        rf"[<>=!]|(k[hl]?|d[hl]|r[or]|min|max|cs)(?!{_LETTER})",
        "a modifier applies only to dice",
        "Put it straight after them and before any label, as in 4d6kh3 or 6d10>=8",
    ),
)


def explain(text: str, index: int, before: Sequence[Token]) -> InvalidInput:
    """For text that the grammar follows as far as `index`, through the tokens `before`."""
    index = _start_of_word(text, index, before)
    before = [token for token in before if (token.start_pos or 0) < index]
    last = before[-1] if before else None
    if word := _unfinished(before):
        return refusal(word.start_pos or 0, f'"{word}" is unfinished', _UNFINISHED[word.type])
    needs_term = last is None or last.type in _BEFORE_TERM
    if index == len(text) or text[index] == "#":
        return _ends_early(index, before, needs_term)
    slips = _ANYWHERE
    if not needs_term:
        slips += (_AFTER_DICE if _within_dice(before) else ()) + _AFTER_TERM
    for pattern, reason, fix in slips:
        if re.compile(pattern, re.IGNORECASE).match(text, index):
            return refusal(index, reason, fix)
    return _stranger(text, index, needs_term)


def _start_of_word(text: str, index: int, before: Sequence[Token]) -> int:
    """In `d6 kick` the fault is the word, although its `k` could have been a modifier."""
    if _WORD.match(text, index) and before and before[-1].end_pos == index:
        start = index
        for token in reversed(before):
            if token.end_pos != start or not token.isalpha() or token.type == "DICE":
                break
            start -= len(token)
        return start
    return index


def _unfinished(before: Sequence[Token]) -> Token | None:
    """The modifier at the end that still needs its number, which may have a minus."""
    last = before[-2:-1] if before and before[-1].type == "MINUS" else before[-1:]
    return last[0] if last and last[0].type in _UNFINISHED else None


def _within_dice(before: Sequence[Token]) -> bool:
    for count in range(len(before), 0, -1):
        kind = before[count - 1].type
        if kind in {"DICE", "LABEL", "CLOSE", *_BEFORE_TERM} and not _unfinished(before[:count]):
            return kind == "DICE"
    return False


def _ends_early(index: int, before: Sequence[Token], needs_term: bool) -> InvalidInput:
    if not before:
        return refusal(index, "there is nothing to roll", _A_TERM)
    if needs_term:
        return refusal(index, f'nothing follows "{before[-1]}"', _A_TERM)
    unclosed = []
    for token in before:
        if token.type == "OPEN":
            unclosed.append(token.start_pos or 0)
        elif token.type == "CLOSE":
            unclosed.pop()
    return refusal(unclosed[-1], 'this "(" is never closed', 'Add a ")"')


def _stranger(text: str, index: int, needs_term: bool) -> InvalidInput:
    if word := _WORD.match(text, index):
        as_stat = f'For a stat, write "@{word[0]}". ' if needs_term else ""
        fix = f'{as_stat}To label the roll, put "#" before the label, as in "2d6 # {word[0]}"'
        return refusal(index, f'"{word[0]}" is not dice notation', fix)
    sign = text[index]
    shown = f'"{sign}"' if sign.isprintable() else f"the character U+{ord(sign):04X}"
    if needs_term:
        return refusal(index, f"{shown} cannot start a term", _A_TERM)
    return refusal(index, f"{shown} is not dice notation", 'Remove it, or put "#" before it to start a label')
