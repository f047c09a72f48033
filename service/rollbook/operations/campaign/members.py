"""Members, their roles and their tokens."""

from rollbook.errors import InvalidInput, NotFound
from rollbook.language import Phrase
from rollbook.log.access import Viewer
from rollbook.log.details.campaign import MemberAddedDetail
from rollbook.log.kinds import EntryKind
from rollbook.log.state import Role
from rollbook.referee import members as rules
from rollbook.referee.inputs import Nothing
from rollbook.referee.members import NO_MEMBER, AddMemberInput, UpdateMemberInput
from rollbook.referee.permissions import WRITERS
from rollbook.runtime.reader import Reader, open_campaign
from rollbook.runtime.runner import writes
from rollbook.runtime.service import Caller
from rollbook.runtime.writer import Writer
from rollbook.shapes import Id, Input
from rollbook.store import members
from rollbook.store.members import MemberRow
from rollbook.views.answers import member_recorded
from rollbook.views.members import Member, member_view, member_views

MOST_MEMBERS = 500

_FULL = Phrase(
    "A campaign has at most {most} members. Give an old one a new token instead.",
    "В кампании не больше {most} участников. Выдайте новый токен одному из прежних.",
)


async def admit(writer: Writer, request: AddMemberInput) -> None:
    """Adds a member, whatever their number, and issues their token."""
    entry = await writer.play(rules.add_member, request)
    assert isinstance(entry.data, MemberAddedDetail)
    row = MemberRow(
        entry.data.id, request.name, request.role, False, request.external_id, entry.index, entry.index
    )
    await members.save_members(writer.reader.db, writer.reader.campaign_id, [row])
    await writer.issue_token(row.id)


@writes(WRITERS[EntryKind.MEMBER_ADDED], member_recorded)
async def add_member(writer: Writer, request: AddMemberInput) -> None:
    """Adds a member and issues their token. The operator may add a GM, to mend a lost token."""
    reader = writer.reader
    if (
        writer.viewer.member_id
        and len(await members.all_members(reader.db, reader.campaign_id)) >= MOST_MEMBERS
    ):
        raise InvalidInput(_FULL, most=MOST_MEMBERS)
    await admit(writer, request)


@writes(WRITERS[EntryKind.MEMBER_UPDATED], member_recorded)
async def update_member(writer: Writer, request: UpdateMemberInput) -> None:
    """Changes a member, revokes them, or gives them a new token. The last GM cannot be removed."""
    entry = await writer.play(rules.update_member, request)
    db, campaign_id = writer.reader.db, writer.reader.campaign_id
    [before] = await members.members_by_id(db, campaign_id, [request.member_id])
    changes = {name: value for name, value in request.given_fields().items() if name in MemberRow._fields}
    member = before._replace(**changes, version=entry.index)
    await members.save_members(db, campaign_id, [member])
    writer.subject = member.id
    if member.revoked or request.new_token:
        await members.end_tokens(db, campaign_id, member.id)
    if request.new_token:
        await writer.issue_token(member.id)
    if member.id == writer.viewer.member_id:
        writer.reader.viewer = Viewer(member.id, Role(member.role))


class MemberQuery(Input):
    member_id: Id
    """The member."""


async def get_member(reader: Reader, request: MemberQuery) -> Member:
    """One member."""
    member = (await member_views(reader, [request.member_id])).get(request.member_id)
    if member is None:
        raise NotFound(NO_MEMBER, "memberId")
    return member


async def list_members(reader: Reader, request: Nothing) -> list[Member]:
    """The members, revoked ones too, in the order in which they joined."""
    return [member_view(reader, row) for row in await members.all_members(reader.db, reader.campaign_id)]


async def get_me(caller: Caller, request: Nothing) -> Member:
    """The member whose token this is."""
    reader = await open_campaign(caller, caller.own_campaign())
    return await get_member(reader, MemberQuery(member_id=reader.viewer.member_id or ""))
