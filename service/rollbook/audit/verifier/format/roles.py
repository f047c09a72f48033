"""Who was a member at each entry, and which kinds of entry their role allowed."""

from dataclasses import dataclass

from rollbook.audit.verifier.faults import EntryFault
from rollbook.audit.verifier.format.envelopes import Body, MemberData, data_of, kind_named
from rollbook.campaign.kinds import KNOWN_KINDS, EntryKind
from rollbook.campaign.state import Membership, Role

_OF_MEMBERS = {EntryKind.MEMBER_ADDED, EntryKind.MEMBER_UPDATED}


@dataclass(slots=True)
class Tenure:
    role: Role
    revoked: bool
    joined: int
    changed: int
    """The indexes of the entries that added the member and last changed them."""
    delegate: bool = False

    @property
    def membership(self) -> Membership:
        return Membership(role=self.role, revoked=self.revoked, delegate=self.delegate)


class Roles:
    def __init__(self) -> None:
        self.tenures: dict[str, Tenure] = {}

    def is_player(self, member_id: str | None) -> bool:
        return member_id in self.tenures and self.tenures[member_id].role is Role.PLAYER

    def follow(self, body: Body, *, ours: bool) -> None:
        """Checks an entry's writer, and notes changes of role. `ours` adds Rollbook's limits on operators."""
        if body.kind not in KNOWN_KINDS:
            return
        if body.via is not None:
            delegate, member = (self.tenures.get(each or "") for each in (body.via, body.member))
            if not (delegate and member and delegate.membership.may_act_for(member.membership)):
                raise EntryFault(
                    body.index, f"was written by way of {body.via}, who may not act for its member"
                )
        if body.member is None:
            if body.kind == EntryKind.DICE_CUT or (ours and not kind_named(body.kind).allows(None)):
                raise EntryFault(body.index, f"is a {body.kind}, which the operator may not write")
        elif self.tenures or not kind_named(body.kind).allows(None):
            self._require_allowed(body, body.member)
        if body.kind in _OF_MEMBERS:
            self._note(body, data_of(body, MemberData))

    def _require_allowed(self, body: Body, member_id: str) -> None:
        tenure = self.tenures.get(member_id)
        if tenure is None or tenure.revoked:
            why = "had been revoked" if tenure else "was no member"
            raise EntryFault(body.index, f"was written by {member_id}, who {why}")
        # The game's own rules may ask for a check, as an effect of what a player did.
        by_rules = (
            body.kind == EntryKind.CHECK_REQUESTED
            and isinstance(body.data, dict)
            and body.data.get("follows") is not None
        )
        if not (EntryKind.EFFECT if by_rules else kind_named(body.kind)).allows(
            tenure.role, tenure.delegate or body.via is not None, body.via
        ):
            role = "GM" if tenure.role is Role.GM else tenure.role.lower()
            raise EntryFault(body.index, f"is a {body.kind}, which the role of a {role} does not allow")

    def _note(self, body: Body, member: MemberData) -> None:
        before = self.tenures.get(member.id)
        if before and body.kind == EntryKind.MEMBER_ADDED:
            raise EntryFault(body.index, f"adds {member.id}, who is a member already")
        if not before and body.kind == EntryKind.MEMBER_UPDATED:
            raise EntryFault(body.index, f"changes {member.id}, who is no member")
        joined = before.joined if before else body.index
        self.tenures[member.id] = Tenure(member.role, member.revoked, joined, body.index, member.delegate)
