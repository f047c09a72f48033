"""Fuzzes the dice notation. It needs atheris, and pytest does not collect it.

python -m tests.fuzz.notation -max_total_time=600
"""

import sys

import atheris

with atheris.instrument_imports(include=["rollbook.dice"]):
    from tests.dice.promises import assert_rolled_or_refused

# The lexer is a regular expression, into which coverage cannot see, so most bytes stand for whole tokens.
PIECES = (
    *"0123456789+-*/()!x<>=%F@#[]{} \n\0−×дкwDr.٣İſ\u212a\u0306\ud800",
    *(
        "!!",
        "!p",
        "!o",
        "f",
        " vs ",
        ",",
        "d(",
        ")d",
        "(d4)",
        "abs(",
        "ceil(",
        "round(",
        "max(",
        "２",
        "＃",
        "［",
        " or ",
    ),
    *("d6", "2d6", "4dF", "d1", "d2", "0d", "100", "999", "1000000", "2147483647", "@a", "@{b c}", "[a]"),
    *(
        "k",
        "kh",
        "kl",
        "dh",
        "dl",
        "ro",
        "rr",
        "min",
        "max",
        "cs",
        ">=",
        "<=",
        "+1" * 100,
        "(" * 10,
        ")" * 10,
    ),
)


def roll_anything(data):
    if data[:1] == b"\0":
        assert_rolled_or_refused(data[1:].decode(errors="surrogateescape"))
    else:
        assert_rolled_or_refused("".join(PIECES[byte % len(PIECES)] for byte in data))


if __name__ == "__main__":
    atheris.Setup(sys.argv, roll_anything)
    atheris.Fuzz()
