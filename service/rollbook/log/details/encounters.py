"""Entries that start, change and end encounters."""

from typing import Any

from rollbook.dice import Roll, Rolled, arithmetic
from rollbook.language import Language, Phrase, number
from rollbook.log.details.base import QUOTED, Detail, Facts, names
from rollbook.log.kinds import EntryKind
from rollbook.rules.encounters import EncounterState
from rollbook.rules.sheets import Named
from rollbook.shapes import Shape

_STARTED = Phrase("{name} begins.", "Начинается столкновение {name}.")
_INITIATIVE = Phrase("Initiative: {joiners}.", "Инициатива: {joiners}.")
_LEAVES = Phrase("Leaving the encounter: {names}.", "Из столкновения выходят: {names}.")
_UNCHANGED = Phrase("The order is unchanged.", "Порядок ходов не изменился.")
_TURN = Phrase("Round {round}: it is the turn of {name}.", "Раунд {round}: ходит {name}.")
_NO_TURN = Phrase("Round {round}: nobody can act.", "Раунд {round}: ходить некому.")
_ENDED = Phrase("{name} ends in round {round}.", "Столкновение {name} заканчивается в раунде {round}.")


class Joiner(Shape):
    """A combatant that joins, or whose initiative is set."""

    character: Named
    """Who."""
    initiative: int
    """Its initiative."""
    roll: Roll | None = None
    """The formula and the stats that it read; null if the GM gave the number."""
    rolled: Rolled | None = None
    """The formula's dice."""

    def words(self) -> str:
        if self.roll and self.rolled and self.rolled.terms:
            return f"{self.character.name} {arithmetic(self.roll, self.rolled)}"
        return f"{self.character.name} {number(self.initiative)}"


class EncounterDetail(Detail):
    after: EncounterState
    """The encounter as it became."""
    current: Named | None
    """Whose turn it then was."""

    def facts_with(self, **facts: Any) -> Facts:
        return Facts(encounter_id=self.after.id, round=self.after.round, **facts)

    def turn_words(self, language: Language) -> str:
        if self.current is None:
            return _NO_TURN(language, round=self.after.round)
        return _TURN(language, round=self.after.round, name=self.current.name)


class EncounterChange(EncounterDetail):
    before: EncounterState
    """The encounter as it was."""


class Muster(EncounterDetail):
    rules_version: int
    """The version of the notation that rolled the initiative."""
    joiners: tuple[Joiner, ...]
    """In the order listed, which is the order of their dice."""

    def initiative_words(self, language: Language) -> str:
        joiners = "; ".join(joiner.words() for joiner in self.joiners)
        return _INITIATIVE(language, joiners=joiners) if joiners else ""


class EncounterStartedDetail(Muster):
    """An encounter begins, and with it the first turn."""

    kind = EntryKind.ENCOUNTER_STARTED

    def facts(self) -> Facts:
        return self.facts_with(
            label=self.after.name, bystanders=tuple(each.character for each in self.joiners)
        )

    def words(self, language: Language) -> str:
        started = _STARTED(language, name=QUOTED(language, text=self.after.name))
        return f"{started} {self.initiative_words(language)} {self.turn_words(language)}"


class EncounterUpdatedDetail(Muster, EncounterChange):
    """Combatants join, leave or change places. If it was a leaver's turn, the turn passes too."""

    kind = EntryKind.ENCOUNTER_UPDATED

    leavers: tuple[Named, ...]
    """Who left."""

    def facts(self) -> Facts:
        return self.facts_with(bystanders=(*(each.character for each in self.joiners), *self.leavers))

    def words(self, language: Language) -> str:
        parts = [self.initiative_words(language)]
        if self.leavers:
            parts.append(_LEAVES(language, names=names(self.leavers)))
        if self.before.current_id != self.after.current_id:
            parts.append(self.turn_words(language))
        return " ".join(parts) or _UNCHANGED(language)


class TurnStartedDetail(EncounterChange):
    """The turn passes, perhaps into a new round."""

    kind = EntryKind.TURN_STARTED

    def facts(self) -> Facts:
        return self.facts_with(actor=self.current)

    def words(self, language: Language) -> str:
        return self.turn_words(language)


class EncounterEndedDetail(EncounterChange):
    """An encounter is over. Wounds outlast it."""

    kind = EntryKind.ENCOUNTER_ENDED

    def facts(self) -> Facts:
        return self.facts_with(label=self.after.name)

    def words(self, language: Language) -> str:
        return _ENDED(language, name=QUOTED(language, text=self.after.name), round=self.after.round)
