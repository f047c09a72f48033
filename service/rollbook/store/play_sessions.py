"""Play sessions. Only what is public of them is here: the open one's master is with the log's head."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Integer, bindparam, select

from rollbook.store.statement import Executor, Statement, in_campaign
from rollbook.store.tables import play_session


class PlaySessionRow(NamedTuple):
    number: int
    first_index: int
    title: str | None
    opened_at: datetime
    closed_at: datetime | None
    chosen: bool
    public_commitment: str
    hidden_commitment: str
    public_seed: str | None


_LIST = Statement(
    select(*(play_session.c[name] for name in PlaySessionRow._fields))
    .where(in_campaign(play_session), play_session.c.number > bindparam("after"))
    .order_by(play_session.c.number)
    .limit(bindparam("limit", type_=Integer))
)
_BY_COMMITMENT = Statement(
    select(play_session.c.number).where(
        in_campaign(play_session), play_session.c.public_commitment == bindparam("commitment")
    )
)


async def list_play_sessions(db: Executor, campaign_id: str, after: int, limit: int) -> list[PlaySessionRow]:
    return [
        PlaySessionRow(*row) for row in await db.run(_LIST, campaign=campaign_id, after=after, limit=limit)
    ]


async def play_session_committed_to(db: Executor, campaign_id: str, public_commitment: str) -> int | None:
    rows = await db.run(_BY_COMMITMENT, campaign=campaign_id, commitment=public_commitment)
    return rows[0][0] if rows else None
