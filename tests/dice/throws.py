"""Odds the slow way: by playing the real rule over every throw."""

from collections import Counter
from fractions import Fraction


class _NeedsDie(Exception):
    pass


class _Script:
    def __init__(self, faces):
        self._faces = iter(faces)

    def begin(self):
        pass

    def draw(self, sides):
        for face in self._faces:
            return face
        raise _NeedsDie(sides)


def over_every_throw(play, rarest=None):
    """The chance of each value of `play(dice)`, leaving out throws that are rarer than 1 in `rarest`."""
    chances = Counter()
    unplayed = [((), 1)]
    while unplayed:
        faces, one_in = unplayed.pop()
        try:
            chances[play(_Script(faces))] += Fraction(1, one_in)
        except _NeedsDie as need:
            (sides,) = need.args
            if rarest is None or one_in * sides <= rarest:
                unplayed += [((*faces, face), one_in * sides) for face in range(1, sides + 1)]
    return chances
