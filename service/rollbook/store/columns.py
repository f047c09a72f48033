"""The columns that stand beside an entry's bytes. All of them follow from the log."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from rollbook.audit.seals import Written
from rollbook.log.details.base import Facts
from rollbook.log.entry import LogEntry
from rollbook.log.kinds import EntryKind
from rollbook.rules.names import fold_text
from rollbook.store.campaigns import Head
from rollbook.store.entries import FACE_BITS


class DiceSource(StrEnum):
    """FAIR: from a secret seed. SEEDED: from a seed that the GM chose. PHYSICAL: some were typed in."""

    FAIR = "FAIR"
    SEEDED = "SEEDED"
    PHYSICAL = "PHYSICAL"


def _dice_source(entry: LogEntry, head: Head) -> DiceSource | None:
    if not entry.dice:
        return None
    if entry.physical:
        return DiceSource.PHYSICAL
    return DiceSource.SEEDED if head.chosen else DiceSource.FAIR


def _damage(entry: LogEntry, facts: Facts) -> dict[str, int]:
    """Life that a void takes back is no damage."""
    if entry.kind is EntryKind.VOIDED:
        return {}
    return {effect.character.id: -effect.life_change for effect in facts.effects if effect.life_change < 0}


def entry_columns(
    entry: LogEntry, facts: Facts, written: Written, nodes: bytes, head: Head
) -> dict[str, Any]:
    chance = entry.data.chance()
    by_hand = entry.kind is EntryKind.CHARACTER_ADJUSTED
    return {
        "campaign_id": head.campaign_id,
        "index": entry.index,
        "leaf": written.leaf,
        "salt": written.salt,
        "body": written.body,
        "nodes": nodes,
        "time": datetime.fromisoformat(entry.time),
        "kind": entry.kind,
        "play_session": head.play_session,
        "audience": entry.audience,
        "member_id": entry.member,
        "actor_id": facts.actor and facts.actor.id,
        "target_ids": [target.id for target in facts.targets],
        "encounter_id": facts.encounter_id,
        "round": facts.round,
        "label": facts.label,
        "tags": facts.tags,
        "dice": [sides << FACE_BITS | face for sides, face in entry.dice],
        "dice_source": _dice_source(entry, head),
        "success": facts.success,
        "total": facts.total,
        "target_number": facts.target_number,
        "chance": None if chance is None else f"{chance.numerator}/{chance.denominator}",
        "probability": None if chance is None else float(chance),
        "awaiting_id": facts.awaiting and facts.awaiting.id,
        "refers_to": facts.refers_to,
        "pending": facts.awaiting is not None,
        "voided": False,
        "damage_dealt": 0 if by_hand else sum(_damage(entry, facts).values()),
        # A control character parts them, so that no search runs from one into the next.
        "folded": fold_text("\x1f".join([facts.label or "", *(named.name for named in facts.named)])),
    }


def mention_columns(entry: LogEntry, facts: Facts, head: Head) -> list[dict[str, Any]]:
    damage = _damage(entry, facts)
    return [
        {
            "campaign_id": head.campaign_id,
            "character_id": each,
            "index": entry.index,
            "damage_taken": damage.get(each, 0),
        }
        for each in {named.id for named in facts.participants}
    ]
