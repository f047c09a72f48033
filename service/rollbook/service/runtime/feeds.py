"""The end of each followed log, read once for all of this process's listeners."""

import asyncio
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rollbook.audit.tree import Tree
from rollbook.base.errors import Unavailable
from rollbook.base.shares import FairQueue, current_share
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.settings import CampaignSettings
from rollbook.service.runtime.background import cancel, repeat, surviving
from rollbook.service.runtime.notifier import Notifier
from rollbook.store import entries, heads, listening
from rollbook.store.database import Database
from rollbook.store.entries import EntryRow

POLL_SECONDS = 1
_POOLED_POLL_SECONDS = 0.2
"""Through a pooler no notification arrives."""
_KEPT_ENTRIES = 32
KEPT_BYTES = 64 * 1024
_CATCHING_UP_AT_ONCE = 2


@dataclass
class News:
    """A run of entries, and the campaign as it was when they were read."""

    head: heads.Head
    settings: CampaignSettings
    rows: list[EntryRow]
    shown: dict[Hashable, Any] = field(default_factory=dict)
    """What was made of an entry for one listener, kept for those who would be shown the same."""

    @property
    def size(self) -> int:
        return self.head.tree.size

    def holds(self, index: int) -> bool:
        return bool(self.rows) and self.rows[0].index <= index <= self.rows[-1].index

    @cached_property
    def receipt(self) -> str:
        return self.head.receipt()


def _shareable(kept: Sequence[EntryRow], fresh: Sequence[EntryRow]) -> list[EntryRow]:
    """Tokens and roles change only with a MEMBER_UPDATED entry, so no shared run reaches back over one.

    A listener that has yet to pass it must read for itself, which checks its token.
    """
    outdated = any(row.refers_to is not None for row in fresh)
    rows = [*(() if outdated else kept), *fresh][-_KEPT_ENTRIES:]
    while sum(row.size for row in rows[1:]) > KEPT_BYTES:
        del rows[0]
    changes = [place for place, row in enumerate(rows) if row.kind == EntryKind.MEMBER_UPDATED]
    return rows[changes[-1] + 1 :] if changes else rows


def _leads_to(old: Tree, fresh: Sequence[EntryRow], new: Tree) -> bool:
    grown = Tree(old.size, old.edge)
    for row in fresh:
        grown.append(row.leaf)
    return grown.edge == new.edge


class Feed:
    """One campaign's newest entries. It never waits for a listener, and keeps nothing for one."""

    def __init__(self, database: Database, campaign_id: str) -> None:
        self.news: News | None = None
        self.broken = False
        """The campaign was deleted, or a backup took the place of its log."""
        self.changed = asyncio.Event()
        self.notified = asyncio.Event()
        self.listeners = 0
        self._database = database
        self._campaign_id = campaign_id

    def wake_listeners(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    async def run(self) -> None:
        while self.listeners and not self.broken:
            self.notified.clear()
            # After a failure, the next poll notifies again.
            with surviving("Reading for listeners"):
                await self._read()
            await self.notified.wait()

    async def _read(self) -> None:
        opened = await heads.open_campaign(self._database, self._campaign_id, None)
        old = self.news
        if opened is None:
            self.broken = True
        elif old is None:
            self.news = News(opened.head, opened.settings, [])
        elif (tree := opened.head.tree).edge == old.head.tree.edge:
            return
        else:
            start = max(old.size, tree.size - _KEPT_ENTRIES)
            fresh = await entries.entries_between(self._database, self._campaign_id, start, tree.size)
            self.broken = start == old.size and not _leads_to(old.head.tree, fresh, tree)
            self.news = News(opened.head, opened.settings, _shareable(old.rows * (start == old.size), fresh))
        self.wake_listeners()


class Feeds:
    def __init__(self, database: Database, notifier: Notifier) -> None:
        self.ended = False
        self.catching_up = FairQueue(_CATCHING_UP_AT_ONCE)
        """Held by a listener that reads for itself, so that a crowd of them leaves connections for rolls."""
        self._database = database
        self._notifier = notifier
        self._feeds: dict[str, Feed] = {}
        self._watching: list[asyncio.Task[None]] = []
        self._reading: set[asyncio.Task[None]] = set()
        notifier.listeners.append(self._notify)

    @contextmanager
    def joined(self, campaign_id: str) -> Iterator[Feed]:
        feed = self._feeds.get(campaign_id)
        if feed is None or feed.broken:
            feed = self._feeds[campaign_id] = self._start(campaign_id)
        feed.listeners += 1
        try:
            yield feed
        finally:
            feed.listeners -= 1
            if not feed.listeners:
                feed.notified.set()
                if self._feeds.get(campaign_id) is feed:
                    del self._feeds[campaign_id]

    def end(self) -> None:
        self.ended = True
        for feed in self._feeds.values():
            feed.wake_listeners()

    async def close(self) -> None:
        self.end()
        await cancel([*self._watching, *self._reading])

    def _start(self, campaign_id: str) -> Feed:
        self._watching = self._watching or [
            asyncio.create_task(
                repeat("Listening", lambda: self._notifier.listen_to_others(self._notify), POLL_SECONDS)
            ),
            asyncio.create_task(repeat("Polling", self._poll, _POOLED_POLL_SECONDS)),
        ]
        feed = Feed(self._database, campaign_id)
        task = asyncio.create_task(feed.run())
        self._reading.add(task)
        task.add_done_callback(self._reading.discard)
        return feed

    def _notify(self, campaign_id: str) -> None:
        if feed := self._feeds.get(campaign_id):
            feed.notified.set()

    async def _poll(self) -> None:
        """Wakes the feeds whose logs have grown. It makes up for notifications that were lost."""
        if not self._database.pooled:
            await asyncio.sleep(POLL_SECONDS - _POOLED_POLL_SECONDS)
        if feeds := dict(self._feeds):
            current_share.set("polling")
            edges = {}
            with suppress(Unavailable):  # One lost shard fails it for all, so each feed looks for itself.
                edges = await listening.log_ends(self._database, feeds)
            for campaign_id, feed in feeds.items():
                if feed.news is None or feed.news.head.tree.edge != edges.get(campaign_id):
                    feed.notified.set()
