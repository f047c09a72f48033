"""Holding an entry against what the referee would have written in its place."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial

from rollbook.audit.verifier.faults import EntryFault, Fault, require_same
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.replay.history import ExportHistory, Mark, without_the_past
from rollbook.audit.verifier.replay.knowledge import Knowledge
from rollbook.audit.verifier.replay.requests import ruling_for
from rollbook.audit.verifier.replay.versions import EntryVersions
from rollbook.audit.verifier.replay.zeros import FAILURES, holds_with_zeros
from rollbook.base.errors import Refusal
from rollbook.campaign.access import ONLOOKER, Viewer
from rollbook.campaign.details import read_detail
from rollbook.campaign.details.base import Facts
from rollbook.campaign.details.characters import CharacterCreatedDetail
from rollbook.campaign.details.plays import Played
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import Exposure, State, Unknown
from rollbook.dice.source import NO_FACES, EntryDice, ForcedDice, TypedFaces, WrongDice
from rollbook.games.framework.sheets import Named
from rollbook.referee.history import History
from rollbook.referee.interpreter.stage import game_with_abilities
from rollbook.referee.situation import Prepared, Ruling, Situation, Zeros
from rollbook.referee.ways_back import Unfounded

_SOURCE = "by the sheets, the dice and the rules"
_viewer = lru_cache(maxsize=1024)(Viewer)

_AtWork = tuple[Situation, Ruling, LogEntry]
"""A rule, and the entry that it wrote last."""


class Judge:
    def __init__(self, settings: CampaignSettings, spool: EntrySpool) -> None:
        self._knowledge = Knowledge(settings)
        self._state = self._knowledge.state
        self._history = ExportHistory(spool, self._knowledge)
        self._unfinished: _AtWork | None = None
        """The rule that wrote the entry before, and may owe another."""
        self._request = 0
        self._judged_ahead: dict[int, _AtWork] = {}

    def miss_an_entry(self) -> None:
        self.require_nothing_owed(but_sealed=True)
        self._knowledge.miss_an_entry()

    def require_nothing_owed(self, *, but_sealed: bool = False) -> None:
        """Fails if the latest entry set off another, where the log ends or goes on with a sealed one.

        If that one could be its secret part, the rule stays open for what it owes after it.
        """
        unfinished, self._unfinished = self._unfinished, None
        if unfinished and game_with_abilities(unfinished[0]):
            situation, ruling, last = unfinished
            situation.expect_sequel(-1)
            situation.is_next_shut = but_sealed
            try:
                owed = ruling.send(last)
                is_public = owed.audience is None and last.audience is None
                if is_public or (self._knowledge.complete and not but_sealed):
                    raise EntryFault(last.index, "calls for an entry after it, which is missing")
                self._unfinished = unfinished if owed.is_withheld else None
            except StopIteration:
                pass
            except Exception as error:
                raise _blamed(last.index, error) from error
            situation.is_next_shut = False

    @property
    def state(self) -> State:
        return self._state

    @property
    def open_request(self) -> int | None:
        """The index of the first entry of the rule that may owe another."""
        return self._request if self._unfinished else None

    def follow(
        self,
        entry: LogEntry,
        rules: EntryVersions | None,
        facts: Facts | None = None,
        *,
        trusted: bool = False,
    ) -> None:
        """Judges an entry, if rules are given, and applies it. No rule is held against a `trusted` one."""
        try:
            facts = facts or entry.data.facts()
            is_partial = not self._knowledge.complete and isinstance(entry.data, Played)
            if is_partial and entry.referee > 3:
                # What a sheet in doubt does to another secret sheet is kept back, and cannot be worked out.
                self._knowledge.miss_an_entry()
            unsure = self._knowledge.assume(entry, facts)
            try:
                if is_partial and getattr(entry.data, "withheld", False):
                    self.require_nothing_owed(but_sealed=True)
                    if rules:
                        self._judge_request(entry, rules, unsure)
                else:
                    self._judge(entry, rules, unsure)
            except Exception:
                if not trusted:
                    raise
            self._knowledge.follow(entry, facts)
            self._history.follow(entry, facts)
        except Exception as error:
            raise _blamed(entry.index, error) from error

    def follow_plain(
        self, entry: LogEntry, rules: EntryVersions | None, facts: Facts | None, *, trusted: bool
    ) -> None:
        """Follows an entry that `is_plain`, and so has nothing to assume or apply."""
        try:
            self._judge(entry, rules, unsure=False)
        except Exception as error:
            if not trusted:
                raise _blamed(entry.index, error) from error
        self._history.follow_plain(entry, facts or entry.data.facts())

    def judge_ahead(self, run: Iterable[tuple[LogEntry, EntryVersions]]) -> None:
        """Judges the requests behind the plain entries that come next, phase by phase, which is quicker.

        They all meet the present state. If one of them fails or looks back, each is left to its own turn.
        """
        self._judged_ahead = {}
        with suppress(Exception), without_the_past(self._history) as history:
            asked = [(self._situation(entry, rules, history), entry) for entry, rules in run]
            begun = [(each, ruling, entry) for each, entry in asked if (ruling := ruling_for(each, entry))]
            firsts = [next(ruling) for _, ruling, _ in begun]
            for (situation, _, entry), prepared in zip(begun, firsts, strict=True):
                _hold(situation, prepared, entry, unsure=False)
            self._judged_ahead = {at_work[2].index: at_work for at_work in begun}

    def pass_over(self, index: int, mark: Mark, actor_id: str | None) -> None:
        """Takes a plain roll on trust, which refers to no entry and names nobody but its actor."""
        self._unfinished = None
        self._history.follow_bare(index, mark, actor_id)

    def _judge(self, entry: LogEntry, rules: EntryVersions | None, unsure: bool) -> None:
        if self._continue(entry, rules, unsure) or not rules:
            return
        self._request = entry.index
        if at_work := self._judged_ahead.pop(entry.index, None):
            self._unfinished, self._history.writer = at_work, at_work[0].viewer
        else:
            self._judge_request(entry, rules, unsure)

    def _continue(self, entry: LogEntry, rules: EntryVersions | None, unsure: bool) -> bool:
        """Judges the entry as one that its forerunner's rule owed. Returns False if none was owed."""
        unfinished, self._unfinished = self._unfinished, None
        if not (unfinished and rules):
            return False
        situation, ruling, last = unfinished
        situation.claim = entry.data
        if is_typed := situation.viewer.is_gm and situation.version > 2:
            situation.faces = TypedFaces(entry.typed_faces) if entry.physical else NO_FACES
        try:
            prepared = ruling.send(last)
        except StopIteration:
            return False
        if prepared.audience is not None and entry.index > last.index + 1:
            return False  # It may have been one of the shut entries in between.
        for name in "member", "via":
            require_same(
                entry.index, name, getattr(entry, name), getattr(last, name), "by the entry before it"
            )

        def judge(zeros: Zeros) -> None:
            situation.zeros, situation.faces = zeros, TypedFaces(entry.typed_faces if is_typed else ())
            _hold(situation, prepared, entry, unsure)

        try:
            _hold(situation, prepared, entry, unsure)
        except FAILURES:
            if not holds_with_zeros(self._state, entry, judge):
                raise
        self._unfinished = situation, ruling, entry
        return True

    def _judge_request(self, entry: LogEntry, rules: EntryVersions, unsure: bool) -> None:
        def judge(asked: LogEntry, unsure: bool, zeros: Zeros = frozenset()) -> None:
            situation = self._situation(entry, rules, self._history)
            situation.zeros, self._history.writer = zeros, situation.viewer
            if ruling := ruling_for(situation, asked):
                _hold(situation, next(ruling), entry, unsure)
                self._unfinished = situation, ruling, entry

        try:
            judge(entry, unsure)
        except FAILURES:
            if holds_with_zeros(self._state, entry, partial(judge, entry, unsure)):
                return
            if not (rules.referee == 1 and (original := self._original_of(entry))):
                raise
            judge(replace(entry, data=entry.data.but(copied_from=original)), True)

    def _situation(self, entry: LogEntry, rules: EntryVersions, history: History) -> Situation:
        member = self._state.members.get(entry.member or "")
        writer = (
            _viewer(entry.member, member.role, entry.via, member.delegate or bool(entry.via))
            if member
            else ONLOOKER
        )
        new_id = partial(self._new_id, entry)
        return Situation(
            self._state, writer, history, new_id, rules.game, rules.referee, rules.notation, claim=entry.data
        )

    def _original_of(self, entry: LogEntry) -> str | None:
        """Returns the character that an entry may be a copy of. Version 1 wrote a copy as a creation."""
        if not isinstance(created := entry.data, CharacterCreatedDetail) or not created.after.dossier:
            return None
        copy, sheet = created.after, created.after.dossier.sheet
        for each in self._state.characters.values():
            alike = Unknown.SHEET in each.unknown or each.dossier.sheet == sheet
            if alike and (each.owner_id, each.exposure) == (copy.owner_id, copy.exposure):
                return each.id
        if self._knowledge.complete or copy.exposure is Exposure.OPEN:
            return None
        self._knowledge.assume_of(unseen := Named(id="unseen", name=""), entry)
        return unseen.id

    def _new_id(self, entry: LogEntry) -> str:
        facts = entry.data.facts()
        told: str = facts.actor_id or facts.encounter_id or getattr(entry.data, "id", "")
        if told in self._state.characters or told in self._state.encounters:
            raise EntryFault(entry.index, f"gives something new the id {told}, which is taken")
        return told


def _hold(situation: Situation, prepared: Prepared, entry: LogEntry, unsure: bool) -> None:
    """Plays what a rule has prepared on the entry's dice, and requires that to give the entry."""
    recorded = ForcedDice(entry.dice[entry.physical :])
    dice = EntryDice(situation.faces, recorded.draw)
    expected = prepared.play(dice)
    index, data = entry.index, entry.data
    require_same(index, "kind", data.kind, expected.kind, _SOURCE)
    if data.__dict__ != expected.__dict__:
        require_same(index, "data", data, expected, _SOURCE)
        if read_detail(data.kind, data.model_dump(mode="json")) != data:  # Such as an index of 0.
            raise EntryFault(index, "has an empty member, which Rollbook would have left out")
    recorded.finish()
    situation.faces.finish()
    require_same(index, "dice", entry.dice, tuple(dice.drawn), _SOURCE)
    if not (unsure and entry.audience is not None and prepared.audience is not None):
        require_same(index, "audience", entry.audience, prepared.audience, _SOURCE)


def _blamed(index: int, error: Exception) -> Fault:
    """The rules trust what they are given, so a forged entry can make them fail in any way at all."""
    match error:
        case Fault():
            return error
        case Unfounded():
            return EntryFault(index, str(error))
        case WrongDice():
            return EntryFault(index, f"has the wrong dice: {error}")
        case Refusal():
            return EntryFault(index, f"is against the rules: {error.message.rstrip('.')}")
    return EntryFault(index, f"holds values that the rules cannot play ({type(error).__name__})")
