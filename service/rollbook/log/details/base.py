"""What the `data` of every kind of entry can do."""

from abc import abstractmethod
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from rollbook.language import Language, Phrase
from rollbook.log.effects import LoggedEffect
from rollbook.log.kinds import EntryKind
from rollbook.rules.sheets import Named
from rollbook.rules.system import GameSystem
from rollbook.shapes import Ref, Shape
from rollbook.systems import SYSTEMS


class Facts(NamedTuple):
    """What entries of all kinds are shown and found by."""

    actor: Named | None = None
    targets: tuple[Named, ...] = ()
    bystanders: tuple[Named, ...] = ()
    """Others that it names."""
    encounter_id: str | None = None
    round: int | None = None
    label: str | None = None
    tags: tuple[str, ...] = ()
    success: bool | None = None
    total: int | None = None
    target_number: int | None = None
    awaiting: Named | None = None
    refers_to: int | None = None
    effects: tuple[LoggedEffect, ...] = ()

    @property
    def actor_id(self) -> str | None:
        return self.actor.id if self.actor else None

    @property
    def participants(self) -> tuple[Named, ...]:
        return (self.actor, *self.targets) if self.actor else self.targets

    @property
    def named(self) -> tuple[Named, ...]:
        return (*self.participants, *self.bystanders)


class Detail(Shape):
    kind: ClassVar[EntryKind]

    def facts(self) -> Facts:
        return Facts()

    def chance(self) -> Fraction | None:
        """That it would succeed, for a check."""
        return None

    @abstractmethod
    def words(self, language: Language) -> str:
        """From the entry alone."""

    def summary(self, language: Language) -> str:
        return " ".join(self.words(language).split())


class InPlay(Detail):
    """Something done at the table."""

    label: str | None = None
    """What it was for."""
    tags: tuple[str, ...] = ()
    """For finding it again."""
    encounter_id: Ref | None = None
    """The encounter that its character was in."""
    round: int | None = None
    """That encounter's round."""

    def facts_with(self, **facts: Any) -> Facts:
        return Facts(
            label=self.label, tags=self.tags, encounter_id=self.encounter_id, round=self.round, **facts
        )

    def labelled(self, words: str) -> str:
        return f"{self.label} — {words}" if self.label else words


class OfSystem(Detail):
    """Holds shapes of one game system."""

    system: str
    """The game system's id."""

    @property
    def game(self) -> GameSystem:
        return SYSTEMS[self.system]


class Ruled(OfSystem):
    """Holds all that a system's rules were given and returned."""

    rules_version: int
    """The version of the system's rules that played it."""


QUOTED = Phrase("“{text}”", "«{text}»")


def names(characters: Iterable[Named]) -> str:
    return ", ".join(character.name for character in characters)


def sentence(words: str) -> str:
    """Ends users' text with a full stop, unless it has its own."""
    words = words.rstrip()
    return words if words.endswith((".", "!", "?", "…")) else f"{words}."
