"""What a play session's recap is made from."""

from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Integer, Select, Text, bindparam, func, select
from sqlalchemy.dialects.postgresql import aggregate_order_by

from rollbook.base.shares import paced
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.system import System
from rollbook.store.characters import read_character
from rollbook.store.entries import ENTRY_COLUMNS, OPENABLE, EntryRow
from rollbook.store.searches import Search, Terms, matching
from rollbook.store.statement import Executor, Statement, constant, in_campaign
from rollbook.store.tables import character_past, entry


class FightSpan(NamedTuple):
    encounter_id: str
    first_index: int
    last_index: int
    rounds: int
    ended: bool


@lru_cache(maxsize=4)
def _statements(terms: Terms) -> tuple[Statement, Statement, Statement]:
    def standing(*columns: Any) -> Select[Any]:
        return matching(terms, *columns).where(OPENABLE, ~entry.c.voided)

    first, ended = func.min(entry.c.index), func.bool_or(entry.c.kind == EntryKind.ENCOUNTER_ENDED.value)
    goes_on = (entry.c.kind == EntryKind.DICE_DRAWN.value) & entry.c.refers_to.is_not(None)
    writers = standing(entry.c.member_id, func.count()).where(entry.c.dice_source.is_not(None), ~goes_on)
    # A void can take a fight back a round, and can come long after it: it counts in a fight but makes none.
    rounds = func.array_agg(aggregate_order_by(entry.c.round, entry.c.index.desc()))[constant("1")]
    follows = (entry.c.kind == EntryKind.EFFECT.value) & entry.c.refers_to.is_not(None)
    played = func.bool_or((entry.c.kind != EntryKind.VOIDED.value) & ~follows)
    fights = standing(entry.c.encounter_id, first, func.max(entry.c.index), rounds, ended).having(played)
    unlikely = standing(*ENTRY_COLUMNS).where(entry.c.success, entry.c.probability < constant("0.5"))
    return (
        Statement(writers.group_by(entry.c.member_id).order_by(first)),
        Statement(
            fights.where(entry.c.encounter_id.is_not(None))
            .group_by(entry.c.encounter_id)
            .order_by(first)
            .limit(constant("50"))
        ),
        Statement(unlikely.order_by(entry.c.probability, entry.c.index).limit(constant("5"))),
    )


async def highlights(db: Executor, search: Search) -> tuple[dict[str, int], list[FightSpan], list[EntryRow]]:
    """Returns how often each member rolled, the fights, and the least likely successes."""
    writers, fights, unlikely = [await db.run(each, **search.values) for each in _statements(search.terms)]
    return (
        {row[0]: row[1] for row in writers},
        [FightSpan(*row) for row in fights],
        [EntryRow(*row) for row in unlikely],
    )


@lru_cache(maxsize=4)
def _changing(terms: Terms) -> Statement:
    """An entry's bytes are canonical, so those with effects can be told without being parsed."""
    marker = constant("""'"effects":[{'::bytea""")
    has_effects = func.pg_catalog.position(func.coalesce(entry.c.body, entry.c.leaf), marker) > constant("0")
    query = matching(terms, *ENTRY_COLUMNS).where(OPENABLE, entry.c.kind != EntryKind.VOIDED.value)
    wanted = has_effects | (entry.c.kind == EntryKind.COUNTER_CHANGED.value)
    return Statement(query.where(wanted).order_by(entry.c.index).limit(constant("200")))


async def changing_entries(db: Executor, search: Search) -> AsyncIterator[EntryRow]:
    """Yields those that changed a character or a counter, in order."""
    start = 0
    while rows := await db.run(_changing(search.terms), **search.values | {"start": start}):
        async for row in paced(map(EntryRow._make, rows)):
            start = row.index + 1
            yield row


_PASTS = Statement(
    select(character_past.c.index, character_past.c.state)
    .where(
        in_campaign(character_past),
        character_past.c.id == bindparam("id", type_=Text),
        character_past.c.index.between(bindparam("start", type_=Integer), bindparam("stop", type_=Integer)),
    )
    .order_by(character_past.c.index)
    .limit(constant("500"))
)


async def pasts_between(
    db: Executor, campaign_id: str, system: System, character_id: str, span: range
) -> list[tuple[int, CharacterState]]:
    rows = await db.run(_PASTS, campaign=campaign_id, id=character_id, start=span.start, stop=span.stop - 1)
    return [(index, read_character(state, campaign_id, system)) async for index, state in paced(rows)]
