"""The way back from an entry to the request behind it, so that a verifier can ask the same rule again.

Each way back stands beside its rule. One request can lead to many entries. Where each of them could have been
asked for alone, it is asked for so.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, TypeVar, cast, get_type_hints

from rollbook.base.shapes import Input, Shape
from rollbook.campaign.access import visibility_of
from rollbook.campaign.details.base import Detail
from rollbook.campaign.entry import LogEntry
from rollbook.games.framework.sheets import Named, SecretSheet
from rollbook.referee.inputs import OneOf
from rollbook.referee.situation import Prepared, Ruling, Situation

DetailT = TypeVar("DetailT", bound=Detail)


class Unfounded(Exception):
    """No request leads to the entry. The text says why, and follows "Entry 7"."""


class Again(NamedTuple):
    """Puts a request to a rule on behalf of an entry that is being verified."""

    situation: Situation
    entry: LogEntry

    def ask(self, rule: Callable[[Situation, Any], Ruling], **fields: Any) -> Ruling:
        """Asks with `fields`, the entry's audience and typed faces, and its fields of the same names."""
        entry, shape = self.entry, request_shape(rule)
        given = {"visibility": visibility_of(entry.audience), "faces": entry.typed_faces}
        for name in _shared_fields(shape, type(entry.data)):
            given[name] = getattr(entry.data, name)
        return rule(self.situation, shape.unchecked(**given | fields))

    def as_input(self, shape: type[OneOf], value: Shape | None) -> Any:
        """Wraps a game's own request in the input that has a member for each game."""
        return value and shape.holding(self.situation.game, value)

    def require_no_dice(self) -> None:
        """Fails an entry that has dice, where no ruling is there to compare them with."""
        if self.entry.dice:
            raise Unfounded("has dice that nothing rolled")

    def is_shut(self, index: int) -> bool:
        """Returns whether the export leaves an earlier entry sealed."""
        try:
            self.situation.entry(index)
        except SecretSheet:
            return True
        return False


WayBack = Callable[[Again, DetailT], Ruling | None]
"""Returns the rule at work, or None if there is nothing to hold the entry against."""


class Way(NamedTuple):
    shape: type[Detail]
    when: Callable[[Any], object] | None
    back: WayBack[Any]


WAYS: list[Way] = []


def way_back(
    shape: type[DetailT], when: Callable[[DetailT], object] | None = None
) -> Callable[[WayBack[DetailT]], WayBack[DetailT]]:
    """Declares how entries of a shape are asked for again. One with a `when` goes before one without."""

    def declare(back: WayBack[DetailT]) -> WayBack[DetailT]:
        WAYS.append(Way(shape, when, back))
        return back

    return declare


def leave_to_the_format(*shapes: type[Detail]) -> None:
    """Declares that the checks of the log's format say all that there is to say of these entries."""
    WAYS.extend(Way(shape, None, lambda again, _: again.require_no_dice()) for shape in shapes)


def carried_on(ruling: Ruling, first: Prepared) -> Ruling:
    """Yields an entry in place of the one that a rule has just yielded, and then the rest of the rule's."""
    yield from resumed(ruling, (yield first))


def resumed(ruling: Ruling, entry: LogEntry) -> Ruling:
    """Yields the rest of a rule's entries, given the one that was written last."""
    with suppress(StopIteration):
        while True:
            entry = yield ruling.send(entry)


def id_of(named: Named | None) -> str | None:
    return named.id if named else None


@cache
def _shared_fields(request: type[Input], detail: type[Detail]) -> list[str]:
    return [name for name in detail.model_fields if name in request.model_fields]


@cache
def request_shape(rule: Callable[..., Ruling]) -> type[Input]:
    return cast(type[Input], get_type_hints(rule)["request"])
