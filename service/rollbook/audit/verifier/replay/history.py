"""Answering the referee's questions from the entries of an export that have been read."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple, cast

from rollbook.audit.seals import Written
from rollbook.audit.verifier.format.envelopes import typed
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.replay.knowledge import Knowledge
from rollbook.audit.verifier.replay.pasts import CharacterPasts
from rollbook.campaign.access import ONLOOKER, Audience, Viewer
from rollbook.campaign.details.base import Facts
from rollbook.campaign.details.campaign import CampaignUpdatedDetail
from rollbook.campaign.details.encounters import EncounterDetail
from rollbook.campaign.details.play_sessions import PlaySessionOpenedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState, Unknown
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.sheets import SecretSheet
from rollbook.referee.history import Cast, History, Latest, Past, Shut


class Mark(NamedTuple):
    """What a search needs of an entry."""

    kind: EntryKind
    rolled: bool
    audience: Audience
    encounter_id: str | None


shared_mark = lru_cache(maxsize=4096)(Mark)


class _Trail:
    """One subject's entries, in twelve bytes each, since a log may have millions."""

    def __init__(self) -> None:
        self._indexes = array("I")
        self._marks: list[Mark] = []

    def add(self, index: int, mark: Mark) -> None:
        self._indexes.append(index)
        self._marks.append(mark)

    def __contains__(self, index: int) -> bool:
        place = bisect_left(self._indexes, index)
        return place < len(self._indexes) and self._indexes[place] == index

    def backwards(self) -> Iterator[tuple[int, Mark]]:
        return zip(reversed(self._indexes), reversed(self._marks), strict=True)


class ExportHistory:
    """A `History` that sees through the eyes of `writer`."""

    def __init__(self, spool: EntrySpool, knowledge: Knowledge) -> None:
        self.writer = ONLOOKER
        self._spool = spool
        self._knowledge = knowledge
        self._voided: set[int] = set()
        self._voids: list[tuple[int, int]] = []
        """The index of each void, and of the entry that it strikes out."""
        self._outside: dict[str, int] = {}
        self._revealed: set[int] = set()
        self._referring: defaultdict[int, list[int]] = defaultdict(list)
        self._marks: defaultdict[str | None, _Trail] = defaultdict(_Trail)
        """By the acting character, and by the encounter. The openings of play sessions are under None."""
        self._mentions: defaultdict[str, _Trail] = defaultdict(_Trail)
        self._life: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        self._kinds: defaultdict[EntryKind, _Trail] = defaultdict(_Trail)
        """Of the entries that change the campaign, its things or an encounter."""
        self._pasts = CharacterPasts(knowledge, spool)
        self._session = self._session_start = 0
        self._read = lru_cache(maxsize=1024)(self._read_anew)

    def follow(self, entry: LogEntry, facts: Facts) -> None:
        mark, kind = self.follow_plain(entry, facts), entry.kind
        if isinstance(entry.data, (CampaignUpdatedDetail, EncounterDetail)) or facts.things:
            self._kinds[kind].add(entry.index, mark)
        self._pasts.follow(entry, facts)
        for effect in facts.effects if entry.referee < 3 and kind is not EntryKind.VOIDED else ():
            self._life[effect.character.id].append((entry.index, effect.life_change))
        if facts.refers_to is not None:
            if kind is EntryKind.VOIDED:
                self._voided.add(facts.refers_to)
                self._voids.append((entry.index, facts.refers_to))
            elif kind is EntryKind.REVEALED:
                self._revealed.add(facts.refers_to)
        elif isinstance(entry.data, PlaySessionOpenedDetail):
            self._session, self._session_start = entry.data.number, entry.index
            self._marks[None].add(entry.index, mark)

    def follow_plain(self, entry: LogEntry, facts: Facts) -> Mark:
        """Makes an entry findable, which is all that a plain one needs."""
        mark = shared_mark(entry.kind, bool(entry.dice), entry.audience, facts.encounter_id)
        self.follow_bare(entry.index, mark, facts.actor_id)
        for named in facts.targets:
            self._mentions[named.id].add(entry.index, mark)
        if facts.outside_key:
            self._outside[facts.outside_key] = entry.index
        if facts.refers_to is not None:
            self._referring[facts.refers_to].append(entry.index)
        return mark

    def follow_bare(self, index: int, mark: Mark, actor_id: str | None) -> None:
        """Makes an entry findable by its actor and its encounter, which is all that a bare roll needs."""
        if actor_id:
            self._marks[actor_id].add(index, mark)
            self._mentions[actor_id].add(index, mark)
        if mark.encounter_id:
            self._marks[mark.encounter_id].add(index, mark)
        self._pasts.reach(index)

    def load_characters(self, ids: Iterable[str | None]) -> None:
        """All that the export tells is in the state already."""

    def load_encounter(self, encounter_id: str) -> None:
        pass

    def load_members(self) -> None:
        pass

    def load_things(self) -> None:
        pass

    def is_whole(self) -> bool:
        return self._knowledge.complete

    def play_session(self) -> int:
        return self._session

    def _read_anew(self, index: int) -> tuple[LogEntry, Written]:
        if (body := self._spool.body(index)) is None:
            raise SecretSheet
        return typed(body), self._spool[index]

    def entry(self, index: int) -> Past | None:
        if not 0 <= index < len(self._spool) - 1:
            return None
        entry, written = self._read(index)
        audience = None if index in self._revealed else entry.audience
        return Past(entry, audience, index in self._voided, written.salt, written.body)

    def _standing(self, indexes: Iterable[int]) -> list[Past]:
        return [past for past in map(self.entry, indexes) if past and not past.voided]

    def pending(self) -> list[Past]:
        return self._standing(sorted(self._knowledge.state.pending))

    def referring_to(self, index: int) -> list[Past]:
        return self._standing(self._referring.get(index, ()))

    def latest(self, such: Latest) -> int | None:
        trail = (
            self._mentions[such.participant_id]
            if such.participant_id
            else self._marks[such.actor_id or such.encounter_id]
        )
        for index, mark in trail.backwards():
            if such.this_session and index < self._session_start:
                break
            readable = index in self._revealed or self.writer.may_open(mark.audience)
            if (
                mark.kind in such.kinds
                and mark.rolled >= such.rolled
                and readable
                and such.encounter_id in (None, mark.encounter_id)
                and index not in self._voided
                and (such.before is None or index < such.before)
            ):
                return index
        return None

    def holder_of(self, external_id: str) -> str | None:
        holder = self._knowledge.state.characters.get(self._knowledge.holders.get(external_id, ""))
        holds = holder and Unknown.SHEET not in holder.unknown and holder.dossier.external_id == external_id
        return holder.id if holder and holds and self.writer.sees_sheet(holder) else None

    def outside_roll(self, key: str) -> int | None:
        return self._outside.get(key)

    def next_index(self) -> int:
        return len(self._spool) - 1

    def since(self, start: int, kinds: Collection[EntryKind], character_id: str | None = None) -> list[Past]:
        trails = [self._mentions[character_id]] if character_id else [self._kinds[each] for each in kinds]
        indexes = {
            index
            for trail in trails
            for index, mark in takewhile(lambda each: each[0] >= start, trail.backwards())
            if mark.kind in kinds
        }
        return [past for past in map(self.entry, sorted(indexes)) if past]

    def shut_since(self, start: int, most: int) -> list[Shut]:
        """Returns none, since they lead only to refusals that earlier referees did not make."""
        return []

    def first_voided_since(self, start: int, character_id: str) -> int | None:
        voids = takewhile(lambda each: each[0] >= start, reversed(self._voids))
        own = self._mentions[character_id]
        return min((index for _, index in voids if index < start and index in own), default=None)

    def character_before(self, index: int, character_id: str) -> CharacterState:
        return self._pasts.before(index, character_id, self.next_index())

    def life_changes(self, character_id: str) -> list[tuple[int, int]]:
        """Returns each standing change of life with its index, for voids under referee 2."""
        return [each for each in self._life[character_id] if each[0] not in self._voided]

    def names_like(self, name: str, viewer: Viewer) -> list[str]:
        """Returns none, since names lead only to warnings, and to numbers that anybody could have typed."""
        return []

    def cast(self, owner_id: str | None = None) -> list[Cast]:
        """Returns none, since only typed commands ask, and the log holds what they came to."""
        return []

    def running(self) -> list[EncounterState]:
        return [each for each in self._knowledge.state.encounters.values() if not each.ended]


class _Gate:
    """Stands before a history. While it is shut, any question fails."""

    def __init__(self, history: History) -> None:
        self.is_shut = True
        self._history = history
        self.load_characters, self.load_encounter = history.load_characters, history.load_encounter

    def __getattr__(self, question: str) -> Any:
        if self.is_shut:
            raise LookupError(question)
        return getattr(self._history, question)


@contextmanager
def without_the_past(history: History) -> Iterator[History]:
    """Gives a history for rules that run before their turn. It answers only after the block."""
    yield cast(History, gate := _Gate(history))
    gate.is_shut = False
