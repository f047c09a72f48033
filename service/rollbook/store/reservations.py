"""Reserving logs until a transaction ends, by advisory locks, and reading where they end."""

from collections.abc import Collection
from typing import NamedTuple

from psycopg.errors import LockNotAvailable
from sqlalchemy import Text, any_, bindparam, func, select, true
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.audit.tree import Tree
from rollbook.campaign.entry import Lane
from rollbook.store.statement import Executor, Statement, constant, in_campaign
from rollbook.store.tables import draw_count, head

PATIENCE_SECONDS = 0.1


class LogEnd(NamedTuple):
    """All of a head that plain writes change, and the mark of the last write that changed more."""

    tree: Tree
    time: str
    draws: dict[Lane, int]
    """The counters for the head's own entropy."""
    last_change: bytes | None


_CAMPAIGNS = bindparam("campaigns", type_=ARRAY(Text))
_RESERVE = Statement(
    select(
        func.set_config(constant("'lock_timeout'"), constant(f"'{PATIENCE_SECONDS}s'"), true()),
        func.pg_advisory_xact_lock(
            func.hashtextextended(func.unnest(_CAMPAIGNS).column_valued("id"), constant("1"))
        ),
    )
)
_ENDS = select(
    *head.c["campaign_id", "size", "edge", "time", "last_change"], draw_count.c.public, draw_count.c.hidden
).outerjoin(
    draw_count, (draw_count.c.campaign_id == head.c.campaign_id) & (draw_count.c.entropy == head.c.entropy)
)
_END_OF_ONE = Statement(_ENDS.where(in_campaign(head)))
_ENDS_OF_SEVERAL = Statement(_ENDS.where(head.c.campaign_id == any_(_CAMPAIGNS)))


async def reserve_logs(transaction: Executor, campaign_ids: Collection[str]) -> bool:
    """Waits for all of the logs, and returns whether it has them. If not, the transaction is spoilt."""
    try:
        await transaction.run(_RESERVE, campaigns=sorted(campaign_ids))  # One order for all: no deadlock.
    except LockNotAvailable:
        return False
    return True


async def read_ends(db: Executor, campaign_ids: Collection[str]) -> dict[str, LogEnd]:
    first, *others = campaign_ids
    rows = await (
        db.run(_ENDS_OF_SEVERAL, campaigns=[first, *others])
        if others
        else db.run(_END_OF_ONE, campaign=first)
    )
    return {
        campaign_id: LogEnd(
            Tree(size, edge), time, {Lane.PUBLIC: public or 0, Lane.HIDDEN: hidden or 0}, change
        )
        for campaign_id, size, edge, time, change, public, hidden in rows
    }
