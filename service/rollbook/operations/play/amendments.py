"""Mending mistakes, and opening sealed entries."""

import orjson

from rollbook.errors import Conflict, Forbidden, InvalidInput
from rollbook.log.access import Visibility, visibility_of
from rollbook.log.details.amendments import RevealedDetail
from rollbook.log.details.characters import CharacterUpdatedDetail
from rollbook.log.details.encounters import EncounterChange
from rollbook.log.entry import LogEntry
from rollbook.log.kinds import ENCOUNTER_CHANGES, ROLLS, VOIDABLE, EntryKind
from rollbook.log.voiding import reversal
from rollbook.operations.campaign.options import fault_of
from rollbook.operations.play.characters import require_free_external_id
from rollbook.operations.play.encounters import require_settled
from rollbook.runtime.reader import Reader
from rollbook.runtime.runner import GM, GM_OR_PLAYER, writes
from rollbook.runtime.writer import Writer
from rollbook.shapes import Input, Int, Reason
from rollbook.store import entries
from rollbook.store.entries import EntryRow
from rollbook.store.searches import Criteria
from rollbook.views.answers import recorded


class VoidEntryInput(Input):
    """An entry to strike out."""

    index: Int
    """The entry."""
    reason: Reason
    """Why. It goes into the log."""


@writes(GM, recorded)
async def void_entry(writer: Writer, request: VoidEntryInput) -> int:
    """Marks an entry as void and undoes its effects: life, conditions and, within the same round, actions.

    Voiding an attack voids its resolution too; voiding only the resolution makes the attack pending again. A
    change of a sheet or of an encounter can be voided only while it is the latest such change.
    """
    reader = writer.reader
    row = await reader.row(request.index)
    if row.kind not in VOIDABLE:
        raise InvalidInput(f"Entry {row.index} is of the kind {row.kind}, which cannot be voided.", "index")
    if row.voided:
        raise Conflict(f"Entry {row.index} is void already.", "index")
    referring = await entries.entries_referring_to(reader.db, reader.campaign_id, row.index)
    for other in referring:
        if other.kind == EntryKind.CHECK:
            raise Conflict(f"Entry {other.index} carried this check over. Void that one first.", "index")
    target = row.read()
    await reader.load_characters(named.id for named in target.data.facts().named)
    if row.encounter_id:
        await reader.encounter(row.encounter_id)
    if isinstance(target.data, CharacterUpdatedDetail):
        await _require_character_can_go_back(reader, target, target.data)
    elif isinstance(target.data, EncounterChange):
        await _require_encounter_can_go_back(writer, target, target.data)

    for other in referring:
        if other.kind == EntryKind.ATTACK_RESOLVED:
            writer.record(reversal(writer.state, other.read(), request.reason, reopen=False))
    audience = None if row.audience is None else tuple(row.audience)
    return writer.record(reversal(writer.state, target, request.reason), audience)


async def _require_latest(reader: Reader, target: LogEntry, such_changes: Criteria) -> None:
    latest = await reader.search(such_changes).newest(reader.db)
    if latest and latest.index != target.index:
        raise Conflict(
            f"Only the latest such change can be voided, and that is entry {latest.index}.", "index"
        )


async def _require_character_can_go_back(
    reader: Reader, target: LogEntry, change: CharacterUpdatedDetail
) -> None:
    character = reader.state.characters[change.character.id]
    await _require_latest(
        reader, target, Criteria(kinds=(target.kind,), character_id=character.id, voided=False)
    )
    if change.before.dossier:
        await require_free_external_id(reader, change.before.dossier.external_id, character.id)
        if fault := fault_of(change.before.dossier.sheet, reader.settings):
            raise Conflict(f"The campaign's options no longer allow that earlier sheet. {fault}", "index")
    if change.before.archived and character.encounter_id:
        raise Conflict(f"That would archive {character.name}, who is in an encounter.", "index")


async def _require_encounter_can_go_back(writer: Writer, target: LogEntry, change: EncounterChange) -> None:
    reader, before = writer.reader, change.before
    await _require_latest(
        reader, target, Criteria(kinds=tuple(ENCOUNTER_CHANGES), encounter_id=before.id, voided=False)
    )
    await require_settled(writer, before)
    await reader.load_characters([*before.character_ids, *change.after.character_ids])
    for character in (reader.state.characters[each] for each in before.character_ids):
        if character.archived or character.encounter_id not in (None, before.id):
            where = "archived" if character.archived else "in another encounter"
            raise Conflict(f"{character.name} is {where} now, and cannot return to this one.", "index")


class RevealEntryInput(Input):
    """A sealed entry to open."""

    index: Int
    """The entry."""


@writes(GM_OR_PLAYER, recorded)
async def reveal_entry(writer: Writer, request: RevealEntryInput) -> None:
    """Opens a sealed entry to everybody, with its void. A player may reveal their own private roll."""
    reader = writer.reader
    row = await reader.row(request.index)
    if not writer.viewer.is_gm and not _is_own_private_roll(writer, row):
        raise Forbidden("A player may reveal only their own private roll.", "index")
    if row.salt is None:
        raise InvalidInput(f"Entry {row.index} is not sealed.", "index")
    if row.audience is None:
        raise Conflict(f"Entry {row.index} is revealed already.", "index")
    rows = [row]
    if row.kind == EntryKind.VOIDED and row.refers_to is not None:
        rows.append(await reader.row(row.refers_to))
    elif row.voided:
        rows += await entries.entries_referring_to(reader.db, reader.campaign_id, row.index)
    named = [each.id for sealed in rows for each in sealed.read().data.facts().named]
    await reader.load_characters(named)
    for character_id in named:
        writer.name_in_entry(writer.state.characters[character_id], None, "index")

    for sealed in rows:
        if sealed.salt and sealed.body:
            writer.record(
                RevealedDetail(index=sealed.index, salt=sealed.salt.hex(), body=orjson.loads(sealed.body))
            )


def _is_own_private_roll(writer: Writer, row: EntryRow) -> bool:
    """Or one that is public already, so that the refusal can say so."""
    return (
        row.kind in ROLLS
        and row.member_id == writer.viewer.member_id
        and visibility_of(row.audience) is not Visibility.BLIND
    )
