"""Who was a member at each entry, and which kinds of entry their role allowed."""

from dataclasses import dataclass

from rollbook.audit.verifier.envelopes import Body, MemberData, data_of
from rollbook.audit.verifier.faults import EntryFault
from rollbook.log.kinds import KNOWN_KINDS, ROLLS, EntryKind
from rollbook.log.state import Role

_FOUNDING = frozenset({EntryKind.CAMPAIGN_CREATED, EntryKind.CAMPAIGN_IMPORTED})
_OPERATORS = _FOUNDING | {
    EntryKind.MEMBER_ADDED,
    EntryKind.PLAY_SESSION_OPENED,
    EntryKind.PLAY_SESSION_CLOSED,
    EntryKind.HIDDEN_SEED,
}
_ALLOWED = {
    Role.GM: KNOWN_KINDS - _FOUNDING - {EntryKind.DICE_CUT},
    Role.PLAYER: ROLLS
    | {
        EntryKind.DICE_CUT,
        EntryKind.CHARACTER_CREATED,
        EntryKind.CHARACTER_UPDATED,
        EntryKind.CHARACTER_ADJUSTED,
        EntryKind.ATTACK,
        EntryKind.ATTACK_RESOLVED,
        EntryKind.ACTION,
        EntryKind.TURN_STARTED,
        EntryKind.NOTE,
        EntryKind.REVEALED,
    },
    Role.SPECTATOR: frozenset(),
}


@dataclass(slots=True)
class Seat:
    role: Role
    revoked: bool
    joined: int
    changed: int
    """The indexes of the entries that added the member and last changed them."""


class Roles:
    def __init__(self) -> None:
        self.seats: dict[str, Seat] = {}

    def is_player(self, member_id: str | None) -> bool:
        return member_id in self.seats and self.seats[member_id].role is Role.PLAYER

    def follow(self, body: Body, *, ours: bool) -> None:
        """Only a log that is `ours` tells what an operator is for: the format alone does not."""
        if body.kind not in KNOWN_KINDS:
            return
        if body.member is None:
            if body.kind == EntryKind.DICE_CUT or (ours and body.kind not in _OPERATORS):
                raise EntryFault(body.index, f"is a {body.kind}, which the operator may not write")
        elif self.seats or body.kind not in _OPERATORS:
            self._require_allowed(body, body.member)
        if body.kind in (EntryKind.MEMBER_ADDED, EntryKind.MEMBER_UPDATED):
            self._seat(body, data_of(body, MemberData), ours)

    def _require_allowed(self, body: Body, member_id: str) -> None:
        seat = self.seats.get(member_id)
        if seat is None or seat.revoked:
            why = "had been revoked" if seat else "was no member"
            raise EntryFault(body.index, f"was written by {member_id}, who {why}")
        if body.kind not in _ALLOWED[seat.role]:
            role = "GM" if seat.role is Role.GM else seat.role.lower()
            raise EntryFault(body.index, f"is a {body.kind}, which the role of a {role} does not allow")

    def _seat(self, body: Body, member: MemberData, ours: bool) -> None:
        before = self.seats.get(member.id)
        if before and body.kind == EntryKind.MEMBER_ADDED:
            raise EntryFault(body.index, f"adds {member.id}, who is a member already")
        if not before and body.kind == EntryKind.MEMBER_UPDATED:
            raise EntryFault(body.index, f"changes {member.id}, who is no member")
        if ours and body.member is None and member.role is not Role.GM:
            raise EntryFault(body.index, f"has the operator add a {member.role.lower()}, and not a GM")
        joined = before.joined if before else body.index
        self.seats[member.id] = Seat(member.role, member.revoked, joined, body.index)
