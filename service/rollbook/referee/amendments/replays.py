"""Working out what a character would be, had some entries never been made.

It starts from the character as it was before the earliest entry in question, and plays again what each later
entry that stands was meant to do. No die is rolled anew: where a later entry could not have been made, or
would have come out otherwise, the replay refuses and names it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from rollbook.base.errors import Conflict
from rollbook.base.language import Phrase
from rollbook.base.pausing import pause
from rollbook.base.shapes import INT_MAX
from rollbook.campaign.apply import apply
from rollbook.campaign.changes import apply_effect, effect_on
from rollbook.campaign.details.amendments import VoidedDetail
from rollbook.campaign.details.campaign import CampaignUpdatedDetail
from rollbook.campaign.details.characters import CharacterUpdatedDetail
from rollbook.campaign.details.effects import EffectCause, EffectDetail
from rollbook.campaign.details.encounters import EncounterDetail
from rollbook.campaign.details.plays import Played, PlayedEffectDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import ENCOUNTER_CHANGES, ROLLS, VOIDABLE, EntryKind
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState, State, Unknown
from rollbook.games.framework.vitals import Change, ConditionTerms, EffectPart
from rollbook.referee.amendments.dependence import comes_out_otherwise
from rollbook.referee.amendments.early_intents import intents_in, is_unclear
from rollbook.referee.effects.consequences import among
from rollbook.referee.effects.timers import TurnEdge, counting, due_to_count, due_to_tick, edges_in, ticking
from rollbook.referee.history import Past, once
from rollbook.referee.interpreter.stage import game_with_abilities
from rollbook.referee.situation import Situation
from rollbook.referee.things.gifts import overflows

_UNPAID = Phrase(
    '{name} would then lack the "{resource}" that entry {index} spends. Void that one first.',
    "{name}: тогда не хватит ресурса «{resource}», который тратит запись {index}. Сначала отмените её.",
)
OTHERWISE = Phrase(
    "For {name}, entry {index} would then have come out otherwise. Void that one first.",
    "{name}: тогда запись {index} закончилась бы иначе. Сначала отмените её.",
)
_UNROLLED = Phrase(
    '{name} would then have had "{condition}" as the turn in entry {index} began, and it was not rolled. '
    "Void that one first.",
    "{name}: тогда в начале хода из записи {index} действовало бы состояние «{condition}», а бросок за него "
    "не сделан. Сначала отмените её.",
)
_UNCLEAR = Phrase(
    "Entry {index} does not tell all that it was meant to do to {name}. Void that one first.",
    "{name}: запись {index} не говорит всего, что должна была изменить. Сначала отмените её.",
)

_TURN_KINDS = ENCOUNTER_CHANGES | {EntryKind.ENCOUNTER_STARTED}
_OWN_KINDS = VOIDABLE - _TURN_KINDS - {EntryKind.NOTE, EntryKind.CHARACTER_CREATED} | {EntryKind.VOIDED}


class Stretch(NamedTuple):
    """A character at a moment from which nothing later reaches back, and all that has borne on it since."""

    first: CharacterState
    pasts: Sequence[Past]


class Moment(NamedTuple):
    """A character just before an entry, and the settings of that time."""

    character: CharacterState
    settings: CampaignSettings


def span_since(situation: Situation, character_id: str, index: int, turns_from: int = INT_MAX) -> Stretch:
    """Loads the shortest span that begins no later than an entry.

    Spans with the same `turns_from`, an earlier index, share one load of the turns.
    """

    def load() -> Stretch:
        history, start, earlier = situation.history, None, index
        while earlier != start:
            start = earlier
            own = history.since(start, _OWN_KINDS, character_id)
            reached = [history.first_voided_since(start, character_id), *map(_reaches_back_to, own)]
            earlier = min([start, *(each for each in reached if each is not None)])
        first = history.character_before(start, character_id)
        timed = (
            first.terms
            or game_with_abilities(situation)
            or any(each.new_terms for past in own for each in past.entry.data.facts().effects)
        )
        kinds = {EntryKind.CAMPAIGN_UPDATED, *(_TURN_KINDS if timed else ())}
        if situation.claim is None and game_with_abilities(situation):  # For `later_play.py`.
            kinds.add(EntryKind.PLAY_SESSION_OPENED)
        shared = (each for each in history.since(min(start, turns_from), kinds) if each.entry.index >= start)
        return Stretch(first, sorted([*own, *shared], key=lambda each: each.entry.index))

    if situation.claim is None:
        return once(situation.history, (span_since, character_id, index), load)
    return situation.unless_sealed(
        load, lambda _: Stretch(situation.state.characters[character_id].but(unknown=Unknown.ALL), ())
    )


def _reaches_back_to(past: Past) -> int | None:
    data = past.entry.data
    if isinstance(data, VoidedDetail | EffectDetail | PlayedEffectDetail):
        return data.facts().refers_to
    return _rerolls(past.entry)


def _rerolls(entry: LogEntry) -> int | None:
    """Returns the index of the entry whose outcome this one took back."""
    if entry.kind not in (*ROLLS, EntryKind.FOLLOW_UP):
        return None
    return getattr(entry.data, "rerolls", None) or getattr(entry.data, "takes_back", None)


def replayed(
    situation: Situation,
    span: Stretch,
    fallen: Collection[int] = (),
    rerolled: int | None = None,
    *,
    judged: bool = True,
) -> CharacterState:
    """Returns the character without the `fallen` entries and the outcome of a `rerolled` one, or refuses.

    A step on the way to a whole void is not `judged`, and goes on as well as it can.
    """
    if Unknown.WOUNDS in span.first.unknown:
        return span.first.but(unknown=Unknown.ALL)
    replay = _Replay(situation, span, fallen, rerolled, judged)
    for past in span.pasts:
        replay.follow(past.entry)
    if replay.sealed:  # Its resources were not followed.
        return replay.character.but(unknown=replay.character.unknown | Unknown.SHEET)
    return replay.character


def moments_of(
    situation: Situation, span: Stretch, fallen: Collection[int] = (), rerolled: int | None = None
) -> dict[int, Moment]:
    """Returns the replayed character before each entry that stands, by that entry's index."""
    replay, moments = _Replay(situation, span, fallen, rerolled, judged=False), {}
    for entry in (each.entry for each in span.pasts):
        if entry.index not in replay.void:
            real = replay.real.characters[span.first.id]
            character = replay.character.but(
                exposure=real.exposure, owner_id=real.owner_id, archived=real.archived
            )
            moments[entry.index] = Moment(character, replay.real.settings)
        replay.follow(entry)
    return moments


def _first_settings(situation: Situation, span: Stretch) -> CampaignSettings:
    settings = situation.settings
    for past in reversed(span.pasts):
        if isinstance(change := past.entry.data, CampaignUpdatedDetail):
            settings = change.but(before=change.after, after=change.before).applied_to(settings)
    return settings


class _Replay:
    def __init__(
        self, situation: Situation, span: Stretch, fallen: Collection[int], rerolled: int | None, judged: bool
    ) -> None:
        self.situation, self.character = situation, span.first
        self.real = State(_first_settings(situation, span), characters={span.first.id: span.first})
        """Holds the character as it really was at each entry."""
        self.sealed = bool(span.first.unknown & (Unknown.SHEET | Unknown.LIFE))
        """Whether a verifier can follow only its conditions."""
        entries = [each.entry for each in span.pasts]
        self.entries = {each.index: each for each in entries}
        self.void = {*fallen, *(each.entry.index for each in span.pasts if each.voided)}
        again = [_rerolls(each) for each in entries if each.index not in self.void]
        self.undone = {each for each in (rerolled, *again) if each is not None}
        restored = [_rerolls(each) for each in entries if each.index in fallen]
        changed = [each for each in (*fallen, rerolled, *restored) if each is not None]
        self.changed_at = min(changed) if judged else situation.history.next_index()
        """Only what came after this entry can stand in the way. The rest has stood so far."""
        self.voids = {each.index for each in entries if each.kind is EntryKind.VOIDED}
        self.upkeep: defaultdict[int | None, list[tuple[int, EffectDetail]]] = defaultdict(list)
        for entry in entries:
            if isinstance(data := entry.data, EffectDetail) and _is_upkeep(entry):
                self.upkeep[data.follows].append((entry.index, data))
        self.rollers: dict[int | None, tuple[CharacterState, CharacterState]] = {}
        """The character at each roll, really and as replayed. A reroll is played from the first one's."""

    def follow(self, entry: LogEntry) -> None:
        pause()
        if isinstance(entry.data, EncounterDetail):
            for edge in edges_in(entry) if entry.index not in self.void else ():
                if edge.bearer_id == self.character.id:
                    self._pass(entry, edge)
            return
        before = self.real.characters[self.character.id]
        follows = entry.data.follows if isinstance(entry.data, EffectDetail | PlayedEffectDetail) else None
        if not (entry.index in self.void or {entry.index, follows} & self.voids or _is_upkeep(entry)):
            self._play(entry, before, undone=bool({entry.index, follows} & self.undone))
        apply(self.real, entry, entry.data.facts())

    def _play(self, entry: LogEntry, real: CharacterState, *, undone: bool) -> None:
        data, settings, dossier = entry.data, self.real.settings, self.character.dossier
        if isinstance(data, CharacterUpdatedDetail) and data.after.dossier:
            self.character = self.character.but(dossier=dossier.but(sheet=data.after.dossier.sheet))
        judged = entry.index > self.changed_at and not self.sealed
        self.rollers[entry.index] = both = self.rollers.get(_rerolls(entry), (real, self.character))
        is_moot = undone and isinstance(data, PlayedEffectDetail) and data.withheld
        if (
            judged
            and not is_moot
            and comes_out_otherwise(self.situation, settings, entry, self.entries, *both)
        ):
            raise Conflict(OTHERWISE, "index", name=real.name, index=entry.index)
        for change in intents_in(self.situation, entry, real.id):
            if change.part in (EffectPart.PRICE, EffectPart.GIFT) or (change.part is None and not undone):
                if judged:
                    self._require_possible(entry, change, real)
                is_played = isinstance(data, Played)
                self._make(without_lost_terms(self.character, change, entry.index) if is_played else change)

    def _require_possible(self, entry: LogEntry, change: Change, real: CharacterState) -> None:
        """Refuses an unclear change, a price or spending that cannot be paid, or a gift with no room."""
        character, settings = self.character, self.real.settings
        if is_unclear(entry, change, real, character, settings):
            raise Conflict(_UNCLEAR, "index", name=real.name, index=entry.index)
        if change.part is EffectPart.GIFT and overflows(character, change, settings) > overflows(
            real, change, settings
        ):
            raise Conflict(OTHERWISE, "index", name=real.name, index=entry.index)
        # A forced price of a secret sheet is written whole, and needs no more than it really took.
        parts = {each.part for each in entry.data.facts().effects}
        may_be_forced = change.part is EffectPart.PRICE and EffectPart.UNDOING not in parts
        if change.part or entry.kind is EntryKind.CHARACTER_ADJUSTED:
            for loss in change.resource_changes:
                held, had = (
                    sum(each.value for each in among(one.resources(settings), [loss.name]))
                    for one in (character, real)
                )
                if held < (min(had, -loss.change) if may_be_forced else -loss.change) and (
                    change.part or effect_on(character, change, settings).changes_anything
                ):
                    raise Conflict(_UNPAID, "index", name=real.name, resource=loss.name, index=entry.index)

    def _make(self, change: Change) -> None:
        settings = self.real.settings
        effect = effect_on(self.character, change.only_conditions if self.sealed else change, settings)
        self.character = apply_effect(self.character, effect, settings)

    def _pass(self, turn: LogEntry, edge: TurnEdge) -> None:
        """Plays the beginning or the end of a turn. A void count takes no round, and a void tick no life."""
        settings = self.real.settings
        if game := settings.game.files.with_abilities(settings.setup):
            real = self.real.characters[self.character.id]
            for name in set(self.character.conditions) - set(real.conditions):
                part = game.conditions.find(name)
                if (part and part.triggers) or any(
                    each.ends or each.each_turn for each in among(self.character.terms, [name])
                ):
                    raise Conflict(_UNROLLED, "index", name=real.name, condition=name, index=turn.index)
            given = {(each.name, each.given_at) for each in real.terms}
            for terms in self.character.terms if turn.referee > 3 and turn.index > self.changed_at else ():
                if (terms.rounds or terms.save) and (terms.name, terms.given_at) not in given:
                    raise Conflict(_UNROLLED, "index", name=real.name, condition=terms.name, index=turn.index)
            return
        if due := due_to_count(self.character.terms, edge, turn.referee):
            counts = [each for each in self.upkeep[turn.index] if each[1].cause is EffectCause.TURN_ENDS]
            spared: Sequence[ConditionTerms] = ()
            if counts:
                self.upkeep[turn.index].remove(counts[0])
                spared = counts[0][1].conditions if counts[0][0] in self.void else ()
            kept = among(due, [each.name for each in spared])
            self._make(counting(kept, edge, rounds=0))
            self._make(counting([each for each in due if each not in kept], edge))
        for terms in due_to_tick(self.character.terms, edge.moment, turn.referee) if edge.begins else ():
            self._make(ticking(terms, edge.moment, self._tick_of(turn, terms)))

    def _tick_of(self, turn: LogEntry, terms: ConditionTerms) -> int:
        """Returns the life that a condition gave as a turn began, by the dice that were rolled for it."""
        for index, tick in self.upkeep[turn.index]:
            same = [
                each for each in among(tick.conditions, [terms.name]) if each.each_turn == terms.each_turn
            ]
            if tick.rolled and same:
                self.upkeep[turn.index].remove((index, tick))
                return 0 if index in self.void else tick.rolled.total
        if turn.index <= self.changed_at:
            return 0
        raise Conflict(_UNROLLED, "index", name=self.character.name, condition=terms.name, index=turn.index)


def without_lost_terms(character: CharacterState, change: Change, index: int) -> Change:
    """Returns a change of an entry without its counting down of conditions that were never given."""
    held = {(each.name, each.given_at) for each in character.terms}
    kept = [
        each
        for each in change.condition_terms
        if each.given_at >= index or (each.name, each.given_at) in held
    ]
    lost = {each.name for each in change.condition_terms} - {each.name for each in kept}
    added = [each for each in change.added_conditions if each not in lost]
    return replace(change, added_conditions=added, condition_terms=kept)


def _is_upkeep(entry: LogEntry) -> bool:
    causes = EffectCause.TURN_BEGINS, EffectCause.TURN_ENDS
    return isinstance(entry.data, EffectDetail) and entry.data.cause in causes
