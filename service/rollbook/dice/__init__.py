"""Dice: where faces come from, the notation, and its exact odds."""

from rollbook.dice.chances import Distribution, distribution
from rollbook.dice.hand import Term, TermDie
from rollbook.dice.parser import parse
from rollbook.dice.rolls import Roll, Rolled, StatValue, evaluate, play_roll, prepare_roll
from rollbook.dice.spans import bounds
from rollbook.dice.syntax import Expression
from rollbook.dice.workings import arithmetic

__all__ = [
    "Distribution",
    "Expression",
    "Roll",
    "Rolled",
    "StatValue",
    "Term",
    "TermDie",
    "arithmetic",
    "bounds",
    "distribution",
    "evaluate",
    "parse",
    "play_roll",
    "prepare_roll",
]
