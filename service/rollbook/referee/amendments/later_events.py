"""Playing again the events of an entry that is no play itself, such as a change by hand or a moment.

A moment is a turn, a round, the start or the end of a fight, or the opening of a play session.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rollbook.campaign.beats import BeatCause, BeatStep
from rollbook.campaign.details.encounters import (
    EncounterChange,
    EncounterDetail,
    EncounterEndedDetail,
    TurnStartedDetail,
)
from rollbook.campaign.details.plays import Played, PlayedEffectDetail
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import intent_of
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState
from rollbook.dice.source import EntryDice, TypedFaces
from rollbook.games.framework.encounters import EncounterState, Place
from rollbook.games.framework.vitals import EffectPart
from rollbook.referee.effects.timers import edges_in
from rollbook.referee.interpreter import changes
from rollbook.referee.interpreter.sequels import play_ending, play_opening, play_turns
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.triggers import finish
from rollbook.referee.situation import Situation

_Roll = tuple[str | None, str, str]
"""Whose event it answers, and its step's name and expression."""


def is_moment(entry: LogEntry) -> bool:
    return isinstance(entry.data, EncounterDetail) or entry.kind is EntryKind.PLAY_SESSION_OPENED


def raises_events(entry: LogEntry) -> bool:
    return is_moment(entry) or bool(_changes_in(entry))


def _changes_in(entry: LogEntry) -> list[LoggedEffect]:
    effects = () if isinstance(entry.data, Played) else entry.data.facts().effects
    return [each for each in effects if each.part is not EffectPart.UNDOING]


def encounters_after(situation: Situation, entries: Sequence[LogEntry]) -> dict[int, EncounterState]:
    """Returns the encounter that each of all the standing turns since some entry left, with its order."""
    orders: dict[str, Sequence[Place]] = {}
    encounters = {}
    for entry in reversed(entries):
        if isinstance(data := entry.data, EncounterDetail):
            if isinstance(data, TurnStartedDetail) and data.reached:
                data = data.in_full(orders.get(data.after.id) or situation.encounter(data.after.id).order)
            encounters[entry.index] = data.after
            if isinstance(data, EncounterChange):
                orders[data.after.id] = data.before.order
    return encounters


def _roll(cause: BeatCause | None, name: str, expression: str) -> _Roll:
    return cause.character_id if cause else None, name, expression


class StageWithRolls(Stage):
    """A stage for only some of an entry's characters, which finds the dice of each roll in the log."""

    def __init__(self, situation: Situation, sequels: Iterable[PlayedEffectDetail]) -> None:
        super().__init__(situation, EntryDice(TypedFaces(), partial(max, 1)))
        self.rolls: Counter[_Roll] = Counter()
        self._logged: defaultdict[_Roll, list[BeatStep]] = defaultdict(list)
        for beat in (each for sequel in sequels for each in sequel.beats):
            for step in beat.steps:
                self._logged[_roll(beat.cause, step.name, step.expression or "")].append(step)

    def roll(self, name: str, amount: int | str, **more: Any) -> BeatStep:
        """A roll that is not in the log shows its highest."""
        step = super().roll(name, amount, **more)
        if isinstance(amount, str):
            self.rolls[roll := _roll(self.cause, name, amount)] += 1
            if self._logged[roll]:
                logged = self._logged[roll].pop(0)
                return step.but(value=logged.value, terms=logged.terms)
        return step


def play_events(
    then: Situation, entry: LogEntry, after: EncounterState | None, sequels: Iterable[PlayedEffectDetail]
) -> StageWithRolls:
    """Plays them for the characters of a situation, and puts those into the fight that is left `after`."""
    characters = then.state.characters
    if after and not after.ended:
        then = replace(then, state=replace(then.state, encounters={after.id: after}))
        for who in filter(characters.__contains__, after.character_ids):
            characters[who] = characters[who].but(encounter_id=after.id)
    stage, data = StageWithRolls(then, sequels), entry.data
    if isinstance(data, EncounterEndedDetail):
        play_ending(stage, data.before)
    elif after:
        play_turns(stage, data, after, edges_in(entry))
    elif is_moment(entry):
        for character in (each for each in characters.values() if not each.archived):
            play_opening(stage, character)
    for effect in _changes_in(entry):
        if effect.character.id in characters:
            changes.change(stage, effect.character.id, "change", intent_of(effect))
    finish(stage)
    return stage


def with_clocks_of(real: CharacterState, character: CharacterState) -> CharacterState:
    """Returns a character whose conditions have been counted as they really were."""
    counted = {(each.name, each.given_at): each for each in real.terms}
    terms = (counted.get((each.name, each.given_at), each).but(value=each.value) for each in character.terms)
    return character.but(terms=tuple(terms))
