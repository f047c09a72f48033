"""Changes of life and conditions."""

from rollbook.language import Language, Phrase, number
from rollbook.log.state import DOWNING_CONDITIONS, CharacterState
from rollbook.rules.names import fold_name
from rollbook.rules.sheets import Named
from rollbook.rules.vitals import Change
from rollbook.shapes import INT_MAX, Shape

_LIFE = Phrase("life {change}", "жизнь {change}")
_ADDED = Phrase("now {conditions}", "новое состояние: {conditions}")
_REMOVED = Phrase("no longer {conditions}", "снято состояние: {conditions}")
_UNCHANGED = Phrase("no change", "без изменений")
_CONDITIONS = {"unconscious": Phrase("unconscious", "без сознания"), "dead": Phrase("dead", "смерть")}


class LoggedEffect(Shape):
    """A change really made to a character."""

    character: Named
    """To whom."""
    life_change: int = 0
    """Negative for damage."""
    added_conditions: tuple[str, ...] = ()
    """Conditions that it did not have before."""
    removed_conditions: tuple[str, ...] = ()
    """Conditions that it had before."""

    @property
    def changes_anything(self) -> bool:
        return bool(self.life_change or self.added_conditions or self.removed_conditions)

    def words(self, language: Language) -> str:
        parts = []
        if self.life_change:
            sign = "+" if self.life_change > 0 else ""
            parts.append(_LIFE(language, change=sign + number(self.life_change)))
        for phrase, conditions in (_ADDED, self.added_conditions), (_REMOVED, self.removed_conditions):
            if conditions:
                shown = [_CONDITIONS[each](language) if each in _CONDITIONS else each for each in conditions]
                parts.append(phrase(language, conditions=", ".join(shown)))
        return f"{self.character.name}: {'; '.join(parts) or _UNCHANGED(language)}."


def effect_on(character: CharacterState, change: Change) -> LoggedEffect:
    """Returns what is left of a change: healing stops at full life, and conditions match like names."""
    character = character.followed()
    held = {fold_name(condition): condition for condition in character.conditions}
    new = {fold_name(condition): condition.strip() for condition in change.added_conditions}
    return LoggedEffect(
        character=character.named,
        life_change=max(character.wounds - INT_MAX, min(character.wounds, change.life_change)),
        added_conditions=tuple(
            key if key in DOWNING_CONDITIONS else condition
            for key, condition in new.items()
            if key not in held
        ),
        removed_conditions=tuple(
            held[key] for key in dict.fromkeys(map(fold_name, change.removed_conditions)) if key in held
        ),
    )


def suffer(character: CharacterState, effect: LoggedEffect) -> CharacterState:
    kept = [condition for condition in character.conditions if condition not in effect.removed_conditions]
    return character.but(
        wounds=max(0, min(INT_MAX, character.wounds - effect.life_change)),
        conditions=tuple(dict.fromkeys([*kept, *effect.added_conditions])),
    )
