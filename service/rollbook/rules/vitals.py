"""What a system says about the things that change in play: life, conditions and resources."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from rollbook.language import Phrase
from rollbook.shapes import Count, Input, Name, Shape

if TYPE_CHECKING:
    from rollbook.rules.sheets import House


class Resource(Shape):
    """A counter that a character keeps, such as gold, arrows or fate points."""

    name: str
    """The name of the resource."""
    value: int
    """How much of it the character has, from 0."""
    max: int | None = None
    """The most that the character can have; null if there is no limit."""


class ResourceChange(Shape):
    """A gain or a loss of a resource."""

    name: str
    """The name of the resource."""
    change: int
    """How much is gained; negative for a loss."""


class Spend(Input):
    """A price, which is paid whatever the dice show."""

    name: Name
    """The resource to pay with."""
    amount: Count = 1
    """How much to pay."""


Price = Annotated[tuple[Spend, ...], Field(max_length=20)]


@dataclass(frozen=True, slots=True)
class Change:
    """What the rules mean to do to a character. The referee holds it within the character's limits."""

    life_change: int = 0
    added_conditions: Sequence[str] = ()
    removed_conditions: Sequence[str] = ()
    resource_changes: Sequence[ResourceChange] = ()


@dataclass(frozen=True, slots=True)
class ResourceRule:
    """A resource that the game gives a character unasked."""

    key: str
    name: Phrase
    start: int
    max: int | None


@dataclass(frozen=True, slots=True)
class ConditionRule:
    """A condition that the game knows. It is kept under its key, and answers to all its names."""

    key: str
    name: Phrase
    down: bool = False
    """Whether it takes its bearer out."""
    aliases: tuple[str, ...] = ()


class VitalRules:
    """The rules of a game with nothing particular to say. A system overrides what it needs."""

    def has_life(self, house: "House[Any]", /) -> bool:
        """Returns whether characters have life at all."""
        return True

    def min_life(self, sheet: Any, house: "House[Any]", /) -> int | None:
        """Returns the life at which damage stops, if there is one. Never refuses."""
        return None

    def resources(self, sheet: Any, house: "House[Any]", /) -> Sequence[ResourceRule]:
        """Returns the resources that the game gives a character with this sheet. Never refuses."""
        return ()

    def conditions(self, house: "House[Any]", /) -> Sequence[ConditionRule]:
        """Returns the conditions that the game knows, besides `unconscious` and `dead`."""
        return ()

    def price(self, given: Any, /) -> Sequence[Spend]:
        """Returns what a prepared check, or an attack's strike, costs its roller."""
        return ()

    def can_change(self, given: Any, /) -> bool:
        """Returns whether any outcome of a prepared check changes its roller."""
        return False

    def change(self, given: Any, result: Any, /) -> Change:
        """Returns what a check's outcome does to its roller."""
        return Change()
