"""Striking out an entry, and undoing what it did."""

from rollbook.errors import Conflict, InvalidInput
from rollbook.language import Phrase
from rollbook.log.details.amendments import VoidedDetail
from rollbook.log.details.characters import CharacterUpdatedDetail
from rollbook.log.details.combat import AttackResolvedDetail, Deed
from rollbook.log.details.encounters import EncounterChange
from rollbook.log.entry import LogEntry
from rollbook.log.kinds import ENCOUNTER_CHANGES, VOIDABLE, EntryKind
from rollbook.referee.creation import require_free_external_id
from rollbook.referee.history import Latest
from rollbook.referee.options import fault_of
from rollbook.referee.situation import Ruling, Situation, without_dice
from rollbook.referee.turns import require_settled
from rollbook.referee.vitals import real_effect
from rollbook.rules.encounters import Spent, refundable, rewind
from rollbook.rules.vitals import Change
from rollbook.shapes import Input, Int, Reason

_NOT_VOIDABLE = Phrase(
    "Entry {index} is of the kind {kind}, which cannot be voided.",
    "Запись {index} относится к виду {kind}, а такие не отменяются.",
)
_VOID_ALREADY = Phrase("Entry {index} is void already.", "Запись {index} уже отменена.")
_CARRIED = Phrase(
    "Entry {index} carried this check over. Void that one first.",
    "Эта проверка перенесена в запись {index}. Сначала отмените ту.",
)
_NOT_LATEST = Phrase(
    "Only the latest such change can be voided, and that is entry {index}.",
    "Отменить можно только последнее такое изменение, а это запись {index}.",
)
_OLD_SHEET = Phrase(
    "The campaign's options no longer allow that earlier sheet. {fault}",
    "Варианты правил кампании больше не допускают прежний лист. {fault}",
)
_WOULD_ARCHIVE = Phrase(
    "That would archive {name}, who is in an encounter.",
    "{name} участвует в столкновении, а отмена отправила бы персонажа в архив.",
)
_ARCHIVED = Phrase(
    "{name} is archived now, and cannot return to this one.",
    "{name} теперь в архиве и не может вернуться в это столкновение.",
)
_ELSEWHERE = Phrase(
    "{name} is in another encounter now, and cannot return to this one.",
    "{name} теперь в другом столкновении и не может вернуться в это.",
)


class VoidEntryInput(Input):
    """An entry to strike out."""

    index: Int
    """The index of the entry."""
    reason: Reason
    """The reason for the void, which goes into the log."""


def void_entry(now: Situation, request: VoidEntryInput) -> Ruling:
    """Marks an entry as void and undoes its effects: life, conditions and, within the same round, actions.

    Voiding an attack voids its resolution too; voiding only the resolution makes the attack pending again. A
    change of a sheet or of an encounter can be voided only while it is the latest such change.
    """
    past = now.entry(request.index)
    target, facts = past.entry, past.entry.data.facts()
    if target.kind not in VOIDABLE:
        raise InvalidInput(_NOT_VOIDABLE, "index", index=target.index, kind=target.kind)
    if past.voided:
        raise Conflict(_VOID_ALREADY, "index", index=target.index)
    referring = [each.entry for each in now.history.referring_to(target.index)]
    for other in referring:
        if other.kind is EntryKind.CHECK:
            raise Conflict(_CARRIED, "index", index=other.index)
    now.history.load_characters(named.id for named in facts.named)
    if facts.encounter_id:
        now.encounter(facts.encounter_id)
    if isinstance(target.data, CharacterUpdatedDetail):
        _require_character_can_go_back(now, target, target.data)
    elif isinstance(target.data, EncounterChange):
        _require_encounter_can_go_back(now, target, target.data)

    for other in referring:
        if other.kind is EntryKind.ATTACK_RESOLVED:
            yield without_dice(_reversal(now, other, request.reason).but(reopens=None))
    yield without_dice(_reversal(now, target, request.reason), past.audience, main=True)


def _require_latest(now: Situation, target: LogEntry, such: Latest) -> None:
    if (latest := now.history.latest(such)) not in (None, target.index):
        raise Conflict(_NOT_LATEST, "index", index=latest)


def _require_character_can_go_back(now: Situation, target: LogEntry, change: CharacterUpdatedDetail) -> None:
    character = now.state.characters[change.character.id]
    _require_latest(now, target, Latest((target.kind,), actor_id=character.id))
    if change.before.dossier:
        require_free_external_id(now, change.before.dossier.external_id, character.id)
        if fault := fault_of(change.before.dossier.sheet, now.settings):
            raise Conflict(_OLD_SHEET, "index", fault=fault)
    if change.before.archived and character.encounter_id:
        raise Conflict(_WOULD_ARCHIVE, "index", name=character.name)


def _require_encounter_can_go_back(now: Situation, target: LogEntry, change: EncounterChange) -> None:
    before = change.before
    _require_latest(now, target, Latest(ENCOUNTER_CHANGES, encounter_id=before.id))
    require_settled(now, before)
    now.history.load_characters([*before.character_ids, *change.after.character_ids])
    for character in (now.state.characters[each] for each in before.character_ids):
        if character.archived or character.encounter_id not in (None, before.id):
            raise Conflict(_ARCHIVED if character.archived else _ELSEWHERE, "index", name=character.name)


def _reversal(now: Situation, target: LogEntry, reason: str) -> VoidedDetail:
    """Returns the entry that undoes the target, whose characters and encounter must be loaded."""
    data, facts = target.data, target.data.facts()
    encounter = now.state.encounters[facts.encounter_id] if facts.encounter_id else None
    restored = rewind(encounter, data.before) if encounter and isinstance(data, EncounterChange) else None
    encounter = restored or encounter
    refunded: tuple[Spent, ...] = ()
    if isinstance(data, Deed) and encounter and not encounter.ended and encounter.round == facts.round:
        refunded = refundable(encounter, data.spent, now.game.combat.budget(now.house))
    effects = (
        real_effect(
            now, each.character.id, Change(-each.life_change, each.removed_conditions, each.added_conditions)
        ).but(character=each.character)
        for each in facts.effects
    )
    return VoidedDetail(
        system=now.game.id,
        index=target.index,
        reason=reason,
        actor=facts.actor,
        encounter_id=facts.encounter_id,
        round=encounter.round if encounter else None,
        effects=tuple(effect for effect in effects if effect.changes_anything),
        refunded=refunded,
        restored_character=data.before if isinstance(data, CharacterUpdatedDetail) else None,
        restored_encounter=restored,
        reopens=data.index if isinstance(data, AttackResolvedDetail) else None,
    )
