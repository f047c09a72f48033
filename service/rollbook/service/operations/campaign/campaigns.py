"""Creating, changing, listing and deleting campaigns."""

import secrets
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta
from functools import partial

from rollbook.audit.receipts import KEY_BYTES
from rollbook.base.errors import Forbidden, InvalidInput, at
from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import Bool, Id, Input, Name, Reason, Shape
from rollbook.base.shares import off_the_loop, paced
from rollbook.campaign.access import ONLOOKER, Viewer
from rollbook.campaign.details.campaign import CampaignCreatedDetail
from rollbook.campaign.entry import Lane
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import Role
from rollbook.games.registry import find_system
from rollbook.referee.campaigns.members import AddMemberInput
from rollbook.referee.campaigns.options import (
    Formulas,
    UpdateCampaignInput,
    change_settings,
    changed_settings,
    checked_formulas,
    checked_options,
    require_sheet_holds,
    sheet_breaker,
)
from rollbook.referee.inputs import Nothing, OptionsInput
from rollbook.referee.notation import expressions_in, require_clear
from rollbook.service.operations.campaign.members import MembersQuery, admit, list_members
from rollbook.service.operations.campaign.play_sessions import get_play_session
from rollbook.service.operations.play.things import list_campaign_resources
from rollbook.service.runtime.idempotency import KeyedRequest, conclude, repeat
from rollbook.service.runtime.reader import Reader
from rollbook.service.runtime.runner import Answered, after_commit, lock_for_write, writes
from rollbook.service.runtime.seeds import open_play_session
from rollbook.service.runtime.service import Caller
from rollbook.service.runtime.tokens import new_id
from rollbook.service.runtime.writer import Writer
from rollbook.service.views.answers import Removed, recorded
from rollbook.service.views.campaigns import CampaignListing, CampaignOverview, campaign_view
from rollbook.service.views.members import Member
from rollbook.service.views.paging import Page, Paging, bad_cursor, page_of
from rollbook.store import campaigns, hosts, requests
from rollbook.store.characters import all_characters
from rollbook.store.statement import Executor

_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)

_ENOUGH = Phrase(
    "You have all the campaigns that you may: {most}. Delete one, or ask the operator for more.",
    "Кампаний у вас может быть не больше {most}. Удалите одну или попросите оператора поднять предел.",
)
_OTHER_NAME = Phrase(
    "That is not the campaign's name. Repeat it exactly to erase the campaign.",
    "Кампания называется иначе. Чтобы стереть её, повторите название точно.",
)


class CampaignCreated(Shape):
    """A new campaign, and the way into it."""

    campaign: CampaignOverview
    """The campaign."""
    member: Member
    """The member who is its first GM."""
    token: str
    """The GM's token. It is not kept, and cannot be shown again."""
    receipt: str
    """A signed receipt for the log so far."""


async def new_campaign_writer(db: Executor, caller: Caller, settings: CampaignSettings) -> Writer:
    """Makes a campaign with a new id and key, and nothing in its log. Refuses a host that has enough."""
    host = await hosts.find_host(db, caller.host_id, lock=True) if caller.host_id else None
    if host and await campaigns.count_campaigns(db, host.id) >= host.most_campaigns:
        raise Forbidden(_ENOUGH, most=host.most_campaigns)
    head = await campaigns.add_campaign(
        db, new_id(), datetime.now(UTC), secrets.token_bytes(KEY_BYTES), settings, caller.host_id
    )
    reader = Reader(caller.service, head, settings, ONLOOKER, caller)
    reader.db = db
    return Writer(reader, dict.fromkeys(Lane, 0))


async def commit_new_campaign(
    caller: Caller, keyed: KeyedRequest | None, begin: Callable[[Executor], Awaitable[Writer]]
) -> Answered[CampaignCreated]:
    """Saves a new campaign. `begin` writes the start of its log and adds a GM, who is given the answer."""

    async def commit() -> Writer:
        async with caller.service.database.transaction() as db:
            if keyed and (earlier := await requests.claim_operator_key(db, keyed.spellings)):
                writer, _ = await lock_for_write(db, caller, earlier.campaign_id)
                await repeat(writer, keyed, earlier)
            else:
                writer = await begin(db)
                conclude(writer, keyed.use() if keyed else None)
                await writer.save()
        return writer

    writer = await caller.service.see_through(commit())
    reader = after_commit(writer)
    reader.viewer = Viewer(writer.subject, Role.GM)
    campaign = await get_campaign(reader, Nothing())
    gm = next(member for member in campaign.members if member.id == writer.subject)
    return Answered(
        CampaignCreated(campaign=campaign, member=gm, token=writer.token or "", receipt=campaign.receipt),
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
    """The operator's or a host's. Creates a campaign with one GM, and opens its first play session."""
    caller = await caller.as_keeper()
    with at("system"):
        system = find_system(request.system)
    options = await off_the_loop(partial(checked_options, system, request.options))
    settings = CampaignSettings(
        name=request.name,
        system=system.id,
        language=request.language,
        physical_dice=request.physical_dice,
        options=options,
        formulas=await off_the_loop(partial(checked_formulas, system, request.formulas, options)),
    )

    async def begin(db: Executor) -> Writer:
        await off_the_loop(partial(require_clear, expressions_in(request)))
        writer = await new_campaign_writer(db, caller, settings)
        signer = writer.reader.head.signer
        writer.record(
            CampaignCreatedDetail(
                system=system.id, origin=signer.origin, public_key=signer.public_key.hex(), settings=settings
            )
        )
        await admit(writer, AddMemberInput(name=request.gm_name, role=Role.GM))
        open_play_session(writer, 1, seed=request.seed)
        return writer

    return await commit_new_campaign(
        caller, KeyedRequest.of(key, "createCampaign", request, caller.host_id), begin
    )


@writes(EntryKind.CAMPAIGN_UPDATED.writers, recorded)
async def update_campaign(writer: Writer, request: UpdateCampaignInput) -> None:
    """Changes a campaign's name, language, options or house formulas."""
    reader, before = writer.reader, writer.state.settings
    await writer.play(change_settings, await off_the_loop(partial(changed_settings, before, request)))
    if may_break := sheet_breaker(before, reader.settings):
        async for character in paced(await all_characters(reader.db, reader.campaign_id, reader.game)):
            if may_break(character.dossier.sheet):
                await off_the_loop(partial(require_sheet_holds, character, reader.settings))


class DeleteCampaignInput(Input):
    campaign_id: Id
    """The campaign."""
    name: Name
    """Must repeat the campaign's name."""


async def delete_campaign(caller: Caller, request: DeleteCampaignInput) -> Removed:
    """The operator's, or its host's. Erases a campaign and its log, for good."""
    caller = await caller.as_keeper(request.campaign_id)
    async with caller.service.database.transaction(request.campaign_id) as db:
        writer, _ = await lock_for_write(db, caller, request.campaign_id)
        if request.name != writer.state.settings.name:
            raise InvalidInput(_OTHER_NAME, "name")
        await campaigns.delete_campaign(db, request.campaign_id)
    after_commit(writer)
    return Removed(id=request.campaign_id)


async def get_campaign(reader: Reader, request: Nothing) -> CampaignOverview:
    """A campaign, as the caller may see it."""
    return CampaignOverview(
        members=tuple(await list_members(reader, MembersQuery())),
        play_session=await get_play_session(reader, request),
        resources=tuple(await list_campaign_resources(reader, request)),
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
    """All campaigns for the operator, and a host's own for a host, oldest first."""
    db, host_id = caller.service.database, (await caller.as_keeper()).host_id
    listed = await campaigns.list_campaigns(db, _place_in(request.after), request.size + 1, host_id)
    return page_of(
        request,
        [CampaignListing(id=each.id, created_at=each.created_at, **dict(each.settings)) for each in listed],
        [f"{(each.created_at - _EPOCH) // _TICK}-{each.id}" for each in listed],
        lambda: campaigns.count_campaigns(db, host_id),
    )
