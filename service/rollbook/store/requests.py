"""Idempotency keys: what each caller's earlier requests did."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import Text, any_, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.store.statement import Executor, Statement, constant
from rollbook.store.tables import request

OPERATOR = ""
"""In place of a member's id."""


class StoredResult(NamedTuple):
    campaign_id: str
    fingerprint: bytes
    start: int
    stop: int
    """It appended the entries from `start` up to but not including this."""
    about: int
    subject: str | None
    """The member or webhook that it made or changed."""
    held_token: bool
    warnings: str | None
    """A JSON list of each warning's field and its text in both languages."""


RESULT_COLUMNS = tuple(request.c[name] for name in StoredResult._fields)

_KEYS = bindparam("keys", type_=ARRAY(Text))
HAS_KEY = request.c.key == any_(_KEYS)
AS_SENT_FIRST = func.array_position(_KEYS, request.c.key)
_QUEUE = Statement(
    select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("key", type_=Text), constant("0"))))
)
_FIND = Statement(
    select(*RESULT_COLUMNS).where(request.c.caller == constant("''"), HAS_KEY).order_by(AS_SENT_FIRST)
)


async def claim_operator_key(db: Executor, spellings: Sequence[str]) -> StoredResult | None:
    """The operator's keys span campaigns, so no campaign's lock can order two uses of one.

    A key that is done is not queued for: its repeat goes on to take a campaign's lock, whose holder may be
    waiting here.
    """
    rows = await db.run(_FIND, keys=list(spellings))
    if not rows:
        await db.run(_QUEUE, key=spellings[-1])
        rows = await db.run(_FIND, keys=list(spellings))
    return StoredResult(*rows[0]) if rows else None
