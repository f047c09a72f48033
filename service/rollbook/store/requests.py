"""Idempotency keys: what each caller's earlier requests did."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Text, any_, bindparam, func, select, true
from sqlalchemy.dialects.postgresql import ARRAY, array
from sqlalchemy.sql.selectable import LateralFromClause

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


def keyed_by(caller: ColumnElement[Any]) -> LateralFromClause:
    """Finds the caller's request under the first of the key's three spellings that it has used.

    The limits keep each to one look in the index. Otherwise the planner reads all of a campaign's keys.
    """
    spellings = func.unnest(array(bindparam(name, type_=Text) for name in _SPELLINGS))
    spelt = spellings.table_valued("key", with_ordinality="place").render_derived()
    same = in_campaign(request), request.c.caller == caller, request.c.key == spelt.c.key
    found = select(*RESULT_COLUMNS).where(*same).correlate_except(request).limit(constant("1")).lateral()
    return (
        select(found)
        .select_from(spelt.join(found, true()))
        .order_by(spelt.c.place)
        .limit(constant("1"))
        .lateral()
    )


def key_values(keys: Sequence[str]) -> dict[str, str | None]:
    """Returns the values that `keyed_by` needs. A request without a key has no spellings."""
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
