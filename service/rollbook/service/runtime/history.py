"""Answering the referee's questions from the database."""

import bisect
import weakref
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from rollbook.base.shares import paced
from rollbook.campaign.access import Viewer
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState, Role
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.names import fold_name
from rollbook.referee.history import Cast, Latest, Past, Shut
from rollbook.store import characters, encounters, entries, members, things
from rollbook.store.entries import EntryRow
from rollbook.store.searches import Criteria, Search
from rollbook.store.statement import Executor

if TYPE_CHECKING:
    from rollbook.service.runtime.reader import Reader

T = TypeVar("T")


class NotLoaded(Exception):
    """Stops a rule, which is pure and cannot wait. It is started again once `load` has run."""

    def __init__(self, load: Callable[[], Awaitable[None]]) -> None:
        self.load = load


class StoredHistory:
    """A `History` that keeps each answer for the rest of its request."""

    def __init__(self, reader: "Reader") -> None:
        self._reader: Reader = weakref.proxy(reader)  # A cycle would wait for the garbage collector.
        self._state = reader.state
        self._answers: dict[Hashable, Any] = {}
        self._sought: set[str | None] = {None}
        self.has_told_size = False
        """Whether an answer depended on how long the log is."""

    def _loaded(self, question: Hashable, fetch: Callable[..., Awaitable[T]]) -> T:
        async def load() -> None:
            self._answers[question] = await fetch(self._reader.db, self._reader.campaign_id)

        if question not in self._answers:
            raise NotLoaded(load)
        return self._answers[question]  # type: ignore[no-any-return]

    def _past(self, row: EntryRow) -> Past:
        if row.pending:
            self._state.pending.add(row.index)
        audience = None if row.audience is None else tuple(row.audience)
        return Past(row.read(), audience, row.voided, row.salt, row.body)

    def _entries(self, fetch: Callable[..., Awaitable[list[EntryRow]]], *arguments: Hashable) -> list[Past]:
        async def read(db: Executor, campaign_id: str) -> list[Past]:
            return list(map(self._past, await fetch(db, campaign_id, *arguments)))

        return self._loaded((fetch, *arguments), read)

    def load_characters(self, ids: Iterable[str | None]) -> None:
        async def load() -> None:
            reader = self._reader
            for each in await characters.characters_by_id(
                reader.db, reader.campaign_id, reader.game, missing
            ):
                self._state.characters.setdefault(each.id, each)
            self._sought |= missing

        if missing := set(filter(None, ids)).difference(self._state.characters) - self._sought:
            raise NotLoaded(load)

    def load_encounter(self, encounter_id: str) -> None:
        if encounter_id not in self._state.encounters and (
            found := self._loaded(
                ("encounter", encounter_id), partial(encounters.encounter_by_id, encounter_id=encounter_id)
            )
        ):
            self._state.encounters[encounter_id] = found

    def load_members(self) -> None:
        for row in self._loaded("members", members.all_members):
            self._state.members.setdefault(row.id, row.membership)

    def load_things(self) -> None:
        async def read(db: Executor, campaign_id: str) -> None:
            self._state.things = await things.things_of(db, campaign_id)

        self._loaded("things", read)

    def is_whole(self) -> bool:
        return True

    def entry(self, index: int) -> Past | None:
        exists = 0 <= index < self.next_index()
        return self._entries(entries.entries_between, index, index + 1)[0] if exists else None

    def pending(self) -> list[Past]:
        if self._reader.head.idle_at == self.next_index():
            self._answers[entries.pending_entries,] = []
        return self._entries(entries.pending_entries)

    def referring_to(self, index: int) -> list[Past]:
        return self._entries(entries.entries_referring_to, index)

    def latest(self, such: Latest) -> int | None:
        criteria = Criteria(
            kinds=tuple(such.kinds),
            character_id=such.actor_id or such.participant_id,
            actor_id=such.actor_id,
            encounter_id=such.encounter_id,
            play_session=self._reader.head.play_session if such.this_session else None,
            rolled=such.rolled or None,
            voided=False,
        )
        row = self._loaded(
            ("latest", criteria, such.before),
            lambda db, _: self._reader.search(criteria).newest(db, such.before),
        )
        return row.index if row else None

    def holder_of(self, external_id: str) -> str | None:
        find = partial(characters.holder_of_external_id, external_id=external_id, viewer=self._reader.viewer)
        return self._loaded(("holder", external_id), find)

    def outside_roll(self, key: str) -> int | None:
        return self._loaded(("outside", key), partial(entries.index_of_outside_roll, key=key))

    def next_index(self) -> int:
        self.has_told_size = True
        return self._reader.size

    def play_session(self) -> int:
        return self._reader.head.play_session

    def since(self, start: int, kinds: Collection[EntryKind], character_id: str | None = None) -> list[Past]:
        criteria = Criteria(kinds=tuple(sorted(kinds)), character_id=character_id)

        async def read(db: Executor, campaign_id: str) -> list[Past]:
            size = self._reader.size
            rows = await Search(campaign_id, size, Viewer(None, Role.GM), criteria).page(
                db, size, start=start
            )
            return [self._past(row) async for row in paced(rows)]

        return self._loaded((criteria, start), read)

    def shut_since(self, start: int, most: int) -> list[Shut]:
        fetch = partial(entries.shut_since, viewer=self._reader.viewer, start=start, most=most)
        return [Shut(*row) for row in self._loaded(("shut", start, most), fetch)]

    def first_voided_since(self, start: int, character_id: str) -> int | None:
        fetch = partial(entries.first_voided_since, start=start, character_id=character_id)
        return self._loaded(("voided", start, character_id), fetch)

    def character_before(self, index: int, character_id: str) -> CharacterState:
        game = self._reader.game
        fetch = partial(characters.character_as_of, system=game, character_id=character_id, index=index - 1)
        character = self._loaded(("before", index, character_id), fetch)
        assert character
        return character

    def cast(self, owner_id: str | None = None) -> list[Cast]:
        search = characters.CharacterSearch(self._reader.campaign_id, self._reader.viewer, owner_id=owner_id)
        return self._loaded(search, lambda db, _: search.cast(db))

    def names_like(self, name: str, viewer: Viewer) -> list[str]:
        search = characters.CharacterSearch(self._reader.campaign_id, viewer)
        if search not in self._answers:
            search = replace(search, name=name)
        found = self._loaded(search, lambda db, _: search.cast(db))
        if ("folded", search) not in self._answers:
            self._answers["folded", search] = sorted(fold_name(each.name) for each in found)
        names, start = self._answers["folded", search], fold_name(name)
        return list(names[bisect.bisect_left(names, start) : bisect.bisect_left(names, start + "\U0010ffff")])

    def running(self) -> list[EncounterState]:
        found = self._loaded(
            "running", lambda db, campaign: encounters.encounters_after(db, campaign, False, -1, 100)
        )
        return [self._state.encounters.setdefault(each.id, each) for _, each in found]
