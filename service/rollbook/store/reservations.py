"""Reserving logs until a transaction ends, by advisory locks, and reading where they end."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from psycopg.errors import LockNotAvailable
from sqlalchemy import Boolean, ColumnElement, Text, any_, bindparam, func, select, true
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


def _key(campaign_id: ColumnElement[str]) -> ColumnElement[int]:
    return func.hashtextextended(campaign_id, constant("1"))


def _reserves(campaign_id: ColumnElement[str]) -> ColumnElement[bool]:
    return func.pg_try_advisory_xact_lock(_key(campaign_id), type_=Boolean)


_ENDS = select(
    *head.c["campaign_id", "size", "edge", "time", "last_change"], draw_count.c.public, draw_count.c.hidden
).outerjoin(
    draw_count, (draw_count.c.campaign_id == head.c.campaign_id) & (draw_count.c.entropy == head.c.entropy)
)
_WANTED = func.unnest(bindparam("campaigns", type_=ARRAY(Text))).column_valued("id")
_FREE = select(_WANTED).where(_reserves(_WANTED)).limit(bindparam("most")).scalar_subquery()
_ONE = Statement(_ENDS.where(in_campaign(head), _reserves(head.c.campaign_id)))
_SEVERAL = Statement(_ENDS.where(head.c.campaign_id == any_(func.array(_FREE))))
_WAIT = Statement(
    select(
        func.set_config(constant("'lock_timeout'"), constant(f"'{PATIENCE_SECONDS}s'"), true()),
        func.pg_advisory_xact_lock(_key(bindparam("campaign", type_=Text))),
    )
)


async def reserve_logs(db: Executor, campaign_ids: Sequence[str], most: int) -> dict[str, LogEnd]:
    """Reserves up to `most` free logs, and returns their ends. If none is free, it waits for the first."""
    if not (ends := await _reserve_free(db, campaign_ids, most)):
        with suppress(LockNotAvailable):
            await db.run(_WAIT, campaign=campaign_ids[0])
            return await _reserve_free(db, campaign_ids, most)
    return ends


async def _reserve_free(db: Executor, campaign_ids: Sequence[str], most: int) -> dict[str, LogEnd]:
    first, *others = campaign_ids
    rows = await (
        db.run(_SEVERAL, campaigns=campaign_ids, most=most) if others else db.run(_ONE, campaign=first)
    )
    return {
        campaign_id: LogEnd(
            Tree(size, edge), time, {Lane.PUBLIC: public or 0, Lane.HIDDEN: hidden or 0}, change
        )
        for campaign_id, size, edge, time, change, public, hidden in rows
    }
