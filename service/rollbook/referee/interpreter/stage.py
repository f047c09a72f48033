"""One entry in the making: the characters as they are so far, its beats, and the events that are still due.

A verifier plays the same rules. What it cannot work out it takes from the next beat of the entry that it is
judging, which `told` gives. Of a character in doubt it takes every change so, and leaves its events alone.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from rollbook.base.errors import RuleViolation
from rollbook.base.language import Phrase
from rollbook.campaign.beats import Beat, BeatCause, BeatKind, BeatStep
from rollbook.campaign.changes import apply_effect
from rollbook.campaign.details.plays import Played
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.state import CharacterState
from rollbook.dice.hand import Hand
from rollbook.dice.limits import MAX_DICE
from rollbook.dice.source import Dice
from rollbook.games.custom.abilities import Renewal
from rollbook.games.custom.figures import Figure, Trait
from rollbook.games.custom.formulas.working import rolled
from rollbook.games.custom.game import Game
from rollbook.games.custom.scopes import Scope, Who, Work
from rollbook.games.custom.triggers import counting_triggers, is_about
from rollbook.games.custom.values import game_in
from rollbook.games.framework.encounters import EncounterState, Spent
from rollbook.games.framework.names import Worded
from rollbook.games.framework.sheets import Named, SecretSheet
from rollbook.games.framework.vitals import Change, ConditionTerms, EffectPart
from rollbook.referee.effects.consequences import real_effect
from rollbook.referee.interpreter.actions import Actions
from rollbook.referee.situation import Situation
from rollbook.referee.withholding import is_concealed, is_secret

T = TypeVar("T")

_step = lru_cache(maxsize=4096)(BeatStep)
"""Makes a step without dice. The same few come up all the time."""

_NO_ABILITIES = Phrase(
    'Only a game file of the format "rollbook-game/2" has that.',
    "Это есть только в файлах игр формата «rollbook-game/2».",
)


def game_with_abilities(situation: Situation) -> Game | None:
    """Returns the campaign's game, if it is a file of the second format."""
    settings = situation.state.settings
    return game_in(settings.setup) if settings.has_abilities else None


def need_abilities(situation: Situation) -> Game:
    if game := game_with_abilities(situation):
        return game
    raise RuleViolation(_NO_ABILITIES)


def linked_to(characters: Iterable[CharacterState]) -> set[str]:
    return linked_by(each for character in characters for each in character.terms)


def linked_by(terms: Iterable[ConditionTerms]) -> set[str]:
    """Returns the ids of the sources of some conditions, and of those whom these hold."""
    return {linked for each in terms for linked in (*each.holds, each.source_id) if linked}


def load_involved(situation: Situation, ids: Iterable[str | None]) -> None:
    """Loads characters with their encounters, and all whom their conditions could reach."""
    seen: set[str] = set()
    new = set(filter(None, ids))
    if game_with_abilities(situation) is None:
        return situation.history.load_characters(new)
    while new:
        situation.history.load_characters(new)
        seen |= new
        found = [
            situation.state.characters[each] for each in sorted(new) if each in situation.state.characters
        ]
        for character in found:
            situation.encounter_of(character)
        new = linked_to(found) - seen
    return None


@dataclass(slots=True)
class Event:
    """Something that befell a character, which its triggers may answer."""

    character_id: str
    name: str
    """Folded."""
    of: str | None = None
    values: Mapping[str, int] = field(default_factory=dict)
    tags: frozenset[str] = frozenset()
    other_id: str | None = None
    lost: tuple[Trait, ...] = ()
    """The rules of a condition that has just gone, which hear of that too."""
    upkeep: Callable[[], None] | None = None
    """A rule of the referee's own, which is played in place of any trigger."""
    number: int = 0


class Stage:
    def __init__(
        self, situation: Situation, dice: Dice, claim: Played | None = None, *, strict: bool = False
    ) -> None:
        """If it is `strict`, a value that a sheet lacks is refused, and not taken for 0."""
        self.situation, self.game, self.claim = situation, game_in(situation.setup), claim
        self.characters: dict[str, CharacterState] = {}
        self.beats: list[Beat] = []
        self.events: deque[Event] = deque()
        self.clock = 0
        """Counts beats and moments, alike for the server and for a verifier that misses some events."""
        self.cause: BeatCause | None = None
        self.part: EffectPart | None = None
        self.firings: Counter[object] = Counter()
        self.work = Work()
        self.work.reads_both_sides = situation.version < 4
        self.actions: Counter[str] = Counter()
        self.withheld: dict[str, list[Beat]] = {}
        """The changes of secret sheets that the entry keeps back, by character."""
        self.misstated: set[str] = set()
        """Those of whom a beat tells a rounder change than was made."""
        self.unsaved: dict[str, list[Event]] = {}
        """The targets that have yet to roll their save, each with the endings that wait for it."""
        self.earlier_rolls: list[Beat] = []
        """The checks and the soak of a blow that is dealt again. Each keeps its dice if it is called for."""
        self.is_public = True
        self.is_respite = False
        """Whether it plays a rest or the like, which keeps back all changes of secret resources."""
        self._dice, self._strict = dice, strict
        self._counting = counting_triggers(self.game, self.game.file)
        self._hand: Hand | None = None
        self._figures: dict[str, Figure] = {}

    def character(self, character_id: str) -> CharacterState:
        return self.characters.get(character_id) or self.situation.state.characters[character_id]

    def named(self, character_id: str) -> Named:
        return self.character(character_id).named

    def in_doubt(self, character_id: str) -> bool:
        return self.character(character_id).is_in_doubt

    def encounter_of(self, character_id: str) -> EncounterState | None:
        return self.situation.state.encounters.get(self.character(character_id).encounter_id or "")

    def actions_left(self, character_id: str) -> int | None:
        return Actions(self.situation, self.character(character_id), self.actions).left()

    @property
    def spent(self) -> tuple[Spent, ...]:
        return tuple(Spent(character_id=each, actions=count) for each, count in self.actions.items() if count)

    def figure(self, character_id: str) -> Figure:
        if character_id not in self._figures:
            character = self.character(character_id)
            if character.is_in_doubt:
                raise SecretSheet(character.name)
            actor, actions = self.situation.actor(character), Actions(self.situation, character, self.actions)
            self._figures[character_id] = Figure(self.game, actor, actions.value, strict=self._strict)
        return self._figures[character_id]

    def who(self, character_id: str | None) -> Who | None:
        return partial(self.figure, character_id) if character_id else None

    def scope(self, character_id: str | None, other_id: str | None = None, tags: Iterable[str] = ()) -> Scope:
        return Scope(self.who(character_id), self.who(other_id), tags, self.work)

    @contextmanager
    def lasting(self) -> Iterator[None]:
        """Marks the changes made meanwhile as a price, which no follow-up takes back."""
        outside, self.part = self.part, EffectPart.PRICE
        yield
        self.part = outside

    # What a verifier takes on the entry's word

    @property
    def next_told(self) -> Beat | None:
        beats = self.claim.beats if self.claim else ()
        return beats[len(self.beats)] if len(self.beats) < len(beats) else None

    def told(self, rule: str | None = None) -> Beat | None:
        """Returns the next beat of the entry that is being judged, if it comes from the rule in play."""
        beat = self.next_told
        return beat if beat and beat.cause == self.cause and rule in (None, beat.rule) else None

    def told_step(self, name: str) -> BeatStep | None:
        beat = self.told()
        return next((each for each in beat.steps if each.name == name), None) if beat else None

    def unless_sealed(self, work_out: Callable[[], T], told: Callable[[], T]) -> T:
        try:
            return work_out()
        except SecretSheet:
            if self.situation.claim is None:
                raise
            return told()

    # Dice

    def next_roll(self, roller_id: str | None = None) -> None:
        """Ends the present roll. A player's physical dice are not taken for the next, if it is another's."""
        self._hand = None
        if roller_id and not self.situation.viewer.controls(self.character(roller_id)):
            self._dice.begin()

    def roll(self, name: str, amount: int | str, **more: Any) -> BeatStep:
        """Returns the step for a number or a plain expression. All the dice of a beat are one roll."""
        if isinstance(amount, int):
            return _step(name=name, value=amount, **more)
        if self._hand is None:
            self._dice.begin()
            self._hand = Hand(self._dice, MAX_DICE)
        value, terms = rolled(amount, self._hand)
        self.work.spend(5 * sum(len(each.dice) for each in terms))
        return BeatStep(name=name, value=value, expression=amount, terms=terms, **more)

    def earlier_roll(self, kind: BeatKind, character_id: str, rule: str) -> tuple[BeatStep, ...]:
        """Takes the steps that a rule had before its blow was dealt again, if it had any."""
        for place, each in enumerate(self.earlier_rolls):
            if (each.kind, each.character.id, each.rule) == (kind, character_id, rule):
                return self.earlier_rolls.pop(place).steps
        return ()

    def roll_again(self, told: BeatStep) -> BeatStep:
        """Returns a step of the entry that is being judged, with the dice on record."""
        if told.kept or not told.expression:
            return told
        again = self.roll(told.name, told.expression)
        return told.but(value=again.value, terms=again.terms)

    def step(self, name: str, amount: Callable[[], int | str]) -> BeatStep:
        return self.unless_sealed(
            lambda: self.roll(name, amount()),
            lambda: self.roll_again(self.told_step(name) or BeatStep(name=name, value=0)),
        )

    # Beats

    def add(self, kind: BeatKind, character_id: str, rule: str, **more: Any) -> Beat:
        if (
            kind is BeatKind.CHANGE
            and not more.get("steps")
            and self._is_bookkeeping(rule, more.get("effect"))
        ):
            more["quiet"] = True
        return self.keep(
            Beat(kind=kind, character=self.named(character_id), rule=rule, cause=self.cause, **more)
        )

    def _is_bookkeeping(self, rule: str, effect: LoggedEffect | None) -> bool:
        if effect is None or effect.but(resource_changes=()).changes_anything:
            return False
        if rule == "refill":
            renewals = self.figure(effect.character.id).renewals
            return all(
                each.name in renewals and renewals[each.name].is_budget for each in effect.resource_changes
            )
        parts = [self.game.resources.find(each.name) for each in effect.resource_changes]
        return all(each and not each.max and Renewal.of(each.refill, None).is_budget for each in parts)

    def keep(self, beat: Beat) -> Beat:
        """Appends a beat, and makes its change."""
        self.work.spend(10)
        self.beats.append(beat)
        self.clock += 1
        self._hand = None
        if beat.effect:
            self.become(apply_effect(self.character(beat.character.id), beat.effect, self.situation.settings))
        return beat

    def become(self, character: CharacterState) -> None:
        self.characters[character.id] = character
        self._figures.pop(character.id, None)

    @property
    def size(self) -> int:
        """The number of its beats, with those that it keeps back."""
        return len(self.beats) + sum(map(len, self.withheld.values()))

    def conceals(self, character_id: str) -> bool:
        return self.is_public and is_concealed(self.situation, character_id)

    def withhold(
        self,
        character_id: str,
        rule: str = "",
        effect: LoggedEffect | None = None,
        note: Worded | None = None,
    ) -> None:
        """Puts a change or a note into the sealed entry that follows. With neither, that entry is empty."""
        if is_secret(self.situation, character_id) and not self.in_doubt(character_id):
            beats, character = self.withheld.setdefault(character_id, []), self.character(character_id)
            if effect or note:
                self.work.spend(10)
                kind = BeatKind.NOTE if note else BeatKind.CHANGE
                beats.append(Beat(kind=kind, character=character.named, rule=rule, title=note, effect=effect))
            if effect:
                self.become(apply_effect(character, effect, self.situation.settings))

    def foresee(self, event: Event) -> None:
        """Calls for the sealed entry wherever a trigger might answer an event, so that it tells nothing."""
        who = event.character_id
        for condition, trigger in self._counting.get(event.name, ()):
            if who in self.withheld or not self.conceals(who):
                return
            is_held = condition is None or event.lost or condition in self.figure(who).conditions
            if is_held and is_about(self.game, trigger, event.name, event.of, event.tags):
                self.withhold(who)

    def effect_of(self, character_id: str, change: Change) -> LoggedEffect | None:
        """Returns what is left of a change, or None if that is not worth recording."""
        if change.is_empty:
            return None
        if self.part and not change.part:
            change = replace(change, part=self.part)
        effect = real_effect(self.situation, self.character(character_id), change)
        return effect if effect.changes_anything or (effect.intended and not self.cause) else None

    def raise_event(self, event: Event) -> None:
        if (event.upkeep or event.name in self.game.events) and not self.in_doubt(event.character_id):
            event.number = self.clock
            self.events.append(event)
            self.foresee(event)
