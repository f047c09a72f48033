"""Group commit: plain writes are played on what this process last saw, and saved if that is still so.

Nothing is decided from memory. Whatever is refused, repeated or turned away is played again under the lock.
"""

import asyncio
import logging
from dataclasses import dataclass, field

from cachetools import LRUCache

from rollbook.audit.tree import Tree
from rollbook.errors import Unavailable
from rollbook.log.access import Viewer
from rollbook.log.entry import Lane
from rollbook.log.state import State
from rollbook.shares import current_share
from rollbook.store.appending import Appendix, append_all
from rollbook.store.campaigns import Head
from rollbook.store.database import Database

logger = logging.getLogger(__name__)

_MOST_STATEMENTS = 2
"""At a time: while one waits for the disk, the next gathers."""
_MOST_REMEMBERED = 1000
"""Campaigns and their characters, together."""
_MOST_EACH = 100
"""Of one campaign's characters, encounters, tokens or counters."""
_WARINESS = 8

Seat = tuple[bytes, str | None]
"""The hash of a token, and whom it acts for."""


@dataclass(slots=True, eq=False)
class Known:
    """A campaign as this process last saw it."""

    saved: Head
    head: Head
    """After the writes that are not saved yet."""
    state: State
    viewers: dict[Seat, Viewer] = field(default_factory=dict)
    draws: dict[str, dict[Lane, int]] = field(default_factory=dict)
    """By entropy. One that is not here is taken to be new."""
    wariness: int = 0
    """How many more writes go by the lock, since another process has written here too."""
    is_spoilt: bool = False
    """Whether a write was turned away, so that `head` is not to be built on."""
    unsaved: list[tuple[Appendix, asyncio.Future[Head | None]]] = field(default_factory=list)

    def keep_draws(self, entropy: str, draws: dict[Lane, int]) -> None:
        if len(self.draws) > _MOST_EACH:
            self.draws = {key: each for key, each in self.draws.items() if key == self.head.entropy}
        self.draws[entropy] = draws


class Groups:
    """Its callers hold the campaign's turn to write."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: LRUCache[str, Known] = LRUCache(
            _MOST_REMEMBERED, lambda each: 1 + len(each.state.characters)
        )
        self._due: dict[Known, None] = {}
        self._saving: set[Known] = set()
        self._savers: set[asyncio.Task[None]] = set()

    def to_play_on(self, campaign_id: str, seat: Seat) -> Known | None:
        known = self._known.get(campaign_id)
        return known if known and seat in known.viewers and not (known.wariness or known.is_spoilt) else None

    def learn(self, before: Tree, head: Head, state: State) -> Known:
        """Takes note of a commit under the lock, which changed nothing but what `state` holds."""
        old = self._known.get(head.campaign_id)
        new = Known(head.copy(), head.copy(), State(state.settings))
        if old and (old.saved.tree.size, old.saved.tree.edge) != (before.size, before.edge):
            new.wariness = _WARINESS
        elif old:
            new.wariness = max(0, old.wariness - 1)
            if max(len(old.state.characters), len(old.state.encounters), len(old.viewers)) < _MOST_EACH:
                new.viewers = old.viewers
                new.state.characters.update(old.state.characters)
                new.state.encounters.update(old.state.encounters)
            if not old.is_spoilt and old.head.play_session == head.play_session:
                new.draws = old.draws
        new.state.characters.update(state.characters)
        new.state.encounters.update(state.encounters)
        if len(new.state.characters) > _MOST_EACH:
            new.state.characters = {}
        self._known[head.campaign_id] = new
        return new

    def forget(self, campaign_id: str) -> None:
        self._known.pop(campaign_id, None)

    async def settle(self, campaign_id: str) -> None:
        """Waits until the campaign's writes are saved or turned away."""
        if (known := self._known.get(campaign_id)) and known.unsaved:
            await asyncio.wait([known.unsaved[-1][1]])

    def submit(self, known: Known, appendix: Appendix) -> asyncio.Future[Head | None]:
        """Its result is the head that its group left, or None if the write was turned away.

        It fails with `Unavailable` if that is not known.
        """
        saved = asyncio.get_running_loop().create_future()
        if known.is_spoilt:
            saved.set_result(None)
            return saved
        known.head = appendix.after
        known.unsaved.append((appendix, saved))
        self._due[known] = None
        if len(self._savers) < _MOST_STATEMENTS:
            self._savers.add(asyncio.create_task(self._keep_saving()))
        return saved

    async def _keep_saving(self) -> None:
        current_share.set("groups")
        while group := {each: len(each.unsaved) for each in self._due if each not in self._saving}:
            for each in group:
                del self._due[each]
            self._saving.update(group)
            await self._save(group)
            self._saving.difference_update(group)
        self._savers.discard(asyncio.current_task())

    async def _save(self, group: dict[Known, int]) -> None:
        saved: set[str] = set()
        doubt = None
        try:
            saved = await append_all(
                self._database,
                ([each for each, _ in known.unsaved[:count]] for known, count in group.items()),
            )
        except Unavailable as error:
            doubt = error
        except Exception as error:
            # Postgres refused the statement. Under the lock, the write that caused it fails alone.
            logger.debug("A group of writes was refused: %s", type(error).__name__)
        for known, count in group.items():
            sent, known.unsaved = known.unsaved[:count], known.unsaved[count:]
            if is_saved := known.head.campaign_id in saved:
                known.saved = sent[-1][0].after
            for _, result in sent:
                if doubt:
                    result.set_exception(doubt)
                else:
                    result.set_result(known.saved if is_saved else None)
            if not is_saved:
                known.is_spoilt = True
                self._due.pop(known, None)
                while known.unsaved:
                    known.unsaved.pop(0)[1].set_result(None)
