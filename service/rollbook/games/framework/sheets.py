"""What a system says about characters: their sheets, and the stats that follow from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Generic, Protocol, TypeVar

from pydantic import Field

from rollbook.base.errors import Forbidden
from rollbook.base.language import Language, Phrase, as_phrase
from rollbook.base.shapes import InGraphQL, Input, Int, Name, Notation, Ref, Shape
from rollbook.dice.source import Dice
from rollbook.games.framework.vitals import ConditionTerms, StoredResource

if TYPE_CHECKING:
    from rollbook.games.framework.checks import Modifier

SheetT = TypeVar("SheetT")
OptionsT = TypeVar("OptionsT")

_SECRET = Phrase(
    "That needs a value from the sheet of {name}, which you may not see.",
    "Для этого нужно значение с листа персонажа {name}, а он вам не виден.",
)


class RuleOrigin(StrEnum):
    """Where a rule or value comes from: the rulebook, our reading of it, a house rule, or the sheet."""

    RULEBOOK = "RULEBOOK"
    RULING = "RULING"
    HOUSE = "HOUSE"
    GIVEN = "GIVEN"


class StatDefinition(Shape):
    """A stat that a game system knows."""

    key: str
    """Its name in requests."""
    name: str
    """Its name for people."""
    group: str
    """Its part of the sheet, such as `attribute` or `skill`."""
    aliases: tuple[str, ...]
    """Other names that it answers to."""
    origin: RuleOrigin
    """Where its rule comes from."""


class Stat(Shape):
    """One line of a sheet in any system, so that one client can show them all."""

    key: str
    """Its name in requests."""
    name: str
    """Its name for people."""
    group: str
    """Its part of the sheet, such as `attribute` or `skill`."""
    value: int | None = None
    """Its number, if it is one."""
    dice: str | None = None
    """Its dice, if it is a source of them, as in Sparks."""
    origin: RuleOrigin
    """Where the value comes from."""
    heading: str = ""
    """What to show above its group."""


class GivenValue(Input):
    """A value written on a sheet. It replaces the derived one, and is final."""

    input_name = "GivenInput"

    name: Name
    """The stat."""
    value: Int
    """Its value."""


class Formula(Input):
    """A house formula: a rule that the rulebook leaves open, in the dice notation."""

    name: Name
    """Which formula it is, such as `maxLife`."""
    expression: Notation
    """For example `5 + 2 * @constitution`."""


class Problem(Shape):
    """Something on a sheet that is not allowed, or that the GM should look at."""

    field: str | None = None
    """The part of the input that it is about."""
    message: str
    """What is the matter."""
    phrase: Phrase | None = Field(None, exclude=True)

    @classmethod
    def of(cls, phrase: Phrase, field: str | None = None, **slots: object) -> "Problem":
        """Returns one that is worded in English, and can still be worded in Russian."""
        phrase = phrase.fill(**slots)
        return cls(field=field, message=phrase.en, phrase=phrase)

    @property
    def text(self) -> Phrase:
        return self.phrase or as_phrase(self.message)

    def worded(self, language: Language) -> "Problem":
        return self.but(message=self.text(language))


class Named(Shape):
    """A character, by the name that it had at the time."""

    id: Annotated[Ref, InGraphQL("characterId")]
    """The character's id."""
    name: str
    """Its name."""


@dataclass(frozen=True, slots=True)
class Setup(Generic[OptionsT]):
    """How one campaign plays its system."""

    options: OptionsT
    formulas: Mapping[str, str]
    """Only those that the campaign replaces, under the system's own spelling of their names."""


class SecretSheet(Forbidden):
    """A rule read a sheet, or anything else, that the one asking may not see."""

    def __init__(self, name: str = "") -> None:
        super().__init__(_SECRET, name=name)


class ActorVitals(Protocol):
    """How a character is at the moment. Each method raises `SecretSheet` if that may not be known."""

    def wounds(self) -> int:
        """Returns how far its life is below its maximum."""

    def conditions(self) -> Sequence[str]:
        """Returns its conditions: by key, where the game knows them."""

    def modifiers(self) -> "tuple[Modifier, ...]":
        """Returns what its conditions add to its checks, attacks and defences."""

    def terms(self) -> Sequence[ConditionTerms]:
        """Returns the terms of those of its conditions that have any."""

    def resources(self) -> Sequence[StoredResource]:
        """Returns its resources, those of the game included."""


class Unhurt:
    """The vitals of a character to whom nothing has happened."""

    def wounds(self) -> int:
        return 0

    def conditions(self) -> tuple[()]:
        return ()

    modifiers = terms = resources = conditions


@dataclass(slots=True)
class Actor(Generic[SheetT]):
    """A character as the rules see it. A rule reads `sheet` only if it needs a value from it."""

    id: str
    name: str
    owned: bool
    known_sheet: SheetT | None
    vitals: ActorVitals = field(default_factory=Unhurt)
    translates: bool = True
    """Whether its rolls record the game's names for its conditions, as they do from referee 4."""

    @classmethod
    def of_sheet(cls, sheet: SheetT) -> "Actor[SheetT]":
        """Returns one for rules that read nothing but its sheet."""
        return cls("", "", False, sheet)

    @property
    def sheet(self) -> SheetT:
        if self.known_sheet is None:
            raise SecretSheet(self.name)
        return self.known_sheet

    @property
    def named(self) -> Named:
        return Named(id=self.id, name=self.name)


@dataclass(frozen=True, slots=True)
class Draft(Generic[SheetT]):
    """A new sheet, and how it stands against the creation limits."""

    sheet: SheetT
    problems: tuple[Problem, ...] = ()
    """Breaches of the limits, which bind a player but not the GM."""
    warnings: tuple[Problem, ...] = ()
    dice: tuple[int, ...] = ()
    """The sides of the dice that `with_rolled` needs to complete the sheet."""
    roll: Callable[[Dice], SheetT] | None = None
    """Completes the sheet in their place, where the dice are not known beforehand."""


class SheetRules(Protocol):
    """A system's `sheets` module. A refusal's `field` is relative to the system's own input."""

    def definitions(self, language: Language, /) -> Sequence[StatDefinition]:
        """The built-in stats."""

    def default_formulas(self) -> Mapping[str, str]:
        """Every house formula, by name."""

    def check_options(self, options: Any, /) -> None:
        """Refuses options that cannot be played."""

    def added_stats(self, options: Any, /) -> frozenset[str]:
        """The stats that an expression may name only under these options."""

    def check_formula(self, name: str, expression: str, options: Any, /) -> None:
        """Refuses a replacement for a house formula that could fail for any legal attributes."""

    def draft(self, request: Any, setup: Setup[Any], /) -> Draft[Any]:
        """A new sheet. Refuses what is wrong for anybody, such as a bad weapon or two matching names."""

    def with_rolled(self, sheet: Any, faces: Sequence[int], /) -> Any:
        """Completes a draft with the faces of its dice. Never refuses."""

    def revise(self, sheet: Any, request: Any, setup: Setup[Any], /) -> Any:
        """The sheet after a change, free of the creation limits. An empty change checks it as it is."""

    def stats(self, sheet: Any, setup: Setup[Any], language: Language, /) -> Sequence[Stat]:
        """Every line that the sheet has a value for. Never refuses."""

    def value(self, actor: Actor[Any], name: str, setup: Setup[Any], /) -> int:
        """One stat by any of its names, for `@stat`. Refuses an unknown or missing one."""

    def max_life(self, sheet: Any, setup: Setup[Any], /) -> int:
        """Returns the most life that a sheet gives. It never refuses."""
