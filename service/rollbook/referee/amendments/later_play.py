"""Playing later entries again with all their characters, to refuse a void that would have turned one.

A replay follows one character, so it cannot work out a rule that needs another's sheet too. The server knows
every sheet, and does that here. This only refuses, so no verifier needs it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, cast

from rollbook.base.errors import Conflict, Refusal
from rollbook.base.language import Phrase
from rollbook.base.pausing import pause
from rollbook.campaign.beats import BeatKind
from rollbook.campaign.changes import apply_effect, effect_on
from rollbook.campaign.details.effects import EffectDetail
from rollbook.campaign.details.plays import (
    FollowUpDetail,
    Played,
    PlayedEffectDetail,
    ReactionDetail,
    RestDetail,
    Shot,
    UseDetail,
)
from rollbook.campaign.details.rolls import CheckDetail, OpposedCheckDetail, own_part
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import intent_of
from rollbook.campaign.kinds import VOIDABLE
from rollbook.campaign.state import CharacterState, State
from rollbook.dice.source import ForcedDice, WrongDice
from rollbook.games.framework.checks import Scene
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.sheets import SecretSheet
from rollbook.games.framework.vitals import EffectPart
from rollbook.referee.amendments.later_events import (
    encounters_after,
    is_moment,
    play_events,
    raises_events,
    with_clocks_of,
)
from rollbook.referee.amendments.replays import (
    OTHERWISE,
    Moment,
    Stretch,
    moments_of,
    span_since,
    without_lost_terms,
)
from rollbook.referee.history import once
from rollbook.referee.interpreter.applied import reach_targets
from rollbook.referee.interpreter.following import add_check, add_rider, play_follow_up
from rollbook.referee.interpreter.moments import play_rest
from rollbook.referee.interpreter.sequels import play_outcome, roll_with_lines
from rollbook.referee.interpreter.shots import Volley
from rollbook.referee.interpreter.stage import Stage, game_with_abilities, linked_by, linked_to
from rollbook.referee.interpreter.triggers import finish
from rollbook.referee.interpreter.unseen import Known
from rollbook.referee.situation import Situation
from rollbook.referee.ways_back import id_of

_NOT_FOR_A_PLAYER = Phrase(
    "Since then {name} has met a secret sheet, in entry {index}. Only a GM can take the roll back now.",
    "{name}: после этого была запись {index} с участием скрытого листа. Теперь заменить бросок может только "
    "ведущий.",
)
_OPENED_OTHERWISE = Phrase(
    "For {name}, the play session that entry {index} opens would then have begun otherwise. "
    "Change the character by hand.",
    "{name}: тогда игровая встреча из записи {index} началась бы иначе. Измените персонажа вручную.",
)


class _Later(NamedTuple):
    known: Mapping[int, LogEntry]
    """All entries of the changed characters' spans, by index."""
    set_off: Mapping[int, Mapping[str | None, int]]
    """For an entry, the index of what it set off: for each character, or under None for all."""
    encounters: Mapping[int, EncounterState]
    """As each moment left them."""
    entries: Sequence[LogEntry]
    """Those to play again."""
    other_ids: Sequence[str]
    """Who else takes part in them."""
    void: Collection[int] = ()
    keeps_clocks: bool = False
    """Whether what a turn set off is voided, which gives no round back."""


def _parties(entry: LogEntry) -> list[str]:
    """Returns those whose sheets it takes to play an entry again. A moment is played for whoever is known."""
    pause()
    return [] if is_moment(entry) else [each.id for each in entry.data.facts().participants]


class LaterPlay:
    """What has been played since some entries that fall, or since a roll that is made again."""

    def __init__(
        self,
        situation: Situation,
        spans: Sequence[Stretch],
        fallen: Collection[int] = (),
        rerolled: int | None = None,
    ) -> None:
        """Loads all that it needs. `spans` are those of the characters that change."""
        self._situation, self._spans, self._fallen, self._rerolled = situation, spans, fallen, rerolled
        start = min(fallen) if rerolled is None else rerolled
        key = LaterPlay, frozenset(fallen), rerolled, *(each.first.id for each in spans)
        self._later = later = (
            _Later({}, {}, {}, [], [])
            if situation.claim
            else once(situation.history, key, partial(self._select, start))
        )
        situation.history.load_characters(later.other_ids)
        self._others = [
            span_since(situation, each, max(start, situation.state.characters[each].created + 1), start)
            for each in later.other_ids
            if situation.viewer.sees_sheet(situation.state.characters[each])
        ]

    def _select(self, start: int) -> _Later:
        pasts = {each.entry.index: each for span in self._spans for each in span.pasts}
        void = {*self._fallen, *(index for index, each in pasts.items() if each.voided)}
        known = {index: each.entry for index, each in sorted(pasts.items())}
        set_off: defaultdict[int, dict[str | None, int]] = defaultdict(dict)
        for index, each in known.items():
            data = each.data
            if isinstance(data, PlayedEffectDetail) and not data.withheld and data.follows in known:
                set_off[data.follows][id_of(data.actor)] = index
        standing = [each for index, each in known.items() if index > start and index not in void]
        entries = [
            each
            for each in standing
            if set_off[each.index].get(None) not in void and self._can_be_played(each)
        ]
        ids = {each for entry in entries for each in _parties(entry)}
        encounters = {}
        if any(map(is_moment, entries)):
            encounters = encounters_after(self._situation, standing)
            ids |= linked_to(each.first for each in self._spans)
            effects = (each for entry in known.values() for each in entry.data.facts().effects)
            ids |= linked_by(terms for each in effects for terms in intent_of(each).condition_terms)
        other_ids = sorted(ids - {each.first.id for each in self._spans})
        cause = known[start].data.facts().refers_to if start in known else None
        keeps_clocks = cause in known and is_moment(known[cause])
        return _Later(known, set_off, encounters, entries, other_ids, void, keeps_clocks)

    def _can_be_played(self, entry: LogEntry) -> bool:
        data = entry.data
        if isinstance(data, PlayedEffectDetail) and not data.applied:
            return not data.withheld and data.actor is not None and data.follows != self._rerolled
        if isinstance(data, CheckDetail | OpposedCheckDetail) and data.continues is not None:
            return True
        is_play = isinstance(data, Played | CheckDetail | OpposedCheckDetail) or raises_events(entry)
        return is_play and self._situation.settings.has_abilities

    def require_the_same(self) -> None:
        """Refuses if an entry would have had other outcomes, or left somebody otherwise than it does."""
        if not self._later.entries:
            return
        situation = self._situation
        others = [moments_of(situation, each) for each in self._others]
        real, replayed = (
            _Course(
                situation,
                self._later.known,
                [*(moments_of(situation, each, *without) for each in self._spans), *others],
            )
            for without in ((), (self._fallen, self._rerolled))
        )
        for entry in self._later.entries:
            pause()
            was, would_be = real.situation_at(entry), replayed.situation_at(entry)
            changed = [
                each for each in was.state.characters.values() if each != would_be.state.characters[each.id]
            ]
            if not (changed or entry.data.facts().refers_to in real.played):
                continue
            name, index = (changed or [self._spans[0].first])[0].name, entry.index
            if self._would_tell(linked_to(changed) if is_moment(entry) else _parties(entry)):
                raise Conflict(_NOT_FOR_A_PLAYER, "index", name=name, index=index)
            if not real.play(was, entry).holds_for(replayed.play(would_be, entry), entry):
                raise Conflict(OTHERWISE, "index", name=name, index=index)
            if changed and was.settings.has_abilities and raises_events(entry):
                self._require_the_same_events(entry, was, would_be, changed)

    def _require_the_same_events(
        self, entry: LogEntry, was: Situation, would_be: Situation, changed: Sequence[CharacterState]
    ) -> None:
        """A roll that would not have been made does no harm, unless it changed somebody."""
        later, data = self._later, entry.data
        set_off = later.set_off.get((isinstance(data, EffectDetail) and data.follows) or entry.index, {})
        for who, real in was.state.characters.items():
            if set_off.get(who) in later.void:
                would_be.state.characters[who] = real
            elif later.keeps_clocks:
                would_be.state.characters[who] = with_clocks_of(real, would_be.state.characters[who])
        sequels = [cast(PlayedEffectDetail, later.known[each].data) for each in set_off.values()]
        one, other = (
            play_events(each, entry, later.encounters.get(entry.index), sequels) for each in (was, would_be)
        )
        first, second = (
            _Result([beat.rule for beat in each.beats if beat.kind is BeatKind.ASK], each)
            for each in (one, other)
        )
        if first.holds_for(second, entry) and other.rolls.items() <= one.rolls.items():
            return
        blamed = (set_off.get(each) for each in (None, *(each.id for each in changed)))
        index = next((each for each in blamed if each and each not in later.void), entry.index)
        phrase = OTHERWISE if later.known[index].kind in VOIDABLE else _OPENED_OTHERWISE
        raise Conflict(phrase, "index", name=changed[0].name, index=index)

    def _would_tell(self, ids: Iterable[str]) -> bool:
        """Returns whether the asker would learn of a secret sheet from how play with these comes out."""
        viewer, characters = self._situation.viewer, self._situation.state.characters
        return not (viewer.is_gm or all(viewer.sees_sheet(characters[each]) for each in ids))


class _Result(NamedTuple):
    """How an entry came out when it was played again."""

    outcomes: object
    stage: Stage | None = None

    @property
    def effects(self) -> list[LoggedEffect]:
        lists = (self.stage.beats, *self.stage.withheld.values()) if self.stage else ()
        effects = (each.effect for beats in lists for each in beats if each.effect)
        return [each for each in effects if each.part is not EffectPart.UNDOING]

    def holds_for(self, other: "_Result", entry: LogEntry) -> bool:
        """Returns whether this play may stand for another. One that its own effects miss cannot be judged."""
        return self.outcomes == other.outcomes and (
            other.follows_from(self.effects, entry) or not self.follows_from(self.effects, entry)
        )

    def follows_from(self, effects: Sequence[LoggedEffect], entry: LogEntry) -> bool:
        """Returns whether a replay of these effects would leave everybody as this play has."""
        if self.stage is None:
            return True
        settings = self.stage.situation.settings
        for who, character in self.stage.situation.state.characters.items():
            for each in (each for each in effects if each.character.id == who):
                change = without_lost_terms(character, intent_of(each), entry.index)
                character = apply_effect(character, effect_on(character, change, settings), settings)
            if character.vitals(settings) != self.stage.character(who).vitals(settings):
                return False
        return True


class _StageWithoutActions(Stage):
    """A stage that does not know what actions were left."""

    def actions_left(self, character_id: str) -> None:
        """Counts none for a price. Whether a reaction was offered is taken on the entry's word."""
        if self.part is None:
            raise SecretSheet


class _Course:
    """The later entries, as they were or as they would be."""

    def __init__(
        self, situation: Situation, known: Mapping[int, LogEntry], moments: Sequence[Mapping[int, Moment]]
    ) -> None:
        self._situation, self._known, self._moments = situation, known, moments
        self.played: dict[int, LogEntry] = {}
        """The entries as they came out this time, for those that go on from them."""

    def situation_at(self, entry: LogEntry) -> Situation:
        """Returns the situation before an entry. That of a moment does not yet say who is in a fight."""
        moments = [each[entry.index] for each in self._moments if entry.index in each]
        fight = None if is_moment(entry) else entry.data.facts().encounter_id
        known = Known({each.character.id: each.character.but(encounter_id=fight) for each in moments})
        state = State(moments[0].settings, characters=known)
        return replace(self._situation, state=state, version=entry.referee, claim=entry.data)

    def _entry(self, index: int) -> LogEntry:
        return self.played.get(index) or self._known.get(index) or self._situation.entry(index).entry

    def play(self, then: Situation, entry: LogEntry) -> _Result:
        """Plays an entry with its dice. One that takes other dice, or is refused, has no outcomes."""
        data, dice = entry.data, ForcedDice(entry.dice)
        with suppress(WrongDice, Refusal):
            if isinstance(data, CheckDetail | OpposedCheckDetail):
                return _Result(self._check(then, entry, data, dice))
            if isinstance(data, Played):
                stage = _StageWithoutActions(then, dice, data)
                fields = self._script(stage, data)
                finish(stage)
                self.played[entry.index] = replace(entry, data=data.but(beats=tuple(stage.beats), **fields))
                rolls = (each for each in stage.beats if each.kind in (BeatKind.ROLL, BeatKind.ASK))
                return _Result([(each.rule, each.outcome) for each in rolls], stage)
        return _Result(None)

    def _check(
        self, then: Situation, entry: LogEntry, data: CheckDetail | OpposedCheckDetail, dice: ForcedDice
    ) -> object:
        """Returns what decides a check's changes."""
        roll, game = data.rolled if isinstance(data, OpposedCheckDetail) else data, then.game
        if not (roll.actor and roll.request):
            return ()
        last = None if data.continues is None else own_part(self._entry(data.continues).data, roll.actor.id)
        forced = isinstance(data, CheckDetail) and data.forced
        scene = Scene(then.setup, last=last, forced=forced)
        given = game.checks.prepare(then.actor(then.state.characters[roll.actor.id]), roll.request, scene)
        result = game.checks.play(given := game.files.with_file(given, then.setup), dice)
        if isinstance(data, CheckDetail):
            self.played[entry.index] = replace(entry, data=data.but(given=given, result=result))
        has_lines = (rules := game_with_abilities(then)) and roll_with_lines(rules, entry)
        return game.vitals.price(given), game.vitals.change(given, result), has_lines and result.outcome_key

    def _script(self, stage: Stage, data: Played) -> dict[str, Any]:
        """Plays an entry on a stage, and returns those of its fields that a later one reads."""
        match data:
            case UseDetail():
                return self._use(stage, data)
            case RestDetail():
                play_rest(data.rest, [each.id for each in data.characters], stage)
            case PlayedEffectDetail() if data.applied:
                reach_targets(stage, id_of(data.actor), data.applied)
            case PlayedEffectDetail(follows=int(index)) if data.actor:
                if roll := roll_with_lines(stage.game, self._entry(index)):
                    play_outcome(stage, data.actor.id, roll)
        return {}

    def _use(self, stage: Stage, data: UseDetail) -> dict[str, Any]:
        index = data.facts().refers_to
        first = data if index is None else cast(UseDetail, self._entry(index).data)
        if index is not None and not (first.settled if isinstance(data, FollowUpDetail) else first.waiting):
            raise Conflict(OTHERWISE, name=first.use.user.name, index=index)
        if isinstance(data, FollowUpDetail):
            # The replay has left out the first result already.
            stage.beats = [each for each in data.beats if each.rule.startswith("undoing.")]
            use, shot = data.follow_up, cast(Shot, first.settled)
            change = partial(add_rider, first, shot, use) if use.ability else partial(add_check, shot, use)
            return play_follow_up(stage, first, change)
        volley = Volley(stage, first.use, automatic=getattr(data, "automatic", False))
        if isinstance(data, ReactionDetail):
            volley.resume(first.waiting, data.reaction)
        else:
            volley.play()
        return volley.fields()
