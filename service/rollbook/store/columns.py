"""The columns that stand beside an entry's bytes. All of them follow from the log."""

from datetime import datetime
from enum import StrEnum
from fractions import Fraction
from operator import attrgetter
from typing import Any

from rollbook.audit.seals import Written
from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import saturate
from rollbook.campaign.deeds import deeds_in
from rollbook.campaign.details.base import Detail, Facts
from rollbook.campaign.details.encounters import TurnStartedDetail
from rollbook.campaign.details.plays import Played
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState, State
from rollbook.games.framework.names import fold_name, search_words
from rollbook.games.framework.vitals import EffectPart
from rollbook.store.entries import FACE_BITS
from rollbook.store.heads import Head

_NAME = attrgetter("name")


class DiceSource(StrEnum):
    """FAIR: from a secret seed. SEEDED: from a seed that the GM chose. PHYSICAL: some were typed in.

    ABANDONED: never to be proved, since the campaign was moved before their seed was revealed.
    EXTERNAL: rolled elsewhere, and only recorded here.
    """

    FAIR = "FAIR"
    SEEDED = "SEEDED"
    PHYSICAL = "PHYSICAL"
    ABANDONED = "ABANDONED"
    EXTERNAL = "EXTERNAL"


def _dice_source(entry: LogEntry, head: Head) -> DiceSource | None:
    if entry.kind is EntryKind.ROLL_RECORDED:
        return DiceSource.EXTERNAL
    if not entry.dice:
        return None
    if entry.physical:
        return DiceSource.PHYSICAL
    return DiceSource.SEEDED if head.chosen else DiceSource.FAIR


def _life_changes(entry: LogEntry, facts: Facts) -> dict[str, int]:
    """Returns each character's change of life. What a void takes back is neither damage nor healing."""
    changes: dict[str, int] = {}
    for effect in facts.effects if entry.kind is not EntryKind.VOIDED else ():
        if effect.part is not EffectPart.UNDOING or entry.kind is not EntryKind.EFFECT:
            changes[effect.character.id] = saturate(changes.get(effect.character.id, 0) + effect.life_change)
    return changes


def summaries_of(detail: Detail) -> Phrase:
    return Phrase(detail.summary(Language.EN), detail.summary(Language.RU))


def _searchable(summaries: Phrase, facts: Facts) -> str:
    shown = [*summaries, facts.label or "", *facts.tags, *facts.stats, *map(_NAME, facts.named)]
    return " ".join(search_words(" ".join(shown)))


def _turn_order(entry: LogEntry, state: State) -> str | None:
    """Returns the encounter after a turn whose entry leaves the order out."""
    if isinstance(entry.data, TurnStartedDetail) and entry.data.reached:
        return state.encounters[entry.data.after.id].model_dump_json()
    return None


def entry_columns(
    entry: LogEntry,
    facts: Facts,
    summaries: Phrase,
    written: Written,
    nodes: bytes,
    head: Head,
    state: State,
    chance: Fraction | None,
) -> dict[str, Any]:
    """Returns an entry's row, given the head and the state just after it."""
    has_beats = isinstance(entry.data, Played)
    targets = [target.id for target in facts.targets]
    asked = targets if entry.kind is EntryKind.CHECK_REQUESTED else []
    damage = healing = 0
    for change in _life_changes(entry, facts).values() if facts.dealt and not has_beats else ():
        damage, healing = damage - min(0, change), healing + max(0, change)
    glossary = state.settings.game.glossary(state.settings.options)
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
        "target_ids": targets,
        "encounter_id": facts.encounter_id,
        "round": facts.round,
        "label": facts.label,
        "tags": facts.tags,
        "dice": [sides << FACE_BITS | face for sides, face in entry.dice],
        "dice_source": _dice_source(entry, head),
        "success": facts.success,
        "total": facts.total,
        "target_number": facts.target_number,
        "chance": None if chance is None else "{}/{}".format(*chance.as_integer_ratio()),
        "probability": None if chance is None else float(chance),
        "awaiting_id": facts.awaiting and facts.awaiting.id,
        "refers_to": facts.refers_to,
        "pending": bool(facts.awaiting or asked),
        "voided": False,
        "damage_dealt": damage,
        "healing_done": healing,
        "folded": _searchable(summaries, facts),
        "critical": facts.critical,
        "outcome": facts.outcome,
        "stats": list(map(glossary.identity, facts.stats)),
        "awaiting_ids": asked,
        "voided_by": None,
        "void_audience": None,
        "rerolled_by": None,
        "outside_key": facts.outside_key,
        "via_id": entry.via,
        "turn_order": _turn_order(entry, state),
        "has_beats": has_beats,
    }


def mention_columns(entry: LogEntry, facts: Facts, head: Head) -> list[dict[str, Any]]:
    deeds, life = (
        (deeds_in(entry.data, facts), {})
        if isinstance(entry.data, Played)
        else ({}, _life_changes(entry, facts))
    )
    rows = {}
    for named in facts.participants:
        row = rows[named.id] = {
            "campaign_id": head.campaign_id,
            "character_id": named.id,
            "index": entry.index,
            "damage_taken": max(0, -life.get(named.id, 0)),
        }
        for name, count in deeds.get(named.id, {}).items():
            row[name] = saturate(count)
    return list(rows.values())


def character_columns(character: CharacterState) -> dict[str, Any]:
    return {
        "id": character.id,
        "created": character.created,
        "owner_id": character.owner_id,
        "exposure": character.exposure,
        "archived": character.archived,
        "external_id": character.dossier.external_id,
        "name": character.name,
        "folded_name": fold_name(character.name),
        "folded_tags": list(map(fold_name, character.dossier.tags)),
        "void": character.void,
        "folded_true_name": fold_name(character.dossier.true_name or ""),
        "former_aliases": () if character.alias else character.aliases,
        "state": character.model_dump_json(),
    }
