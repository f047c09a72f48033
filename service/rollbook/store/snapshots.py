"""Reading a whole log as of one moment, a page at a time, with no transaction held between pages."""

from collections.abc import AsyncIterator

import orjson
from sqlalchemy import Integer, bindparam, func, select

from rollbook.errors import NotFound
from rollbook.language import Phrase
from rollbook.log.kinds import EntryKind
from rollbook.store.entries import ENTRY_COLUMNS, EntryRow
from rollbook.store.statement import Executor, Statement, constant, in_campaign
from rollbook.store.tables import entry

PAGE_ENTRIES = 500
PAGE_BYTES = 1024**2
"""A page ends with the entry that passes this: a roll of a thousand dice is as large as a hundred others."""

_START, _STOP = bindparam("start", type_=Integer), bindparam("stop", type_=Integer)
_BYTES = func.octet_length(func.coalesce(entry.c.body, entry.c.leaf))
_SIZED = (
    select(*ENTRY_COLUMNS, (func.sum(_BYTES).over(order_by=entry.c.index) - _BYTES).label("before"))
    .where(in_campaign(entry), entry.c.index >= _START, entry.c.index < _STOP)
    .subquery()
)
_PAGE = Statement(
    select(*(_SIZED.c[name] for name in EntryRow._fields))
    .where(_SIZED.c.before < constant(str(PAGE_BYTES)))
    .order_by(_SIZED.c.index)
)
_LATER = Statement(
    select(entry.c.kind, entry.c.refers_to).where(
        in_campaign(entry),
        entry.c.index >= bindparam("size", type_=Integer),
        entry.c.refers_to >= _START,
        entry.c.refers_to < _STOP,
    )
)

_DELETED = Phrase(
    "The campaign was deleted while it was being exported.", "Кампанию удалили во время экспорта."
)


async def pages_as_of(db: Executor, campaign_id: str, size: int) -> AsyncIterator[list[EntryRow]]:
    """The first `size` entries, whoever they are for, without the voids and reveals that came after them."""
    start = 0
    while start < size:
        span = {"campaign": campaign_id, "start": start, "stop": min(size, start + PAGE_ENTRIES)}
        rows = [EntryRow(*row) for row in await db.run(_PAGE, **span)]
        if not rows:
            raise NotFound(_DELETED)
        # Read second, so that it has every amendment whose mark the page shows.
        later = set(await db.run(_LATER, size=size, **span))
        yield [_before(later, row) for row in rows] if later else rows
        start += len(rows)


def _before(later: set[tuple[str, int]], row: EntryRow) -> EntryRow:
    if (EntryKind.VOIDED, row.index) in later:
        row = row._replace(voided=False)
    if (EntryKind.REVEALED, row.index) in later and row.body:
        row = row._replace(audience=orjson.loads(row.body).get("audience") or [])
    return row
