"""The entries that were read lately, with the texts that were made of them.

An entry's bytes never change, and its marks change only together with a new entry. So a page asks Postgres
for the hash and the marks of each of its entries, and reads whole only those that are not kept. What a search
found holds for as long as the log ends there, and is not asked again. All that is true whichever process
writes, and whatever backup is restored.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter

from cachetools import LRUCache
from sqlalchemy import LargeBinary, func

from rollbook.audit.tree import HASH_BYTES, leaf_hash
from rollbook.store.entries import ENTRY_BYTES, EntryRow, entries_at
from rollbook.store.heads import Head
from rollbook.store.ledger import MARKS
from rollbook.store.searches import Search
from rollbook.store.statement import Executor, Row, constant
from rollbook.store.tables import entry

_MOST_BYTES = 72 * 1024**2
_MOST_EACH = 4 * 1024**2
"""Of one campaign, so that reading a long log does not push out everybody else's."""
_READ_AT_ONCE = 1024**2
"""Bytes, since nothing else is served while a statement's rows are decoded."""
_BESIDE_A_ROW, _BESIDE_A_TEXT, _A_DIE, _A_FIND = 1400, 150, 40, 80
"""The bytes that Python takes for all but their contents."""

_CHANGING = (*MARKS, "awaiting_ids", "dice_source")
"""All the columns that the ledger ever updates."""
_changing = attrgetter(*_CHANGING)
_STAMP = (
    entry.c.index,
    func.substr(entry.c.nodes, constant("1"), constant(str(HASH_BYTES)), type_=LargeBinary).label("hash"),
    ENTRY_BYTES.label("bytes"),
    *(entry.c[name] for name in _CHANGING),
)


@dataclass(slots=True)
class Kept:
    row: EntryRow
    stamp: Row
    """What Postgres answers for `_STAMP` while the row is true."""
    texts: dict[Hashable, bytes] = field(default_factory=dict)


_Found = dict[int, Row | None]
"""The stamp of the next entry that one search finds, from each index on. None where it finds no more."""


@dataclass(slots=True)
class _Log:
    entries: dict[int, Kept] = field(default_factory=dict)
    size: int = 0
    edge: bytes = b""
    """Of the tree that the searches were made in."""
    searches: dict[str, _Found] = field(default_factory=dict)
    size_of_searches: int = 0

    def found(self, search: str, indexes: range, limit: int) -> list[Kept]:
        """Raises `KeyError` unless all of the page is known."""
        found, place, step, page = self.searches[search], indexes.start, indexes.step, []
        for _ in range(limit):
            if not (stamp := found[place]):
                break
            if (kept := self.entries[stamp[0]]).stamp is not stamp:
                raise KeyError
            page.append(kept)
            place = stamp[0] + step
        return page


class KeptEntries:
    """Holds entries whoever they are for."""

    def __init__(self) -> None:
        self._logs: LRUCache[str, _Log] = LRUCache(_MOST_BYTES, attrgetter("size"))

    async def page(self, db: Executor, head: Head, search: Search, indexes: range, limit: int) -> list[Kept]:
        """Returns the first entries that a search finds among `indexes`. The head must be fresh."""
        log, edge = self._log(head.campaign_id), head.tree.edge
        if not indexes:
            return []
        name = repr((search.values, indexes.stop, indexes.step))
        if log.edge == edge:
            with suppress(KeyError):
                return log.found(name, indexes, limit)
        first, last = sorted((indexes[0], indexes[-1]))
        stamps = await search.columns(db, _STAMP, limit, first, last + 1, newest_first=indexes.step < 0)
        page = await self._stamped(db, head.campaign_id, stamps)
        found: list[Row | None] = [*(each.stamp for each in page), None]
        places = [indexes.start, *(each.row.index + indexes.step for each in page)]
        self._note(head.campaign_id, edge, name, dict(zip(places[:limit], found, strict=False)))
        return page

    async def _stamped(self, db: Executor, campaign_id: str, stamps: Sequence[Row]) -> list[Kept]:
        kept = self._log(campaign_id).entries
        known = {stamp[0]: each for stamp in stamps if (each := kept.get(stamp[0])) and each.stamp == stamp}
        for batch in _batches([stamp for stamp in stamps if stamp[0] not in known]):
            for row in await entries_at(db, campaign_id, batch):
                # A write may have come between the two statements, and the page is as of the first.
                marks = dict(zip(_CHANGING, batch[row.index][-len(_CHANGING) :], strict=True))
                known[row.index] = self.keep(row._replace(**marks))
        return [known[stamp[0]] for stamp in stamps if stamp[0] in known]

    def _note(self, campaign_id: str, edge: bytes, search: str, found: _Found) -> None:
        log = self._log(campaign_id)
        before = log.searches.get(search, {}) if log.edge == edge else {}
        size = len(search) + _BESIDE_A_TEXT + _A_FIND * len(found.keys() - before.keys())
        log = self._grown(campaign_id, size)
        if log.edge != edge:
            log.size -= log.size_of_searches
            log.edge, log.searches, log.size_of_searches = edge, {}, 0
        log.searches.setdefault(search, {}).update(found)
        log.size_of_searches += size

    def keep(self, row: EntryRow) -> Kept:
        kept = self._log(row.campaign_id).entries.get(row.index)
        if kept is None or kept.row != row:
            kept = Kept(row, (row.index, leaf_hash(row.leaf), len(row.body or row.leaf), *_changing(row)))
            size = _BESIDE_A_ROW + row.size + _A_DIE * len(row.dice)
            self._grown(row.campaign_id, size).entries[row.index] = kept
        return kept

    def keep_text(self, kept: Kept, key: Hashable, text: bytes) -> None:
        """The key must name all that the text was made from, other than the row."""
        log = self._grown(kept.row.campaign_id, len(text) + _BESIDE_A_TEXT)
        if log.entries.get(kept.row.index) is kept:
            kept.texts[key] = text

    def _log(self, campaign_id: str) -> _Log:
        return self._logs.get(campaign_id) or _Log()

    def _grown(self, campaign_id: str, more: int) -> _Log:
        """Returns a campaign's log with room for so many bytes more. A full one starts afresh."""
        log = self._log(campaign_id)
        if log.size + more > _MOST_EACH:
            log = _Log()
        log.size += more
        if log.size <= _MOST_EACH:
            self._logs[campaign_id] = log
        return log


def _batches(stamps: Sequence[Row]) -> Iterator[dict[int, Row]]:
    """Yields stamps by their indexes, as many at a time as may be read at once."""
    batch, room = {}, _READ_AT_ONCE
    for stamp in stamps:
        batch[stamp[0]], room = stamp, room - stamp[2]
        if room <= 0:
            yield batch
            batch, room = {}, _READ_AT_ONCE
    if batch:
        yield batch
