"""A plain write in the making, on the cache of its campaign.

It may begin before its turn, so that a busy campaign's writes keep in step. Its dice wait only for the log's
reservation, if there is one, and are drawn as if the writes ahead had finished. Its first entry waits for the
turn, and is recorded only if the same would have been played then. So its dice are those that it would have
got by waiting, however they or anybody's have fallen.
"""

from collections.abc import Awaitable
from typing import NoReturn

from rollbook.base.shares import UNSLICED_SECONDS, give_way
from rollbook.campaign.entry import Draw
from rollbook.service.runtime.crowds import crowd
from rollbook.service.runtime.groups import CachedCampaign
from rollbook.service.runtime.queue import Place, last_in_queue
from rollbook.service.runtime.reader import Reader
from rollbook.service.runtime.writer import Writer


class CacheMiss(Exception):
    """The write needs something that is not cached, or was begun on what no longer holds."""


class _NoDatabase:
    async def run(self, *_: object, **__: object) -> NoReturn:
        raise CacheMiss


async def _then_give_way(in_step: Awaitable[None]) -> None:
    """Keeps one campaign's many writes, each of which is short, from holding up the others together."""
    await in_step
    await give_way(UNSLICED_SECONDS)


class GroupWriter(Writer):
    def __init__(
        self, reader: Reader, cached: CachedCampaign, entropy: str, place: Place, *, in_step: bool
    ) -> None:
        reader.db = _NoDatabase()
        reader.state.take_from(cached.state)
        super().__init__(reader, dict(cached.draws_for(entropy)))
        self._cached, self._entropy, self._place, self._in_step = cached, entropy, place, in_step

    def end_phase(self) -> Awaitable[None]:
        """Lets other writes catch up, unless this one is long, or the next in its queue is waiting for it."""
        in_step = crowd.keep_in_step(self._in_step and len(self.rows) <= 1)
        return in_step if self._place.has_turn and not self._cached.unsaved else _then_give_way(in_step)

    async def _before_first_dice(self) -> None:
        await self._cached.catch_up()
        self.draws = self._cached.draws_ahead(self._entropy, afresh=self._place.has_turn)

    async def _before_first_entry(self, draw: Draw | None) -> None:
        await self._place.wait_for_turn()
        self._in_step &= last_in_queue(self.reader.campaign_id) is self._place
        reader, cached = self.reader, self._cached
        draws = cached.draws_for(self._entropy)
        if (
            not reader.service.groups.is_current(cached)
            or cached.reserving  # It was made after these dice.
            or (draw and draw.n != draws[draw.lane])
            or (reader.history.has_told_size and reader.size != cached.head.tree.size)
        ):
            raise CacheMiss
        reader.head = cached.head.copy()
        self.ledger.start_at(reader.head)
        self.about = reader.size
        self.draws = draws | ({draw.lane: draw.n + 1} if draw else {})
