"""Group commit: plain writes are played on a cache of their campaign, and saved in batches if it was right.

Nothing is decided from the cache. Whatever is refused or repeated is played again under the lock, and so is
what is rejected, unless all that happened is that another process made plain writes too.
"""

import asyncio
import logging
from dataclasses import dataclass, field, replace
from functools import partial

from cachetools import LRUCache

from rollbook.base.errors import Unavailable
from rollbook.campaign.access import Viewer
from rollbook.campaign.entry import Lane
from rollbook.campaign.state import State
from rollbook.service.runtime.batches import Batches, batch_size
from rollbook.service.runtime.crowds import crowd
from rollbook.service.runtime.reservations import Reservations
from rollbook.store.appending import UnsavedWrite, append_batch
from rollbook.store.database import Database
from rollbook.store.heads import Head
from rollbook.store.reservations import LogEnd

logger = logging.getLogger(__name__)

_MOST_CACHED = 1000
"""Campaigns and their characters, together."""
_MOST_EACH = 100
"""Of one campaign's characters, encounters, tokens or counters."""
_MOST_BYTES = 8000
"""Of a write. A campaign's larger ones would slow every batch, so after one the next few go by the lock."""
_WARY_WRITES = 8
"""For so many writes after another process has written to a campaign, it is expected to again."""
_NO_DRAWS = dict.fromkeys(Lane, 0)

Credentials = tuple[bytes, str | None]
"""The hash of a token, and whom it acts for."""
Saving = asyncio.Future[Head | None]
"""The head that a write's batch left, or None if the write was rejected."""


@dataclass(slots=True, eq=False)
class CachedCampaign:
    """A campaign as this process last saw it."""

    saved: Head
    head: Head
    """After the writes that are not saved yet."""
    state: State
    viewers: dict[Credentials, Viewer] = field(default_factory=dict)
    draws: dict[str, dict[Lane, int]] = field(default_factory=dict)
    """By entropy. One that is not here is taken to be new."""
    early_draws: dict[str, dict[Lane, int]] = field(default_factory=dict)
    """The same, with the draws of the writes that wait for their turn."""
    backoff: int = 0
    """How many more writes go by the lock, since they are likely to be large, or the cache wrong."""
    shared: int = 0
    """How many more writes first reserve the log, since another process makes plain ones too."""
    reserving: asyncio.Future[LogEnd | None] | None = None
    """The reservation that the queued writes wait for."""
    is_stale: bool = False
    """Whether `head` is not to be built on."""
    unsaved: list[tuple[UnsavedWrite, Saving]] = field(default_factory=list)

    def draws_for(self, entropy: str) -> dict[Lane, int]:
        return self.draws.get(entropy, _NO_DRAWS)

    def draws_ahead(self, entropy: str, *, afresh: bool) -> dict[Lane, int]:
        """Returns the counters that queued writes share. The first in the queue starts them `afresh`."""
        if afresh or len(self.early_draws) > _MOST_EACH:
            self.early_draws = {}
        return self.early_draws.setdefault(entropy, dict(self.draws_for(entropy)))

    def keep_draws(self, entropy: str, draws: dict[Lane, int]) -> None:
        if len(self.draws) > _MOST_EACH:
            self.draws = {key: each for key, each in self.draws.items() if key == self.head.entropy}
        self.draws[entropy] = draws

    async def catch_up(self) -> None:
        """Waits for the reservation, if there is one, and takes in the plain writes of other processes."""
        if reserving := self.reserving:
            end = await reserving
            if self.reserving is reserving:
                self.reserving = None
                self._move_to(end)

    def _move_to(self, end: LogEnd | None) -> None:
        """Goes on from where the log now ends. It is stale if more than plain writes has happened."""
        if end is None or end.last_change != self.saved.last_change:
            self.shared, self.is_stale = 0, True
        elif end.tree == self.saved.tree:
            self.shared = max(0, self.shared - 1)
        else:
            self.saved = self.head = replace(self.saved, tree=end.tree, time=end.time)
            self.draws = {self.head.entropy: end.draws}
            self.shared, self.is_stale = _WARY_WRITES, False

    def next_writes(self) -> list[UnsavedWrite]:
        return [write for write, _ in self.unsaved[: batch_size(len(self.unsaved))]]

    def take_results(self, count: int) -> list[Saving]:
        """Removes the oldest unsaved writes, and returns what their callers wait for."""
        taken, self.unsaved = self.unsaved[:count], self.unsaved[count:]
        return [result for _, result in taken]

    def reject_unsaved(self) -> None:
        self.is_stale = True
        for result in self.take_results(len(self.unsaved)):
            result.set_result(None)


class Groups:
    """Caches campaigns, and saves their plain writes in batches. A write is added only in its turn."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache: LRUCache[str, CachedCampaign] = LRUCache(
            _MOST_CACHED, lambda each: 1 + len(each.state.characters)
        )
        # While one statement waits for the disk, the next gathers.
        self._saving = Batches(database, self._save, lambda cached: len(cached.unsaved), at_once=2)
        self._awaited: set[Saving] = set()
        """Those for which a reservation, or a write under the lock, is waiting."""
        self._reservations = Reservations(database, self.wait_until_saved)

    async def usable_cache(
        self, campaign_id: str, credentials: Credentials, *, in_turn: bool
    ) -> CachedCampaign | None:
        cached = self._cache.get(campaign_id)
        if not cached or cached.backoff or credentials not in cached.viewers:
            return None
        if in_turn and (cached.is_stale or (cached.shared and not cached.unsaved)):
            cached.reserving = self._reservations.reserve(campaign_id, is_shared=bool(cached.shared))
        if cached.is_stale:
            await cached.catch_up()
        return None if cached.is_stale else cached

    def is_current(self, cached: CachedCampaign) -> bool:
        """Returns whether nothing but plain writes is known to have happened since the cache was made."""
        return not cached.is_stale and self._cache.get(cached.head.campaign_id) is cached

    def fill_state(self, head: Head, state: State) -> None:
        """Gives a write under the lock the cached characters and encounters, unless any may have changed."""
        cached = self._cache.get(head.campaign_id)
        if cached and cached.saved.last_change == head.last_change:
            state.take_from(cached.state)

    def update_cache(self, before: Head, head: Head, state: State) -> CachedCampaign:
        """Caches a commit under the lock, which changed nothing but what `state` holds."""
        old = self._cache.get(head.campaign_id)
        new = CachedCampaign(head.copy(), head.copy(), State(state.settings))
        if old and old.saved.last_change != before.last_change:
            new.backoff = _WARY_WRITES
        elif old:
            grew = old.saved.tree != before.tree
            new.backoff, new.shared = max(0, old.backoff - 1), _WARY_WRITES if grew else old.shared
            if len(old.viewers) < _MOST_EACH:
                new.viewers = old.viewers
            if not (grew or old.is_stale) and old.head.play_session == head.play_session:
                new.draws = old.draws
        if max(len(state.characters), len(state.encounters)) <= _MOST_EACH:
            new.state.take_from(state)
        self._cache[head.campaign_id] = new
        return new

    def drop_cache(self, campaign_id: str) -> None:
        self._cache.pop(campaign_id, None)

    async def wait_until_saved(self, campaign_id: str) -> None:
        """Waits until the campaign's writes are saved or rejected."""
        if (cached := self._cache.get(campaign_id)) and cached.unsaved:
            self._awaited.add(last := cached.unsaved[-1][1])
            last.add_done_callback(self._awaited.discard)
            await asyncio.wait([last])

    def submit(self, cached: CachedCampaign, write: UnsavedWrite, size: int) -> Saving:
        """Queues a write. The result fails with `Unavailable` if it is not known whether that was saved."""
        saved = asyncio.get_running_loop().create_future()
        if cached.is_stale:
            saved.set_result(None)
            return saved
        cached.head = write.after
        if size > _MOST_BYTES:
            cached.backoff = _WARY_WRITES
        cached.unsaved.append((write, saved))
        self._saving.add(write.after.campaign_id, cached)
        return saved

    async def _save(self, batch: dict[str, CachedCampaign]) -> None:
        writes = {key: each.next_writes() for key, each in batch.items() if each.unsaved}
        crowd.count(sum(map(len, writes.values())))
        saved: set[str] = set()
        outage = None
        try:
            saved = await append_batch(self._database, writes) if writes else saved
        except Unavailable as error:
            outage = error
        except Exception as error:
            # Postgres refused the statement. Under the lock, the write that caused it fails alone.
            logger.debug("A group of writes was refused: %s", type(error).__name__)
        answers: list[tuple[Saving, Head]] = []
        for campaign_id, sent in writes.items():
            cached = batch[campaign_id]
            if campaign_id in saved:
                cached.saved = sent[-1].after
                answers += [(result, cached.saved) for result in cached.take_results(len(sent))]
                if cached.unsaved:
                    self._saving.add(campaign_id, cached)
                continue
            if outage:
                for result in cached.take_results(len(sent)):
                    result.set_exception(outage)
            cached.reject_unsaved()
        if self._awaited:
            _answer(answers)
        else:  # The next batch is sent first, so that Postgres works on it while this one is answered.
            crowd.let_pass(partial(_answer, answers), until=self._saving.is_working)


def _answer(answers: list[tuple[Saving, Head]]) -> None:
    for result, head in answers:
        result.set_result(head)
