"""Creating, changing, listing and deleting campaigns."""

import secrets
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from rollbook.audit.receipts import KEY_BYTES
from rollbook.errors import InvalidInput, at
from rollbook.log.access import ONLOOKER, Viewer
from rollbook.log.details.campaign import CampaignCreatedDetail, CampaignUpdatedDetail
from rollbook.log.entry import Lane
from rollbook.log.state import CampaignSettings, Role
from rollbook.operations.house import (
    Formulas,
    checked_formulas,
    checked_options,
    require_formulas_hold,
    require_sheets_hold,
)
from rollbook.operations.idempotency import Attempt, conclude, repeat
from rollbook.operations.inputs import Nothing, OptionsInput, refuse_null
from rollbook.operations.members import AddMemberInput, admit, list_members
from rollbook.operations.paging import Page, Paging, bad_cursor, page_of
from rollbook.operations.play_sessions import NextPlaySessionInput, get_play_session, open_play_session
from rollbook.operations.reader import Reader
from rollbook.operations.runner import GM, Answered, sit_down, stand_up, writes
from rollbook.operations.service import Caller
from rollbook.operations.table import Table
from rollbook.operations.tokens import new_id
from rollbook.operations.views.answers import Removed, recorded
from rollbook.operations.views.campaigns import CampaignListing, CampaignOverview, campaign_view
from rollbook.operations.views.members import Member
from rollbook.rules.language import Language
from rollbook.shapes import Bool, Id, Input, Name, Patch, Reason, Shape
from rollbook.store import campaigns, requests
from rollbook.store.statement import Runs
from rollbook.systems import find_system

_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)


class CampaignCreated(Shape):
    """A new campaign, and the way into it."""

    campaign: CampaignOverview
    """The campaign."""
    member: Member
    """Its GM."""
    token: str
    """The GM's token. It is not kept, and cannot be shown again."""
    receipt: str
    """A signed receipt for the log so far."""


async def lay_table(db: Runs, caller: Caller, settings: CampaignSettings) -> Table:
    """A campaign with a new id and key, and nothing in its log."""
    head = await campaigns.add_campaign(
        db, new_id(), datetime.now(UTC), secrets.token_bytes(KEY_BYTES), settings
    )
    reader = Reader(caller.service, head, settings, ONLOOKER, caller.language)
    reader.db = db
    return Table(reader, dict.fromkeys(Lane, 0))


async def found(
    caller: Caller, attempt: Attempt | None, begin: Callable[[Runs], Awaitable[Table]]
) -> Answered[CampaignCreated]:
    """`begin` lays a table, writes the log's beginning and admits a GM, as whom the answer is read."""

    async def commit() -> Table:
        async with caller.service.database.transaction() as db:
            if attempt and (earlier := await requests.claim_operator_key(db, attempt.key)):
                table, _ = await sit_down(db, caller, earlier.campaign_id)
                await repeat(table, attempt, earlier)
            else:
                table = await begin(db)
                await conclude(table, attempt, None)
        return table

    table = await caller.service.see_through(commit())
    reader = stand_up(table)
    reader.viewer = Viewer(table.subject, Role.GM)
    campaign = await get_campaign(reader, Nothing())
    gm = next(member for member in campaign.members if member.id == table.subject)
    return Answered(
        CampaignCreated(campaign=campaign, member=gm, token=table.token or "", receipt=campaign.receipt),
        reader,
    )


class CreateCampaignInput(Input):
    """A new campaign."""

    name: Name
    """Its name."""
    system: Name
    """Its game system's id, as `systems` lists them: for example `dsa5Lite`."""
    gm_name: Name = "GM"
    """The name of its first GM."""
    language: Language = Language.EN
    """Of summaries and stat names, where the caller names none."""
    seed: Reason | None = None
    """Chooses the first play session's seed, for dice that can be repeated."""
    physical_dice: Bool = False
    """Whether players may type in physical dice. A GM always may."""
    options: OptionsInput | None = None
    """The system's options."""
    formulas: Formulas = ()
    """House formulas to replace."""


async def create_campaign(
    caller: Caller, request: CreateCampaignInput, key: str | None = None
) -> Answered[CampaignCreated]:
    """The operator's. Creates a campaign with one GM, and opens its first play session."""
    await caller.require_operator()
    with at("system"):
        system = find_system(request.system)
    options = checked_options(system, request.options)
    settings = CampaignSettings(
        name=request.name,
        system=system.id,
        language=request.language,
        physical_dice=request.physical_dice,
        options=options,
        formulas=checked_formulas(system, request.formulas, options),
    )

    async def begin(db: Runs) -> Table:
        table = await lay_table(db, caller, settings)
        signer = table.reader.head.signer
        table.record(
            CampaignCreatedDetail(
                system=system.id, origin=signer.origin, public_key=signer.public_key.hex(), settings=settings
            )
        )
        await admit(table, AddMemberInput(name=request.gm_name, role=Role.GM))
        open_play_session(table, 1, NextPlaySessionInput(seed=request.seed))
        return table

    return await found(caller, Attempt.of(key, "create_campaign", request), begin)


class UpdateCampaignInput(Patch):
    """A change of a campaign. What is left out stays."""

    name: Name | None = None
    """A new name."""
    language: Language | None = None
    """A new language."""
    physical_dice: Bool | None = None
    """Whether players may type in physical dice."""
    options: OptionsInput | None = None
    """The options to change; null restores all the defaults."""
    formulas: Formulas | None = None
    """Replaces the list of house formulas."""


@writes(GM, recorded)
async def update_campaign(table: Table, request: UpdateCampaignInput) -> None:
    """Changes a campaign's name, language, options or house formulas."""
    refuse_null(request, "name", "language", "physical_dice")
    before, system = table.state.settings, table.reader.game
    changes = request.given_fields()
    options = before.options
    if "options" in changes:
        options = changes["options"] = checked_options(system, request.options, before.options)
    if "formulas" in changes:
        changes["formulas"] = checked_formulas(system, request.formulas or (), options)
    else:
        require_formulas_hold(system, before.formulas, options)
    after = before.but(**changes)
    await require_sheets_hold(table.reader, after)
    table.record(CampaignUpdatedDetail(system=system.id, before=before, after=after))


class DeleteCampaignInput(Input):
    campaign_id: Id
    """The campaign."""
    name: Name
    """Must repeat the campaign's name."""


async def delete_campaign(caller: Caller, request: DeleteCampaignInput) -> Removed:
    """The operator's. Erases a campaign and its log, for good."""
    await caller.require_operator()
    async with caller.service.database.transaction() as db:
        table, _ = await sit_down(db, caller, request.campaign_id)
        if request.name != table.state.settings.name:
            raise InvalidInput(
                "That is not the campaign's name. Repeat it exactly to erase the campaign.", "name"
            )
        await campaigns.delete_campaign(db, request.campaign_id)
    stand_up(table)
    return Removed(id=request.campaign_id)


async def get_campaign(reader: Reader, request: Nothing) -> CampaignOverview:
    """A campaign, as the caller may see it."""
    return CampaignOverview(
        members=tuple(await list_members(reader, request)),
        play_session=await get_play_session(reader, request),
        **dict(campaign_view(reader)),
    )


def _place_in(cursor: str | None) -> tuple[datetime, str]:
    if cursor is None:
        return _EPOCH, ""
    ticks, _, campaign_id = cursor.partition("-")
    try:
        return _EPOCH + int(ticks) * _TICK, campaign_id
    except (ValueError, OverflowError):
        raise bad_cursor("after") from None


async def list_campaigns(caller: Caller, request: Paging) -> Page[CampaignListing]:
    """The operator's. All campaigns, oldest first."""
    await caller.require_operator()
    db = caller.service.database
    listed = await campaigns.list_campaigns(db, _place_in(request.after), request.size + 1)
    return page_of(
        request,
        [CampaignListing(id=each.id, created_at=each.created_at, **dict(each.settings)) for each in listed],
        [f"{(each.created_at - _EPOCH) // _TICK}-{each.id}" for each in listed],
        lambda: campaigns.count_campaigns(db),
    )
