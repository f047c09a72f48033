"""Reading entries by their place in the log. `searches` finds them by what they hold."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

import orjson
from sqlalchemy import Boolean, ColumnElement, Integer, Text, and_, any_, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from rollbook.base.language import Language, Phrase
from rollbook.campaign.access import Viewer
from rollbook.campaign.details import as_read, read_detail
from rollbook.campaign.details.base import Detail
from rollbook.campaign.details.encounters import TurnStartedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.games.framework.encounters import EncounterState
from rollbook.store.statement import Executor, Row, Statement, in_campaign
from rollbook.store.tables import entry, mention

FACE_BITS = 20
"""A die is stored as one number, `sides << FACE_BITS | face`, which Postgres can count by."""


class EntryRow(NamedTuple):
    index: int  # type: ignore[assignment]
    leaf: bytes
    salt: bytes | None
    body: bytes | None
    time: datetime
    kind: str
    play_session: int
    audience: list[str] | None
    """As of now: None once it is revealed."""
    member_id: str | None
    actor_id: str | None
    target_ids: list[str]
    encounter_id: str | None
    round: int | None
    label: str | None
    tags: list[str]
    dice: list[int]
    dice_source: str | None
    success: bool | None
    total: int | None
    target_number: int | None
    chance: str | None
    awaiting_id: str | None
    refers_to: int | None
    pending: bool
    voided: bool
    campaign_id: str
    critical: bool
    outcome: str | None
    awaiting_ids: list[str]
    voided_by: int | None
    void_audience: list[str] | None
    rerolled_by: int | None
    via_id: str | None
    turn_order: str | None

    @property
    def size(self) -> int:
        return len(self.body or self.leaf) + len(self.turn_order or "")

    def read(self) -> LogEntry:
        return LogEntry.from_json(orjson.loads(self.body or self.leaf))

    def detail(self) -> Detail:
        """Returns its data as the APIs show it, which for a turn is with both orders."""
        data = read_detail(EntryKind(self.kind), orjson.loads(self.body or self.leaf)["data"])
        if self.turn_order and isinstance(data, TurnStartedDetail):
            return data.in_full(EncounterState.model_validate_json(self.turn_order).order)
        return data

    def summary(self, language: Language) -> str | None:
        """Returns its detail's summary, if that is at hand."""
        return None


class NewRow(EntryRow):
    """A row that was just made. It keeps what it was made from, which the write's answer needs again."""

    data: Detail
    summaries: Phrase

    def detail(self) -> Detail:
        return super().detail() if self.turn_order else as_read(self.data)

    def summary(self, language: Language) -> str | None:
        return None if self.turn_order else self.summaries(language)


ENTRY_COLUMNS = tuple(entry.c[name] for name in EntryRow._fields)

OPENABLE: ColumnElement[bool] = (
    entry.c.audience.is_(None)
    | bindparam("gm", type_=Boolean)
    | (bindparam("member", type_=Text) == any_(entry.c.audience)).is_(True)
)
"""`Viewer.may_open`, in SQL. Every query that looks into entries for a viewer starts from it."""

_ENTRIES = select(*ENTRY_COLUMNS).where(in_campaign(entry)).order_by(entry.c.index)
_RANGE = Statement(_ENTRIES.where(entry.c.index >= bindparam("start"), entry.c.index < bindparam("stop")))
ENTRY_BYTES = func.octet_length(func.coalesce(entry.c.body, entry.c.leaf))
_SIZED = (
    select(*ENTRY_COLUMNS, (func.sum(ENTRY_BYTES).over(order_by=entry.c.index) - ENTRY_BYTES).label("before"))
    .where(in_campaign(entry), entry.c.index >= bindparam("start"), entry.c.index < bindparam("stop"))
    .subquery()
)
_PAGE = Statement(
    select(*(_SIZED.c[name] for name in EntryRow._fields))
    .where(_SIZED.c.before < bindparam("room", type_=Integer))
    .order_by(_SIZED.c.index)
)

_PENDING = Statement(_ENTRIES.where(entry.c.pending))
_REFERRING = Statement(_ENTRIES.where(entry.c.refers_to == bindparam("index"), ~entry.c.voided))
_OUTSIDE = Statement(select(entry.c.index).where(in_campaign(entry), entry.c.outside_key == bindparam("key")))
_NODES = Statement(
    select(entry.c.index, entry.c.nodes).where(
        in_campaign(entry), entry.c.index == any_(bindparam("indexes", type_=ARRAY(Integer)))
    )
)

_FIRST_VOIDED = Statement(
    select(func.min(entry.c.index))
    .join(mention, and_(in_campaign(mention), mention.c.index == entry.c.index))
    .where(
        in_campaign(entry),
        entry.c.voided,
        entry.c.index < bindparam("start"),
        entry.c.voided_by >= bindparam("start"),
        mention.c.character_id == bindparam("id"),
    )
)


async def entries_between(db: Executor, campaign_id: str, start: int, stop: int) -> list[EntryRow]:
    """Reads the entries from `start` up to but not including `stop`, whoever they are for."""
    return [EntryRow(*row) for row in await db.run(_RANGE, campaign=campaign_id, start=start, stop=stop)]


async def entries_within(db: Executor, campaign_id: str, start: int, stop: int, room: int) -> list[EntryRow]:
    """Returns the first of those entries, up to the one that passes so many bytes."""
    return [
        EntryRow(*row) for row in await db.run(_PAGE, campaign=campaign_id, start=start, stop=stop, room=room)
    ]


async def index_of_outside_roll(db: Executor, campaign_id: str, key: str) -> int | None:
    rows = await db.run(_OUTSIDE, campaign=campaign_id, key=key)
    return rows[0][0] if rows else None


async def pending_entries(db: Executor, campaign_id: str) -> list[EntryRow]:
    return [EntryRow(*row) for row in await db.run(_PENDING, campaign=campaign_id)]


async def entries_referring_to(db: Executor, campaign_id: str, index: int) -> list[EntryRow]:
    """Those that resolve, carry over, void or reveal it, and are not void themselves."""
    return [EntryRow(*row) for row in await db.run(_REFERRING, campaign=campaign_id, index=index)]


async def tree_nodes(db: Executor, campaign_id: str, indexes: Collection[int]) -> dict[int, bytes]:
    """The nodes that each of these entries completed."""
    rows = await db.run(_NODES, campaign=campaign_id, indexes=list(indexes))
    return dict(rows)


async def first_voided_since(db: Executor, campaign_id: str, start: int, character_id: str) -> int | None:
    """Returns the earliest of a character's entries before an index whose void came after it."""
    [(index,)] = await db.run(_FIRST_VOIDED, campaign=campaign_id, start=start, id=character_id)
    return None if index is None else int(index)


_SHUT = Statement(
    select(*entry.c["index", "kind", "refers_to"])
    .where(in_campaign(entry), entry.c.index >= bindparam("start"), entry.c.audience.is_not(None), ~OPENABLE)
    .order_by(entry.c.index)
    .limit(bindparam("most"))
)


async def shut_since(db: Executor, campaign_id: str, viewer: Viewer, start: int, most: int) -> Sequence[Row]:
    """Returns the index, kind and `refers_to` of the first entries that a viewer may not open."""
    who = {"gm": viewer.is_gm, "member": viewer.member_id}
    return await db.run(_SHUT, campaign=campaign_id, start=start, most=most, **who)


_AT = Statement(
    select(*ENTRY_COLUMNS).where(
        in_campaign(entry), entry.c.index == any_(bindparam("indexes", type_=ARRAY(Integer)))
    )
)


async def entries_at(db: Executor, campaign_id: str, indexes: Iterable[int]) -> list[EntryRow]:
    return [EntryRow(*row) for row in await db.run(_AT, campaign=campaign_id, indexes=list(indexes))]
