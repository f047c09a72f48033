"""Adding, listing and deleting campaigns, and saving their settings."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    Integer,
    LargeBinary,
    Text,
    bindparam,
    delete,
    func,
    insert,
    select,
    tuple_,
    update,
)

from rollbook.campaign.settings import CampaignSettings
from rollbook.store.heads import Head, signer_of
from rollbook.store.kept_settings import (
    read_settings,
    stored_settings,
)
from rollbook.store.statement import Executor, Statement, as_json, insert_rows
from rollbook.store.tables import campaign, head


class Listed(NamedTuple):
    id: str
    created_at: datetime
    settings: CampaignSettings


_ADD = Statement(insert(campaign))
_ADD_HEAD = Statement(insert_rows(head))


async def add_campaign(
    db: Executor,
    campaign_id: str,
    created_at: datetime,
    signing_key: bytes,
    settings: CampaignSettings,
    host_id: str | None,
) -> Head:
    """Adds a campaign with an empty log. Nobody else sees it before the commit, so it needs no lock."""
    row = {"id": campaign_id, "created_at": created_at, "signing_key": signing_key, "host_id": host_id}
    stored, digest = stored_settings(settings)
    await db.run(_ADD, **row, settings=stored, settings_hash=digest, things=None)
    empty = {
        "writes": 0,
        "size": 0,
        "edge": b"",
        "time": "",
        "play_session": 1,
        "chosen": False,
        "master": b"",
        "sign_outs": 0,
        "namesakes": "[]",
    }
    await db.run(_ADD_HEAD, campaign=campaign_id, rows=as_json([{"entropy": "", **empty}]))
    return Head(campaign_id, created_at, signer_of(campaign_id, signing_key))


_THIS = campaign.c.id == bindparam("campaign")
_SAVE_SETTINGS = Statement(
    update(campaign)
    .where(_THIS)
    .values(settings=bindparam("stored", type_=Text), settings_hash=bindparam("digest", type_=LargeBinary))
)
_DELETE = Statement(delete(campaign).where(_THIS))
_NO_TIME_LIMIT = Statement(select(func.set_config("statement_timeout", "0", True)))


async def save_settings(db: Executor, campaign_id: str, settings: CampaignSettings) -> None:
    stored, digest = stored_settings(settings)
    await db.run(_SAVE_SETTINGS, campaign=campaign_id, stored=stored, digest=digest)


async def delete_campaign(db: Executor, campaign_id: str) -> None:
    """The campaign's lock must be held."""
    await db.run(_NO_TIME_LIMIT)
    await db.run(_DELETE, campaign=campaign_id)


_AGE = tuple_(campaign.c.created_at, campaign.c.id)
_LISTING = (
    select(campaign.c.id, campaign.c.created_at, campaign.c.settings)
    .where(
        tuple_(bindparam("after_time", type_=campaign.c.created_at.type), bindparam("after_id", type_=Text))
        < _AGE
    )
    .order_by(campaign.c.created_at, campaign.c.id)
    .limit(bindparam("limit", type_=Integer))
)
_COUNTING = select(func.count()).select_from(campaign)
_HOSTS_OWN = campaign.c.host_id == bindparam("host")
_LIST, _LIST_OWN = Statement(_LISTING), Statement(_LISTING.where(_HOSTS_OWN))
_COUNT, _COUNT_OWN = Statement(_COUNTING), Statement(_COUNTING.where(_HOSTS_OWN))


async def list_campaigns(
    db: Executor, after: tuple[datetime, str], limit: int | None, host_id: str | None = None
) -> list[Listed]:
    """Returns a page of all campaigns, or of one host's."""
    statement = _LIST_OWN if host_id else _LIST
    rows = await db.run(statement, after_time=after[0], after_id=after[1], limit=limit, host=host_id)
    return [
        Listed(campaign_id, created_at, read_settings(settings)) for campaign_id, created_at, settings in rows
    ]


async def count_campaigns(db: Executor, host_id: str | None = None) -> int:
    return int((await db.run(_COUNT_OWN if host_id else _COUNT, host=host_id))[0][0])
