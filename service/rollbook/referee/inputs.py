"""The parts that many inputs share, and the inputs with one member for each game system."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, Field, create_model, model_validator

from rollbook.base.errors import InvalidInput
from rollbook.base.field_names import path_name
from rollbook.base.language import Phrase
from rollbook.base.shapes import (
    NO_DOCSTRINGS,
    Bool,
    Id,
    Input,
    Int,
    Label,
    Name,
    Patch,
    Shape,
    api_name,
    storable,
)
from rollbook.campaign.access import Visibility
from rollbook.campaign.entry import ENTROPY_PATTERN
from rollbook.games.framework.forms.filling import FieldValues
from rollbook.games.framework.system import Shapes, System
from rollbook.games.registry import SYSTEMS

MOST_AT_ONCE = 100
"""Combatants, orders, targets or members of a group."""

Tags = Annotated[tuple[Name, ...], Field(max_length=20)]
Ids = Annotated[tuple[Id, ...], Field(min_length=1, max_length=MOST_AT_ONCE)]

Description = Annotated[str, Field(max_length=30_000), AfterValidator(storable)]
Entropy = Annotated[str, Field(pattern=ENTROPY_PATTERN)]

_CANNOT_CLEAR = Phrase(
    "{name} cannot be cleared. Leave it out to keep it as it is.",
    "{name}: это поле нельзя очистить. Не указывайте его, чтобы оставить как есть.",
)
_ONE_OF = Phrase("must have exactly one of {members}", "нужно ровно одно из: {members}")
_TWICE = Phrase(
    "The same character is named twice. Name each once.",
    "Один и тот же персонаж назван дважды. Назовите каждого один раз.",
)
_OTHER_SYSTEM = Phrase(
    'The game system is "{system}", but this is for "{other}".',
    "Игровая система — «{system}», а это для «{other}».",
)


class Nothing(Input):
    """No arguments."""


Faces = Annotated[tuple[Int, ...], Field(max_length=4000)]


class Rolling(Input):
    faces: Faces | None = None
    """The faces of physical dice, in the rules' order. They may stop between two rolls."""
    entropy: Entropy | None = None
    """A player's own text, mixed into this roll's dice: up to 64 of `A-Z a-z 0-9 _ -`."""
    commitment: Label | None = None
    """The public commitment that the sender saw. The roll is refused if the play session has changed."""


class RollingForAll(Input):
    faces: Faces | None = None
    """A GM's physical dice, in the rules' order: for initiative, and for what is rolled as turns pass."""


class Labelled(Input):
    label: Label | None = None
    """What it is for."""
    tags: Tags = ()
    """Words to find it by."""


class Revealing(Input):
    reveal: Bool = False
    """Agrees that this names hidden characters in public, for good. Without it that is `WOULD_REVEAL`."""


class Forcing(Input):
    force: Bool = False
    """Lets it past a budget or a ban. Only a GM may, and the entry says so."""


class Sealable(Revealing):
    visibility: Visibility | None = None
    """Who may see it. By default everybody may, but it is PRIVATE if it names a hidden character and lacks
    `reveal`.
    """


def refuse_null(patch: Patch, *names: str) -> None:
    for name in names:
        if name in patch.model_fields_set and getattr(patch, name) is None:
            alias = api_name(type(patch), name)
            raise InvalidInput(_CANNOT_CLEAR, alias, name=path_name([alias]))


def refuse_repeats(ids: tuple[str, ...] | list[str], field: str) -> None:
    if len(set(ids)) < len(ids):
        raise InvalidInput(_TWICE, field)


class OneOf(Input):
    """Exactly one member is given: that of the campaign's game system, or the one for any system."""

    @model_validator(mode="after")
    def _has_one_member(self) -> Self:
        if len(self.model_fields_set) != 1 or getattr(self, self.system_id) is None:
            raise ValueError(_ONE_OF.fill(members=", ".join(type(self).model_fields)))
        return self

    @property
    def system_id(self) -> str:
        return next(iter(self.__pydantic_fields_set__))

    @property
    def general(self) -> Any:
        """The form's values or the move that it holds, if it holds no system's own input."""
        return None if (member := self.system_id) in SYSTEMS else getattr(self, member)

    def of(self, system: System, field: str) -> Any:
        if system.id not in self.__pydantic_fields_set__:
            raise InvalidInput(_OTHER_SYSTEM, field, system=system.id, other=self.system_id)
        return getattr(self, system.id)

    @classmethod
    def holding(cls, system: System, member: Shape) -> Self:
        return cls.unchecked(**{system.id: member})


class ChosenMove(Input):
    """One of a character's moves, in place of a system's own input."""

    move: Annotated[str, Field(max_length=500), AfterValidator(storable)]
    """The key of the move."""
    values: FieldValues = ()
    """The values of its fields. Those that are left out have their defaults."""


_FIELDS = {
    "fields": (FieldValues | None, Field(None, description="The values of a form, in any game system."))
}
_MOVE = {"move": (ChosenMove | None, Field(None, description="A move, in any game system."))}


def _one_of(
    name: str, about: str, pick: Callable[[Shapes], type[Input] | None], **general: Any
) -> type[OneOf]:
    members: dict[str, Any] = {
        system.id: (shape | None, Field(None, alias=system.id, description=f"For {system.name.en}."))
        for system in SYSTEMS.values()
        if (shape := pick(system.shapes))
    }
    about += " Give exactly one member."
    return create_model(
        name, __base__=OneOf, __doc__=about, __cls_kwargs__=NO_DOCSTRINGS, **members, **general
    )


if TYPE_CHECKING:
    OptionsInput = OneOf
    SheetInput = OneOf
    CheckInput = OneOf
    AttackRulesInput = OneOf
    AttackChoiceInput = OneOf
else:
    OptionsInput = _one_of(
        "OptionsInput", "A system's options.", lambda shapes: shapes.options_input, **_FIELDS
    )
    SheetInput = _one_of("SheetInput", "A character sheet.", lambda shapes: shapes.sheet_input, **_FIELDS)
    CheckInput = _one_of("CheckInput", "What to check.", lambda shapes: shapes.check, **_MOVE)
    AttackRulesInput = _one_of("AttackRulesInput", "How to attack.", lambda shapes: shapes.attack, **_MOVE)
    AttackChoiceInput = _one_of(
        "AttackChoiceInput", "A pending attack's decision.", lambda shapes: shapes.choice
    )
