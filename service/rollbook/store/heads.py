"""Opening a campaign at the head of its log, whose row is the campaign's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    LargeBinary,
    Select,
    Text,
    and_,
    bindparam,
    func,
    select,
    true,
)

from rollbook.audit.receipts import Signer, origin_of
from rollbook.audit.tree import Tree
from rollbook.base.errors import Forbidden
from rollbook.base.language import Phrase
from rollbook.base.shares import off_the_loop
from rollbook.campaign.access import Viewer
from rollbook.campaign.entry import Lane
from rollbook.campaign.namesakes import Namesake
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import Membership, Role
from rollbook.store import requests
from rollbook.store.kept_settings import (
    UNLESS_KEPT,
    Kept,
    kept_for,
    settings_in,
)
from rollbook.store.namesakes import read_namesakes
from rollbook.store.statement import Executor, Row, Statement, constant, in_campaign
from rollbook.store.tables import campaign, character, draw_count, entry, head, member, token

TIMELINE = "rollbook_timeline()"
"""Names the database's history. A recovery to a point in time, a failover or `pg_restore` changes it."""


@dataclass
class Head:
    """A campaign at the end of its log."""

    campaign_id: str
    created_at: datetime
    signer: Signer
    tree: Tree = field(default_factory=Tree)
    time: str = ""
    play_session: int = 1
    chosen: bool = False
    entropy: str = ""
    sign_outs: int = 0
    """How many tokens were ended with no entry, so that a listener knows when to check its own."""
    namesakes: tuple[Namesake, ...] = ()
    master: bytes = field(default=b"", repr=False)
    """Loaded only under the lock."""
    seed_is_stale: bool = False
    """Whether the seed is from another timeline, where it may have given more dice. Known under the lock."""
    last_change: bytes | None = None
    """The tree's root after the last write that did more than add rolls or notes. Known under the lock."""
    idle_at: int | None = None
    """The log's size when no entry was seen to wait for anybody. Known under the lock."""

    def copy(self) -> "Head":
        copy = object.__new__(Head)
        copy.__dict__ = self.__dict__ | {"tree": self.tree.copy()}
        return copy

    def receipt(self) -> str:
        return _receipt(self.signer, self.tree.size, self.tree.edge)


@lru_cache(maxsize=1024)
def _receipt(signer: Signer, size: int, edge: bytes) -> str:
    """The writes of one group, and all who listen, share one signature."""
    return signer.receipt(size, Tree(size, edge).root())


class Opened(NamedTuple):
    head: Head
    settings: CampaignSettings
    viewer: Viewer | None
    """The token's member; None if it was opened without one."""


class Locked(NamedTuple):
    opened: Opened
    draws: dict[Lane, int]
    """The next `n` of each lane, for the entropy that the request will use."""
    earlier: requests.StoredResult | None
    """What was done for the same idempotency key."""
    character: str | None


@lru_cache(maxsize=1024)
def signer_of(campaign_id: str, private_key: bytes) -> Signer:
    return Signer(origin_of(campaign_id), private_key)


def _or_blank(value: ColumnElement[Any]) -> ColumnElement[Any]:
    """Postgres drops all the condition of an outer join that compares with null, campaign included."""
    return func.coalesce(value, constant("''").cast(value.type))


_TOKEN = bindparam("token", type_=LargeBinary)
_ACTING_FOR = bindparam("acting_for", type_=Text)
_person = member.alias("person")
NOT_A_DELEGATE = Phrase(
    "This token may not act for that member. Only a delegate may, for a member of its own role or below.",
    "Этот токен не может действовать за этого участника. Это может только представитель с ролью не ниже.",
)
_OPENED = (
    select(
        campaign.c.created_at,
        campaign.c.signing_key,
        *UNLESS_KEPT,
        *(
            head.c[name]
            for name in (
                "size",
                "edge",
                "time",
                "play_session",
                "chosen",
                "entropy",
                "sign_outs",
                "namesakes",
            )
        ),
        member.c.id,
        member.c.role,
        member.c.delegate,
        *(_person.c[name] for name in ("role", "revoked", "delegate")),
    )
    .select_from(head)
    .join(campaign, campaign.c.id == head.c.campaign_id)
    .outerjoin(token, and_(in_campaign(token), token.c.hash == _or_blank(_TOKEN)))
    .outerjoin(member, and_(in_campaign(member), member.c.id == token.c.member_id))
    .outerjoin(_person, and_(in_campaign(_person), _person.c.id == _or_blank(_ACTING_FOR)))
    .where(in_campaign(head), _TOKEN.is_(None) | member.c.id.is_not(None))
)
_OPEN = Statement(_OPENED)
_WIDTH = len(_OPENED.selected_columns)


def _viewer(row: Row, acting_for: str | None) -> Viewer | None:
    member_id, role, delegate, their_role, revoked, their_delegate = row
    if acting_for is None:
        return Viewer(member_id, Role(role), is_delegate=delegate) if member_id else None
    if not (member_id and their_role) or not Membership(
        role=role, revoked=False, delegate=delegate
    ).may_act_for(Membership(role=their_role, revoked=revoked, delegate=their_delegate)):
        raise Forbidden(NOT_A_DELEGATE)
    return Viewer(acting_for, Role(their_role), member_id, is_delegate=True)


async def _opened(campaign_id: str, kept: Kept, row: Row, acting_for: str | None) -> Opened:
    created_at, key, digest, stored, size, edge, *end = row[: _WIDTH - 6]
    end[-1] = read_namesakes(end[-1])
    signer, settings = signer_of(campaign_id, key), settings_in(campaign_id, kept, digest, stored)
    if load := settings.game.files.loading(settings.options):
        await off_the_loop(load)
    return Opened(
        Head(campaign_id, created_at, signer, Tree(size, edge), *end),
        settings,
        _viewer(row[_WIDTH - 6 : _WIDTH], acting_for),
    )


async def open_campaign(
    db: Executor, campaign_id: str, token_hash: bytes | None, acting_for: str | None = None
) -> Opened | None:
    """None if there is no such campaign, or a token is given that is not one of its members'."""
    kept = kept_for(campaign_id)
    rows = await db.run(_OPEN, campaign=campaign_id, token=token_hash, acting_for=acting_for, kept=kept.hash)
    return await _opened(campaign_id, kept, rows[0], acting_for) if rows else None


async def open_no_campaign(db: Executor) -> None:
    """Runs the statement that every request begins with, but on no shard."""
    await db.run(_OPEN, campaign=None, token=None, acting_for=None, kept=None)


def _locking() -> Select[Any]:
    snapshot = head.alias("snapshot")
    entropy = func.coalesce(bindparam("entropy", type_=Text), head.c.entropy)
    earlier = requests.keyed_by(func.concat_ws(constant("' '"), member.c.id, _ACTING_FOR))
    return (
        _OPENED.add_columns(
            head.c.writes == select(snapshot.c.writes).where(in_campaign(snapshot)).scalar_subquery(),
            head.c.master,
            head.c.last_change,
            head.c.timeline.is_distinct_from(constant(f"({TIMELINE})")),
            select(entry.c.index).where(in_campaign(entry), entry.c.pending).exists(),
            draw_count.c.public,
            draw_count.c.hidden,
            character.c.state,
            earlier,
        )
        .outerjoin(draw_count, and_(in_campaign(draw_count), draw_count.c.entropy == entropy))
        .outerjoin(
            character,
            and_(in_campaign(character), character.c.id == _or_blank(bindparam("character", type_=Text))),
        )
        .outerjoin(earlier, true())
        .with_for_update(of=head, key_share=True)
    )


_LOCK = Statement(_locking())


async def lock_campaign(
    db: Executor,
    campaign_id: str,
    token_hash: bytes | None,
    *,
    acting_for: str | None,
    keys: Sequence[str],
    entropy: str | None,
    character: str | None,
) -> Locked | None:
    """Takes the lock, and reads in the same statement all that a plain roll needs.

    A statement that waited for the lock sees the other tables as they were before the wait. It can tell,
    since the head's count of writes has moved on from its snapshot's, and is then run again.
    """
    kept = kept_for(campaign_id)
    while rows := await db.run(
        _LOCK,
        campaign=campaign_id,
        token=token_hash,
        acting_for=acting_for,
        **requests.key_values(keys),
        entropy=entropy,
        character=character,
        kept=kept.hash,
    ):
        fresh, master, last_change, seed_is_stale, waits, public, hidden, state, *done = rows[0][_WIDTH:]
        if fresh:
            opened = await _opened(campaign_id, kept, rows[0], acting_for)
            opened.head.master, opened.head.seed_is_stale = master, seed_is_stale
            opened.head.last_change = last_change
            opened.head.idle_at = None if waits else opened.head.tree.size
            draws = {Lane.PUBLIC: public or 0, Lane.HIDDEN: hidden or 0}
            return Locked(opened, draws, requests.StoredResult(*done) if done[0] else None, state)
    return None
