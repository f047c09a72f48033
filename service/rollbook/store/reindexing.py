"""Filling in, for entries that an earlier release stored, the columns that it did not have."""

from collections.abc import Callable

from sqlalchemy import Connection, select

from rollbook.audit.receipts import KEY_BYTES, Signer
from rollbook.audit.seals import Written
from rollbook.campaign.details.campaign import CampaignCreatedDetail
from rollbook.campaign.state import State
from rollbook.store.appending import Columns
from rollbook.store.entries import ENTRY_COLUMNS, EntryRow
from rollbook.store.heads import Head
from rollbook.store.ledger import Ledger
from rollbook.store.statement import as_json, patch_rows
from rollbook.store.tables import character, entry, head

Progress = Callable[[int, int], None]
"""Is told how many entries are done, and how many there are."""

_PAGE = 1000
_DERIVED = ("folded", "critical", "outcome", "stats", "healing_done", "felled")
_PATCHES = {
    "entries": (entry, _DERIVED),
    "marks": (entry, ("voided_by", "void_audience")),
    "characters": (character, ("name", "folded_name")),
}


def reindex(connection: Connection, progress: Progress) -> None:
    """Replays every log through a ledger, and keeps what that derives. No entry's bytes change."""
    sizes = connection.execute(select(head.c.campaign_id, head.c.size)).all()
    done, total = 0, sum(size for _, size in sizes)
    for campaign_id, size in sizes:
        ledger = None
        for start in range(0, size, _PAGE):
            page = select(*ENTRY_COLUMNS).where(
                entry.c.campaign_id == campaign_id, entry.c.index.between(start, start + _PAGE - 1)
            )
            for row in map(EntryRow._make, connection.execute(page.order_by(entry.c.index))):
                ledger = ledger or _ledger(row)
                ledger.add(row.read(), Written(row.leaf))
                done += 1
            assert ledger
            _patch(connection, campaign_id, ledger.take_rows())
            progress(done, total)


def _ledger(first: EntryRow) -> Ledger:
    created = first.detail()
    assert isinstance(created, CampaignCreatedDetail)
    unused = Signer(created.origin, bytes(KEY_BYTES))
    return Ledger(Head(first.campaign_id, first.time, unused), State(created.settings))


def _patch(connection: Connection, campaign_id: str, rows: dict[str, list[Columns]]) -> None:
    for name, (table, columns) in _PATCHES.items():
        kept = {*columns, *table.primary_key.columns.keys()}
        patches = [{key: row[key] for key in kept & row.keys()} for row in rows.get(name, ())]
        connection.execute(patch_rows(table, columns), {"campaign": campaign_id, "rows": as_json(patches)})
