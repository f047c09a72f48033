"""Appending to a log, for a write under its campaign's lock and for a batch alike.

The function `append_to_log`, in `migrations/versions/0004_appending.sql`, does it for one campaign.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import text

from rollbook.audit.tree import Tree
from rollbook.campaign.entry import Lane
from rollbook.store.database import Database
from rollbook.store.heads import Head
from rollbook.store.statement import Executor, Statement, as_jsonb

Columns = dict[str, Any]
PLAIN_ROWS = {"entries", "mentions", "requests", "draws"}
"""All that a roll writes if it changes nothing."""
_APPENDED_ROWS = PLAIN_ROWS | {"characters", "pasts", "encounters"}
_IN_ORDER = itemgetter(Lane.PUBLIC, Lane.HIDDEN)


class Preconditions(NamedTuple):
    """What a write that was played without the lock assumed, beside the end of the log."""

    token: bytes
    """Its hash."""
    caller: str
    keys: Sequence[str]
    """The spellings of its idempotency key, none of which the caller may have used."""
    entropy: str
    draws: dict[Lane, int]
    """The counters for that entropy, before it."""


class UnsavedWrite(NamedTuple):
    before: Tree
    after: Head
    rows: dict[str, list[Columns]]
    preconditions: Preconditions | None = None
    """None under the lock."""


_APPEND = Statement(text("SELECT append_to_log(:campaign, :write)"))
_APPEND_EACH = Statement(text("SELECT append_to_log(key, value), key FROM jsonb_each(:writes)"))


async def append(db: Executor, write: UnsavedWrite) -> None:
    """Saves a write that holds its campaign's lock."""
    await db.run(_APPEND, campaign=write.after.campaign_id, write=as_jsonb(_joined([write])))


async def append_batch(database: Database, batch: Mapping[str, Sequence[UnsavedWrite]]) -> set[str]:
    """Saves all of each campaign's writes in order, or none, with one commit. Returns the campaigns saved."""
    joined = {campaign_id: _joined(writes) for campaign_id, writes in batch.items()}
    if len(joined) > 1:
        return {each for saved, each in await database.write(_APPEND_EACH, writes=as_jsonb(joined)) if saved}
    [(campaign_id, write)] = joined.items()
    [(saved,)] = await database.write(_APPEND, campaign=campaign_id, write=as_jsonb(write))
    return {campaign_id} if saved else set()


def _joined(writes: Sequence[UnsavedWrite]) -> dict[str, Any]:
    """Returns one campaign's writes as `append_to_log` takes them."""
    before, after = writes[0].before, writes[-1].after
    parts: dict[str, Any] = defaultdict(list)
    counted: set[str] = set()
    for write in writes:
        for name in _APPENDED_ROWS.intersection(write.rows):
            parts[name] += write.rows[name]
        if assumed := write.preconditions:
            # Only the first write with an entropy has counters, since those of later ones follow from it.
            draws = None if assumed.entropy in counted else _IN_ORDER(assumed.draws)
            parts["assumed"].append(assumed._asdict() | {"draws": draws})
            counted.add(assumed.entropy)
    if len(parts.get("draws", ())) > 1:
        parts["draws"] = list({row["entropy"]: row for row in parts["draws"]}.values())
    parts["before"] = {"size": before.size, "edge": before.edge}
    parts["after"] = {
        "size": after.tree.size,
        "edge": after.tree.edge,
        "time": after.time,
        "play_session": after.play_session,
        "chosen": after.chosen,
        "master": after.master,
        "entropy": after.entropy,
        "last_change": after.last_change,
    }
    return parts
