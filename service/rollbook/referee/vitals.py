"""Changing life and conditions: by the rules, and by hand."""

from typing import Annotated, Any

from pydantic import Field

from rollbook.errors import InvalidInput
from rollbook.language import Phrase
from rollbook.log.access import change_audience
from rollbook.log.details.characters import CharacterAdjustedDetail, Vitals
from rollbook.log.effects import LoggedEffect, effect_on, suffer
from rollbook.log.state import CharacterState, Exposure
from rollbook.referee.character_changes import Versioned, current
from rollbook.referee.situation import Ruling, Situation, whereabouts, without_dice
from rollbook.rules.names import fold_name
from rollbook.rules.vitals import Change
from rollbook.shapes import Int, Name

MOST_CONDITIONS = 50

Conditions = Annotated[tuple[Name, ...], Field(max_length=MOST_CONDITIONS)]

_BOTH_LIVES = Phrase(
    "Give a change of life or a new life, not both.", "Укажите либо изменение жизни, либо новое значение."
)
_BOTH_WAYS = Phrase(
    "A condition cannot be both added and removed.", "Состояние нельзя одновременно наложить и снять."
)
_TOO_MANY = Phrase("A character has at most {most} conditions.", "У персонажа не больше {most} состояний.")


def real_effect(now: Situation, character_id: str, change: Change) -> LoggedEffect:
    """Returns what is left of a change. Where wounds are sealed, an entry may tell of less, but not more."""
    character = now.state.characters[character_id]

    def as_told(claim: Any) -> LoggedEffect:
        nothing = LoggedEffect(character=character.named)
        told = next((each for each in claim.effects if each.character.id == character_id), nothing)
        low, high = sorted((0, change.life_change))
        return nothing.but(
            life_change=max(low, min(high, told.life_change)),
            added_conditions=_among(told.added_conditions, change.added_conditions),
            removed_conditions=_among(told.removed_conditions, change.removed_conditions),
        )

    return now.unless_sealed(lambda: effect_on(character, change), as_told)


def _among(told: tuple[str, ...], meant: Any) -> tuple[str, ...]:
    return tuple(each for each in told if fold_name(each) in map(fold_name, meant))


class AdjustCharacterInput(Versioned):
    """Damage, healing and conditions. Give `lifeChange` or `setLife`, not both."""

    life_change: Int | None = None
    """The life to add, which is negative for damage. Healing stops at `maxLife`."""
    set_life: Int | None = None
    """The life to leave it with, up to `maxLife`."""
    add_conditions: Conditions = ()
    """`unconscious` and `dead` put it down; any other text is only noted."""
    remove_conditions: Conditions = ()
    """The conditions that it loses."""


def adjust_character(now: Situation, request: AdjustCharacterInput) -> Ruling:
    """Records damage, healing and conditions by hand."""
    if request.life_change is not None and request.set_life is not None:
        raise InvalidInput(_BOTH_LIVES, "setLife")
    if _among(request.add_conditions, request.remove_conditions):
        raise InvalidInput(_BOTH_WAYS, "removeConditions")
    character, life = current(now, request), request.life_change or 0
    if request.set_life is not None:
        life = request.set_life - (character.max_life(now.settings) - character.wounds)
    effect = real_effect(now, character.id, Change(life, request.add_conditions, request.remove_conditions))
    adjusted = suffer(character, effect)

    def vitals(state: CharacterState, side: str) -> Vitals:
        conditions = now.unless_sealed(
            lambda: state.followed().conditions, lambda told: getattr(told, side).conditions
        )
        life = now.unless_sealed(
            lambda: None if state.followed().exposure is Exposure.NAME_ONLY else state.life(now.settings),
            lambda told: getattr(told, side).life,
        )
        return Vitals(life=life, conditions=conditions)

    before, after = vitals(character, "before"), vitals(adjusted, "after")
    if effect.added_conditions and len(after.conditions) > MOST_CONDITIONS:
        raise InvalidInput(_TOO_MANY, "addConditions", most=MOST_CONDITIONS)
    detail = CharacterAdjustedDetail(
        character=character.named,
        before=before,
        after=after,
        effects=(effect,),
        label=request.label,
        **whereabouts(now.encounter_of(character)),
    )
    yield without_dice(detail, change_audience(character))
