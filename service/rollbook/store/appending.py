"""Appending to many logs in one statement, to each only if all that was played on is still so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import text

from rollbook.audit.tree import Tree
from rollbook.log.entry import Lane
from rollbook.store.campaigns import Head
from rollbook.store.database import Database
from rollbook.store.ledger import PLAIN_ROWS, Columns
from rollbook.store.statement import Statement, as_json


@dataclass(frozen=True, slots=True)
class Appendix:
    """The rows of one write that was played without the lock, and what it took for granted."""

    before: Tree
    after: Head
    rows: dict[str, list[Columns]]
    token_hash: bytes
    caller: str
    keys: Sequence[str]
    """The spellings of its idempotency key, none of which the caller may have used."""
    entropy: str
    draws: dict[Lane, int]
    """The counters for that entropy, before it."""


# A head that is locked is passed over, so the statement never waits with other campaigns in hand.
# Each `(SELECT …)` in `doubted` is scalar, which keeps the planner to one look in an index for each write.
_APPEND = Statement(
    text("""
WITH doubted AS MATERIALIZED (
    SELECT campaign_id FROM json_to_recordset((:premises)::text::json) AS given(
        campaign_id text COLLATE "C", token bytea, caller text COLLATE "C", keys text[] COLLATE "C",
        entropy text COLLATE "C", draws int[])
    WHERE (SELECT true FROM token WHERE campaign_id = given.campaign_id AND hash = given.token) IS NULL
       OR EXISTS (SELECT FROM unnest(keys) AS spelling WHERE (
           SELECT true FROM request
           WHERE campaign_id = given.campaign_id AND key = spelling AND caller = given.caller))
       OR draws IS NOT NULL AND draws <> coalesce(
           (SELECT ARRAY[public, hidden] FROM draw_count
            WHERE campaign_id = given.campaign_id AND entropy = given.entropy), '{0, 0}')
), held AS MATERIALIZED (
    SELECT given.* FROM json_to_recordset((:heads)::text::json) AS given(
        campaign_id text COLLATE "C", old_size int, old_edge bytea, size int, edge bytea, time text),
    LATERAL (SELECT FROM head WHERE campaign_id = given.campaign_id AND size = given.old_size
             AND edge = given.old_edge FOR NO KEY UPDATE SKIP LOCKED) AS locked
    WHERE campaign_id NOT IN (SELECT campaign_id FROM doubted)
), entries AS (
    INSERT INTO entry SELECT * FROM json_populate_recordset(NULL::entry, (:entries)::text::json)
    WHERE campaign_id = ANY(ARRAY(SELECT campaign_id FROM held))
), mentions AS (
    INSERT INTO mention SELECT * FROM json_populate_recordset(NULL::mention, (:mentions)::text::json)
    WHERE campaign_id = ANY(ARRAY(SELECT campaign_id FROM held))
), requests AS (
    INSERT INTO request SELECT * FROM json_populate_recordset(NULL::request, (:requests)::text::json)
    WHERE campaign_id = ANY(ARRAY(SELECT campaign_id FROM held))
), draws AS (
    INSERT INTO draw_count SELECT * FROM json_populate_recordset(NULL::draw_count, (:draws)::text::json)
    WHERE campaign_id = ANY(ARRAY(SELECT campaign_id FROM held))
    ON CONFLICT (campaign_id, entropy) DO UPDATE SET public = excluded.public, hidden = excluded.hidden
)
UPDATE head SET writes = head.writes + 1, size = held.size, edge = held.edge, time = held.time
FROM held
WHERE head.campaign_id = held.campaign_id AND head.campaign_id = ANY(ARRAY(SELECT campaign_id FROM held))
RETURNING head.campaign_id
""")
)


async def append_all(database: Database, runs: Iterable[Sequence[Appendix]]) -> set[str]:
    """Saves all of a campaign's writes in order, or none. Returns the campaigns that it saved."""
    rows: dict[str, list[Columns]] = {name: [] for name in ("heads", "premises", *PLAIN_ROWS)}
    for run in runs:
        before, after = run[0].before, run[-1].after
        campaign = {"campaign_id": after.campaign_id}
        moved = {"size": after.tree.size, "edge": after.tree.edge, "time": after.time}
        rows["heads"].append(campaign | moved | {"old_size": before.size, "old_edge": before.edge})
        counts: dict[str, list[Columns]] = {}
        for each in run:
            # Later counters follow from the first.
            draws = None if each.entropy in counts else [each.draws[Lane.PUBLIC], each.draws[Lane.HIDDEN]]
            premises = {
                "token": each.token_hash,
                "caller": each.caller,
                "keys": each.keys,
                "entropy": each.entropy,
            }
            rows["premises"].append(campaign | premises | {"draws": draws})
            counts[each.entropy] = each.rows.get("draws") or counts.get(each.entropy, [])
            for name in each.rows.keys() - {"draws"}:
                rows[name] += each.rows[name]
        rows["draws"] += [row for newest in counts.values() for row in newest]
    saved = await database.write(_APPEND, **{name: as_json(each) for name, each in rows.items()})
    return {campaign_id for (campaign_id,) in saved}
