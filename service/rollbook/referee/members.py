"""Adding members, and changing their roles."""

from rollbook.errors import Conflict, Forbidden, InvalidInput, NotFound
from rollbook.language import Phrase
from rollbook.log.details.campaign import MemberAddedDetail, MemberUpdatedDetail
from rollbook.log.state import Membership, Role
from rollbook.referee.inputs import refuse_null
from rollbook.referee.situation import Ruling, Situation, without_dice
from rollbook.shapes import Bool, Id, Input, Name, Patch

NO_MEMBER = Phrase("There is no such member in this campaign.", "В кампании нет такого участника.")
_ONLY_A_GM = Phrase("The operator may add only a GM.", "Оператор может добавить только ведущего.")
_LAST_GM = Phrase(
    "That would leave the campaign with no GM. Make somebody else a GM first.",
    "Кампания осталась бы без ведущего. Сначала назначьте ведущим кого-то ещё.",
)
_REVOKED = Phrase(
    "A revoked member can have no token. Restore their access with it.",
    "У участника с отозванным доступом не может быть токена. Верните ему и доступ.",
)


def require_member(now: Situation, member_id: str | None, field: str) -> None:
    if member_id is not None:
        now.history.load_members()
        if member_id not in now.state.members:
            raise NotFound(NO_MEMBER, field)


class AddMemberInput(Input):
    """Somebody to invite."""

    name: Name
    """The person's name."""
    role: Role = Role.PLAYER
    """What they may do."""
    external_id: Name | None = None
    """The tabletop's or chat's own id for them."""


def add_member(now: Situation, request: AddMemberInput) -> Ruling:
    if now.viewer.member_id is None and request.role is not Role.GM:
        raise Forbidden(_ONLY_A_GM, "role")
    added = MemberAddedDetail(id=now.new_id(), role=request.role, revoked=False, new_token=True)
    yield without_dice(added, main=True)


class UpdateMemberInput(Patch):
    """A change of a member. What is left out stays."""

    member_id: Id
    """The member to change."""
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


def update_member(now: Situation, request: UpdateMemberInput) -> Ruling:
    refuse_null(request, "name", "role", "revoked")
    require_member(now, request.member_id, "memberId")
    given = request.given_fields()
    changes = {name: given[name] for name in given.keys() & Membership.model_fields.keys()}
    member = now.state.members[request.member_id].but(**changes)
    everybody = now.state.members | {request.member_id: member}
    if not any(each.role is Role.GM and not each.revoked for each in everybody.values()):
        raise Conflict(_LAST_GM)
    if member.revoked and request.new_token:
        raise InvalidInput(_REVOKED, "newToken")
    yield without_dice(MemberUpdatedDetail(id=request.member_id, new_token=request.new_token, **dict(member)))
