"""Idempotency keys: what each caller's earlier requests did."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Text, and_, any_, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.store.statement import Executor, Statement, constant, in_campaign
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

_SPELLINGS = ("key0", "key1", "key2")
_KEYS = bindparam("keys", type_=ARRAY(Text))


def is_keyed_by(caller: ColumnElement[Any]) -> ColumnElement[bool]:
    """Matches the caller's request under the first of the key's three spellings that it has used.

    Each is looked up by itself: given `ANY`, the planner goes through all of a campaign's keys.
    """
    other = request.alias("other")
    same = select(other.c.key).where(in_campaign(other), other.c.caller == caller).correlate_except(other)
    found = [same.where(other.c.key == bindparam(name, type_=Text)).scalar_subquery() for name in _SPELLINGS]
    return and_(in_campaign(request), request.c.caller == caller, request.c.key == func.coalesce(*found))


def key_values(keys: Sequence[str]) -> dict[str, str | None]:
    """Returns the values that `is_keyed_by` needs. A request without a key has no spellings."""
    return dict(zip_longest(_SPELLINGS, keys))


_QUEUE = Statement(
    select(func.pg_advisory_xact_lock(func.hashtextextended(bindparam("key", type_=Text), constant("0"))))
)
_FIND = Statement(
    select(*RESULT_COLUMNS)
    .where(request.c.caller == constant("''"), request.c.key == any_(_KEYS))
    .order_by(func.array_position(_KEYS, request.c.key))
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
