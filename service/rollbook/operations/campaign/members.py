"""Members, their roles and their tokens."""

from rollbook.errors import Conflict, Forbidden, InvalidInput, NotFound
from rollbook.log.access import Viewer
from rollbook.log.details.campaign import MemberAddedDetail, MemberUpdatedDetail
from rollbook.log.state import Role
from rollbook.referee.inputs import Nothing, refuse_null
from rollbook.runtime.reader import Reader, open_campaign
from rollbook.runtime.runner import GM, writes
from rollbook.runtime.service import Caller
from rollbook.runtime.tokens import new_id
from rollbook.runtime.writer import Writer
from rollbook.shapes import Bool, Id, Input, Name, Patch
from rollbook.store import members
from rollbook.store.members import MemberRow
from rollbook.views.answers import member_recorded
from rollbook.views.members import Member, member_view, member_views

MOST_MEMBERS = 500


def no_such_member(field: str) -> NotFound:
    return NotFound("There is no such member in this campaign.", field)


class AddMemberInput(Input):
    """Somebody to invite."""

    name: Name
    """The person's name."""
    role: Role = Role.PLAYER
    """What they may do."""
    external_id: Name | None = None
    """The tabletop's or chat's own id for them."""


async def admit(writer: Writer, request: AddMemberInput) -> int:
    member_id = new_id()
    index = writer.record(MemberAddedDetail(id=member_id, role=request.role, revoked=False, new_token=True))
    row = MemberRow(member_id, request.name, request.role, False, request.external_id, index, index)
    await members.save_members(writer.reader.db, writer.reader.campaign_id, [row])
    await writer.issue_token(member_id)
    return index


@writes(GM, member_recorded, operator=True)
async def add_member(writer: Writer, request: AddMemberInput) -> int:
    """Adds a member and issues their token. The operator may add a GM, to mend a lost token."""
    if writer.viewer.member_id is None:
        if request.role is not Role.GM:
            raise Forbidden("The operator may add only a GM.", "role")
    elif len(await members.all_members(writer.reader.db, writer.reader.campaign_id)) >= MOST_MEMBERS:
        raise InvalidInput(
            f"A campaign has at most {MOST_MEMBERS} members. Give an old one a new token instead."
        )
    return await admit(writer, request)


class UpdateMemberInput(Patch):
    """A change of a member. What is left out stays."""

    member_id: Id
    """The member."""
    name: Name | None = None
    """A new name."""
    role: Role | None = None
    """A new role."""
    revoked: Bool | None = None
    """True ends all their tokens. After false they need `newToken` to come back."""
    external_id: Name | None = None
    """A new external id; null clears it."""
    new_token: Bool = False
    """Issues a token, and ends all their others."""


@writes(GM, member_recorded)
async def update_member(writer: Writer, request: UpdateMemberInput) -> None:
    """Changes a member, revokes them, or gives them a new token. The last GM cannot be removed."""
    refuse_null(request, "name", "role", "revoked")
    db, campaign_id = writer.reader.db, writer.reader.campaign_id
    everybody = {row.id: row for row in await members.all_members(db, campaign_id)}
    if request.member_id not in everybody:
        raise no_such_member("memberId")
    changes = {name: value for name, value in request.given_fields().items() if name in MemberRow._fields}
    member = everybody[request.member_id] = everybody[request.member_id]._replace(**changes)
    if not any(each.role == Role.GM and not each.revoked for each in everybody.values()):
        raise Conflict("That would leave the campaign with no GM. Make somebody else a GM first.")
    if member.revoked and request.new_token:
        raise InvalidInput("A revoked member can have no token. Send `revoked: false` with it.", "newToken")

    role = Role(member.role)
    index = writer.record(
        MemberUpdatedDetail(id=member.id, role=role, revoked=member.revoked, new_token=request.new_token)
    )
    await members.save_members(db, campaign_id, [member._replace(version=index)])
    writer.subject = member.id
    if member.revoked or request.new_token:
        await members.end_tokens(db, campaign_id, member.id)
    if request.new_token:
        await writer.issue_token(member.id)
    if member.id == writer.viewer.member_id:
        writer.reader.viewer = Viewer(member.id, role)


class MemberQuery(Input):
    member_id: Id
    """The member."""


async def get_member(reader: Reader, request: MemberQuery) -> Member:
    """One member."""
    member = (await member_views(reader, [request.member_id])).get(request.member_id)
    if member is None:
        raise no_such_member("memberId")
    return member


async def list_members(reader: Reader, request: Nothing) -> list[Member]:
    """The members, revoked ones too, in the order in which they joined."""
    return [member_view(reader, row) for row in await members.all_members(reader.db, reader.campaign_id)]


async def get_me(caller: Caller, request: Nothing) -> Member:
    """The member whose token this is."""
    reader = await open_campaign(caller, caller.own_campaign())
    return await get_member(reader, MemberQuery(member_id=reader.viewer.member_id or ""))
