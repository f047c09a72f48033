"""What an entry can record, who may write it, and whether it can be voided or sealed."""

from collections.abc import Collection
from enum import Flag, StrEnum
from typing import Self

from rollbook.campaign.state import Role

Writers = Collection[Role | None]
"""Roles, with None for the operator."""

BY_GM: Writers = (Role.GM,)
_BY_PLAYERS = Role.GM, Role.PLAYER
_BY_GM_OR_OPERATOR = Role.GM, None
_BY_OPERATOR = (None,)


class _Trait(Flag):
    NONE = 0
    VOIDABLE = 1
    PUBLIC = 2
    """Never sealed, since everybody needs it in order to check the rest."""


class EntryKind(StrEnum):
    """What an entry records. `SEALED` stands for any entry that the caller may not open."""

    writers: Writers
    traits: _Trait

    def __new__(cls, value: str, writers: Writers = BY_GM, traits: _Trait = _Trait.NONE) -> Self:
        kind = str.__new__(cls, value)
        kind._value_, kind.writers, kind.traits = value, writers, traits
        return kind

    def allows(self, role: Role | None, is_delegate: bool = False, via: str | None = None) -> bool:
        """Tells whether a role may write it.

        A delegate of any role may also record outside rolls and, unless it acts for somebody, add members.
        """
        adds = self is EntryKind.MEMBER_ADDED and via is None
        return role in self.writers or (is_delegate and (adds or self is EntryKind.ROLL_RECORDED))

    CAMPAIGN_CREATED = "CAMPAIGN_CREATED", _BY_OPERATOR, _Trait.PUBLIC
    CAMPAIGN_UPDATED = "CAMPAIGN_UPDATED", BY_GM
    CAMPAIGN_IMPORTED = "CAMPAIGN_IMPORTED", _BY_OPERATOR, _Trait.PUBLIC
    MEMBER_ADDED = "MEMBER_ADDED", _BY_GM_OR_OPERATOR, _Trait.PUBLIC
    MEMBER_UPDATED = "MEMBER_UPDATED", BY_GM, _Trait.PUBLIC
    PLAY_SESSION_OPENED = "PLAY_SESSION_OPENED", _BY_GM_OR_OPERATOR, _Trait.PUBLIC
    PLAY_SESSION_CLOSED = "PLAY_SESSION_CLOSED", _BY_GM_OR_OPERATOR, _Trait.PUBLIC
    HIDDEN_SEED = "HIDDEN_SEED", _BY_GM_OR_OPERATOR
    DICE_CUT = "DICE_CUT", (Role.PLAYER,), _Trait.PUBLIC
    CHARACTER_CREATED = "CHARACTER_CREATED", _BY_PLAYERS, _Trait.VOIDABLE
    CHARACTER_UPDATED = "CHARACTER_UPDATED", _BY_PLAYERS, _Trait.VOIDABLE
    CHARACTER_ADJUSTED = "CHARACTER_ADJUSTED", _BY_PLAYERS, _Trait.VOIDABLE
    ROLL = "ROLL", _BY_PLAYERS, _Trait.VOIDABLE
    CHECK = "CHECK", _BY_PLAYERS, _Trait.VOIDABLE
    OPPOSED_CHECK = "OPPOSED_CHECK", _BY_PLAYERS, _Trait.VOIDABLE
    ATTACK = "ATTACK", _BY_PLAYERS, _Trait.VOIDABLE
    ATTACK_RESOLVED = "ATTACK_RESOLVED", _BY_PLAYERS, _Trait.VOIDABLE
    ACTION = "ACTION", _BY_PLAYERS, _Trait.VOIDABLE
    ORDER_SKIPPED = "ORDER_SKIPPED", BY_GM
    ENCOUNTER_STARTED = "ENCOUNTER_STARTED", BY_GM, _Trait.VOIDABLE
    ENCOUNTER_UPDATED = "ENCOUNTER_UPDATED", _BY_PLAYERS, _Trait.VOIDABLE
    TURN_STARTED = "TURN_STARTED", _BY_PLAYERS, _Trait.VOIDABLE
    ENCOUNTER_ENDED = "ENCOUNTER_ENDED", BY_GM, _Trait.VOIDABLE
    NOTE = "NOTE", _BY_PLAYERS, _Trait.VOIDABLE
    VOIDED = "VOIDED", BY_GM
    REVEALED = "REVEALED", _BY_PLAYERS, _Trait.PUBLIC
    SEALED = "SEALED", BY_GM
    EFFECT = "EFFECT", _BY_PLAYERS, _Trait.VOIDABLE
    CHECK_REQUESTED = "CHECK_REQUESTED", BY_GM, _Trait.VOIDABLE
    PLAY_SESSION_RENAMED = "PLAY_SESSION_RENAMED", BY_GM
    INVITATION_ACCEPTED = "INVITATION_ACCEPTED", tuple(Role), _Trait.PUBLIC
    ABILITY = "ABILITY", _BY_PLAYERS, _Trait.VOIDABLE
    FOLLOW_UP = "FOLLOW_UP", _BY_PLAYERS, _Trait.VOIDABLE
    REST = "REST", _BY_PLAYERS, _Trait.VOIDABLE
    DICE_DRAWN = "DICE_DRAWN", _BY_PLAYERS, _Trait.VOIDABLE
    ROLL_RECORDED = "ROLL_RECORDED", BY_GM, _Trait.VOIDABLE
    GIVEN = "GIVEN", _BY_PLAYERS, _Trait.VOIDABLE
    COUNTER_CHANGED = "COUNTER_CHANGED", BY_GM, _Trait.VOIDABLE
    TABLE_CHANGED = "TABLE_CHANGED", BY_GM, _Trait.VOIDABLE
    TABLE_ROLLED = "TABLE_ROLLED", _BY_PLAYERS, _Trait.VOIDABLE
    TALLY = "TALLY", _BY_PLAYERS, _Trait.VOIDABLE


ALWAYS_PUBLIC = frozenset(kind for kind in EntryKind if _Trait.PUBLIC in kind.traits)
VOIDABLE = frozenset(kind for kind in EntryKind if _Trait.VOIDABLE in kind.traits)
KNOWN_KINDS = frozenset(EntryKind)

ROLLS = frozenset({EntryKind.ROLL, EntryKind.CHECK, EntryKind.OPPOSED_CHECK})
"""What Rollbook works out a result of, and so can be followed or rolled again."""

THROWS = ROLLS | {EntryKind.TABLE_ROLLED, EntryKind.DICE_DRAWN, EntryKind.ROLL_RECORDED}
"""Those, rolls on tables and a tabletop's dice: what a player may reveal, if it is their own and private."""

PLAIN_KINDS = THROWS | {EntryKind.NOTE}
"""What changes the state only as its facts say, and mostly not at all."""

USES = frozenset({EntryKind.ATTACK, EntryKind.ABILITY, EntryKind.ATTACK_RESOLVED, EntryKind.FOLLOW_UP})
"""What can wait for somebody's decision, and the decisions."""

ENCOUNTER_CHANGES = frozenset(
    {EntryKind.ENCOUNTER_UPDATED, EntryKind.TURN_STARTED, EntryKind.ENCOUNTER_ENDED}
)
