"""A campaign that is held in memory, where the referee's rules are played with forced dice."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from rollbook.base.errors import InvalidInput
from rollbook.base.language import Phrase
from rollbook.campaign.access import Viewer
from rollbook.campaign.apply import apply
from rollbook.campaign.details.base import Facts
from rollbook.campaign.details.rolls import CheckRequestedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.requests import StandingRequest
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState, Exposure, Membership, Role, State
from rollbook.dice.source import EntryDice, TypedFaces
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.names import fold_name
from rollbook.referee.forms import naming_fields
from rollbook.referee.history import Cast, Latest, Past, Shut
from rollbook.referee.secrecy import begin
from rollbook.referee.situation import Ruling, Situation

T = TypeVar("T")

GM = Viewer("gm", Role.GM)
_TOO_FEW = Phrase(
    "Too few faces: {given} given, and the next die is a d{sides}.",
    "Не хватает граней: задано {given}, а следующая кость — d{sides}.",
)


class _Row(NamedTuple):
    entry: LogEntry
    facts: Facts
    characters_before: dict[str, CharacterState]


class MemoryHistory:
    """A `History` of one play session, which sees through the eyes of `writer`."""

    def __init__(self, state: State) -> None:
        self.writer = GM
        self._state = state
        self._rows: list[_Row] = []
        self._voids: dict[int, int] = {}
        """The index of each void entry's void."""
        self._revealed: set[int] = set()

    def add(self, entry: LogEntry) -> None:
        """Appends an entry, and applies it to the state."""
        facts = entry.data.facts()
        self._rows.append(_Row(entry, facts, dict(self._state.characters)))
        apply(self._state, entry, facts)
        if facts.refers_to is not None and entry.kind is EntryKind.VOIDED:
            self._voids[facts.refers_to] = entry.index
        elif facts.refers_to is not None and entry.kind is EntryKind.REVEALED:
            self._revealed.add(facts.refers_to)

    def _past(self, row: _Row) -> Past:
        entry = row.entry
        audience = None if entry.index in self._revealed else entry.audience
        return Past(entry, audience, entry.index in self._voids, None, None)

    def load_characters(self, ids: Iterable[str | None]) -> None:
        """All of them are in the state already."""

    def load_encounter(self, encounter_id: str) -> None:
        pass

    def load_members(self) -> None:
        pass

    def load_things(self) -> None:
        pass

    def is_whole(self) -> bool:
        return True

    def entry(self, index: int) -> Past | None:
        return self._past(self._rows[index]) if 0 <= index < len(self._rows) else None

    def pending(self) -> list[Past]:
        return [self._past(row) for row in self._rows if self._waits(row.entry)]

    def _waits(self, entry: LogEntry) -> bool:
        if not isinstance(entry.data, CheckRequestedDetail):
            return entry.index in self._state.pending
        states = [*(row.characters_before for row in self._rows[entry.index + 1 :]), self._state.characters]
        since = ((who, state[who].conditions) for state in states for who in state)
        referring = (each.entry for each in self.referring_to(entry.index))
        standing = StandingRequest.of(
            entry, referring, voided=entry.index in self._voids, in_open_session=True
        )
        return bool(standing.awaited(entry.data.asked_while, since))

    def referring_to(self, index: int) -> list[Past]:
        pasts = (self._past(row) for row in self._rows[index:] if row.facts.refers_to == index)
        return [each for each in pasts if not each.voided]

    def latest(self, such: Latest) -> int | None:
        for row in reversed(self._rows[: such.before]):
            past, facts = self._past(row), row.facts
            if (
                past.entry.kind in such.kinds
                and not past.voided
                and self.writer.may_open(past.audience)
                and bool(past.entry.dice) >= such.rolled
                and such.actor_id in (None, facts.actor_id)
                and such.encounter_id in (None, facts.encounter_id)
                and _involves(row, such.participant_id)
            ):
                return past.entry.index
        return None

    def holder_of(self, external_id: str) -> str | None:
        seen = filter(self.writer.sees_sheet, self._state.characters.values())
        return next((each.id for each in seen if each.dossier.external_id == external_id), None)

    def outside_roll(self, key: str) -> int | None:
        entries = (each.entry for each in self._rows)
        return next((each.index for each in entries if each.data.facts().outside_key == key), None)

    def next_index(self) -> int:
        return len(self._rows)

    def play_session(self) -> int:
        return 1

    def since(self, start: int, kinds: Collection[EntryKind], character_id: str | None = None) -> list[Past]:
        rows = self._rows[start:]
        return [self._past(row) for row in rows if row.entry.kind in kinds and _involves(row, character_id)]

    def shut_since(self, start: int, most: int) -> list[Shut]:
        shut = (row for row in self._rows[start:] if not self.writer.may_open(self._past(row).audience))
        return [Shut(row.entry.index, row.entry.kind, row.facts.refers_to) for row in shut][:most]

    def first_voided_since(self, start: int, character_id: str) -> int | None:
        voided = (index for index, void in self._voids.items() if index < start <= void)
        return min((index for index in voided if _involves(self._rows[index], character_id)), default=None)

    def character_before(self, index: int, character_id: str) -> CharacterState:
        return self._rows[index].characters_before[character_id]

    def _in_play(self, viewer: Viewer) -> list[CharacterState]:
        return [
            each for each in self._state.characters.values() if viewer.knows_of(each) and not each.archived
        ]

    def names_like(self, name: str, viewer: Viewer) -> list[str]:
        names = (fold_name(each.name) for each in self._in_play(viewer))
        return [each for each in names if each.startswith(fold_name(name))]

    def cast(self, owner_id: str | None = None) -> list[Cast]:
        known = self._in_play(self.writer)
        return [
            Cast(each.id, each.name, each.owner_id, each.exposure is Exposure.HIDDEN and not each.owner_id)
            for each in known
            if owner_id in (None, each.owner_id)
        ]

    def running(self) -> list[EncounterState]:
        return [each for each in self._state.encounters.values() if not each.ended]


def _involves(row: _Row, character_id: str | None) -> bool:
    return character_id is None or any(each.id == character_id for each in row.facts.participants)


class MemoryTable:
    """Plays rules as the server does, but is told what every die shows."""

    def __init__(self, settings: CampaignSettings) -> None:
        self.state = State(settings, {"gm": Membership(role=Role.GM, revoked=False)})
        self.history = MemoryHistory(self.state)
        self._ids = map(str, itertools.count(1))

    def add_player(self) -> Viewer:
        self.state.members[member_id := next(self._ids)] = Membership(role=Role.PLAYER, revoked=False)
        return Viewer(member_id, Role.PLAYER)

    def situation(self, viewer: Viewer = GM) -> Situation:
        self.history.writer = viewer
        return Situation(self.state, viewer, self.history, self._ids.__next__, self.state.settings.game)

    def play(
        self,
        rule: Callable[[Situation, T], Ruling],
        request: T,
        viewer: Viewer = GM,
        faces: Sequence[int] = (),
        further: Callable[[int], int] | None = None,
    ) -> list[LogEntry]:
        """Records all that a rule yields. The faces are as printed, and `further` rolls any die after them.

        A refusal of the faces may come when the state has changed already. It has the field `faces`.
        """

        def too_few(sides: int) -> int:
            raise InvalidInput(_TOO_FEW, "faces", given=len(faces), sides=sides)

        situation, typed, entries = (
            self.situation(viewer),
            TypedFaces(faces, as_printed=True),
            list[LogEntry](),
        )
        with naming_fields(situation.forms):
            ruling, prepared = begin(situation, rule, request)
        with suppress(StopIteration):
            while True:
                detail = prepared.play(dice := EntryDice(typed, further or too_few))
                index, drawn = self.history.next_index(), tuple(dice.drawn)
                entries.append(
                    LogEntry(index, "", viewer.member_id, detail, drawn, audience=prepared.audience)
                )
                self.history.add(entries[-1])
                prepared = ruling.send(entries[-1])
        typed.finish()
        return entries
