"""What the `data` of every kind of entry can do."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from pydantic import computed_field

from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import OmitEmpty, Ref, Shape
from rollbook.campaign.effects import LoggedEffect, effect_words
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.things import CounterChange, TableChange
from rollbook.games.framework.checks import CheckResult
from rollbook.games.framework.combat import AttackResult
from rollbook.games.framework.sheets import Named, Setup
from rollbook.games.framework.system import System
from rollbook.games.framework.vitals import Spend
from rollbook.games.registry import SYSTEMS

_AGAIN = Phrase("Entry {index} is rolled again.", "Переброс записи {index}.")


@dataclass(slots=True)
class Facts:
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
    things: tuple[CounterChange | TableChange, ...] = ()
    dealt: bool = False
    """Whether its damage and healing count as its actor's doing."""
    critical: bool = False
    outcome: str | None = None
    stats: tuple[str, ...] = ()
    settles: int | None = None
    """The index of the entry that waited for this one."""
    outside_key: str | None = None
    """What tells a roll that was made elsewhere from all others."""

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

    @computed_field  # type: ignore[prop-decorator]
    @property
    def type(self) -> str:
        """The name of its shape, which tells the details apart. The log leaves it out."""
        return self.__class__.__name__

    def facts(self) -> Facts:
        return Facts()

    def chance(self, setup: Setup[Any]) -> Fraction | None:
        """Returns the chance that it had of succeeding, if it is a check."""
        return None

    @abstractmethod
    def words(self, language: Language) -> str:
        """Returns its summary, from the entry alone."""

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
        return self.filled_in(Facts(**facts))

    def filled_in(self, facts: Facts) -> Facts:
        """Adds to new facts those that all entries of its class have, and returns them."""
        facts.label, facts.tags = self.label, self.tags
        facts.encounter_id, facts.round = self.encounter_id, self.round
        return facts

    def labelled(self, words: str) -> str:
        return f"{self.label} — {words}" if self.label else words


class Rerollable(InPlay):
    """A roll or check, which can have a price and be made again."""

    spend: OmitEmpty[tuple[Spend, ...]] = ()
    """The price that the request named."""
    effects: OmitEmpty[tuple[LoggedEffect, ...]] = ()
    """What it cost and changed. Those of a sealed one are in entries of their own."""
    rerolls: OmitEmpty[int | None] = None
    """The index of the entry that it plays again."""

    def filled_in(self, facts: Facts) -> Facts:
        facts.effects = self.effects
        if self.rerolls is not None:
            facts.refers_to = self.rerolls
        return super().filled_in(facts)

    def told(self, words: str, language: Language) -> str:
        """Returns its whole summary, around the words for its dice."""
        again = "" if self.rerolls is None else _AGAIN(language, index=self.rerolls)
        return self.labelled(f"{again} {words} {effect_words(self.effects, language)}".strip())


def verdict_of(result: CheckResult | AttackResult) -> dict[str, Any]:
    """Returns the facts that the result of any check or attack gives."""
    return {
        "success": result.success,
        "total": result.total,
        "critical": result.is_critical,
        "outcome": result.outcome_key,
        "target_number": getattr(result, "target_number", None),
    }


class OfSystem(Detail):
    """Holds shapes of one game system."""

    system: str
    """The game system's id."""

    @property
    def game(self) -> System:
        return SYSTEMS[self.system]


class PlayedBySystem(OfSystem):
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
