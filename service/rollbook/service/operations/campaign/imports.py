"""Making a campaign from a GM's export."""

import hashlib
import tempfile
from collections.abc import AsyncIterable, Iterator
from functools import partial
from typing import IO

from rollbook.audit.verifier import Fault, Unreadable, Verification
from rollbook.audit.verifier.format.envelopes import typed
from rollbook.base.errors import InvalidInput, TooLarge, Unavailable
from rollbook.base.language import Phrase
from rollbook.base.shapes import Id, Input, Name, Shape
from rollbook.base.shares import paced
from rollbook.base.validation import parse_input
from rollbook.campaign.details.campaign import CampaignCreatedDetail, CampaignImportedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.state import Role
from rollbook.referee.campaigns.members import AddMemberInput
from rollbook.service.operations.campaign.campaigns import (
    CampaignCreated,
    commit_new_campaign,
    new_campaign_writer,
)
from rollbook.service.operations.campaign.members import admit
from rollbook.service.runtime.idempotency import KeyedRequest
from rollbook.service.runtime.runner import Answered
from rollbook.service.runtime.seeds import open_play_session
from rollbook.service.runtime.service import Caller
from rollbook.service.runtime.writer import Writer
from rollbook.store.members import MemberRow, save_members
from rollbook.store.statement import Executor

_BATCH_BYTES = 128 * 1024
_LONGEST_LINE = 4 * 1024**2
"""Reading a line takes many times its size in memory."""
_NAMELESS = "?"

_NO_ROOM = Phrase(
    "The server cannot keep the export while it works: {why}.",
    "Серверу негде держать экспорт на время работы: {why}.",
)
_TOO_LARGE = Phrase(
    "An import has at most {most:,} bytes here. `rollbook import` has no limit.",
    "Здесь импорт не больше {most} байт. У команды `rollbook import` предела нет.",
)
_LONG_LINE = Phrase(
    "A line of an import has at most {most:,} bytes here. If this is an export, use `rollbook import`.",
    "Здесь строка импорта не длиннее {most} байт. Если это экспорт, возьмите команду `rollbook import`.",
)
_UNREADABLE = Phrase("{why}", "Файл не удалось прочитать как экспорт. {why}")
_FALSE = Phrase("The export does not verify. {why}", "Экспорт не проходит проверку. {why}")
_NOT_A_GMS = Phrase(
    "Entry {index} is sealed and has no opening, so this is not a GM's export. Ask a GM to export the "
    "campaign.",
    "Запись {index} скрыта и не открыта, значит, это не экспорт ведущего. Попросите ведущего выгрузить "
    "кампанию.",
)
_FOREIGN = Phrase(
    "Entry {index} was not written by a Rollbook that this one knows. Upgrade Rollbook.",
    "Запись {index} сделана версией Rollbook, которой эта не знает. Обновите Rollbook.",
)
_NO_SESSION = Phrase(
    "The log has no play session, so it cannot be continued.",
    "В журнале нет игровой встречи, поэтому его нельзя продолжить.",
)
_NO_WRITER = Phrase(
    "Entry {index} does not say which member wrote it, so no Rollbook did.",
    "В записи {index} не указано, кто её сделал, значит, это не запись Rollbook.",
)


class ImportInput(Input):
    gm_name: Name = "GM"
    """The name of the GM who is added."""


class _Listed(Shape):
    """A member in the export's first line. That is not signed, so only names are taken from it."""

    id: Id
    name: Name
    external_id: Name | None = None


class _Header(Shape):
    members: tuple[_Listed, ...] = ()


async def import_campaign(
    caller: Caller,
    request: ImportInput,
    upload: AsyncIterable[bytes],
    key: str | None = None,
    declared_size: int = 0,
) -> Answered[CampaignCreated]:
    """The operator's or a host's. Makes a campaign from a GM's export, which must verify: all, or nothing.

    It has a new id and key, the same log, members and characters, one added GM and a new play session.
    """
    caller = await caller.as_keeper()
    keyed = KeyedRequest.of(key, "importCampaign", request, caller.host_id)
    _require_within(caller.service.import_limit, declared_size)
    try:
        with tempfile.TemporaryFile() as file, tempfile.TemporaryFile() as scratch:
            digest = await _receive(upload, file, caller.service.import_limit)
            log = await _verified(file, scratch)
            file.truncate(0)
            if keyed:
                keyed = keyed._replace(upload=digest)
            return await commit_new_campaign(caller, keyed, partial(_continue, caller, request, log))
    except OSError as error:
        raise Unavailable(_NO_ROOM, why=error.strerror) from None


def _require_within(limit: int | None, size: int) -> None:
    if limit is not None and size > limit:
        raise TooLarge(_TOO_LARGE, most=limit)


async def _receive(upload: AsyncIterable[bytes], file: IO[bytes], limit: int | None) -> bytes:
    """Onto disk first, so that a slow sender holds no database connection."""
    digest, unended = hashlib.sha256(), 0
    async for chunk in upload:
        _require_within(limit, file.tell() + len(chunk))
        lengths = [len(line) for line in chunk.replace(b"\r", b"\n").split(b"\n")]
        lengths[0] += unended
        unended = lengths[-1]
        if limit is not None and max(lengths) > _LONGEST_LINE:
            raise TooLarge(_LONG_LINE, most=_LONGEST_LINE)
        file.write(chunk)
        digest.update(chunk)
    return digest.digest()


async def _verified(file: IO[bytes], scratch: IO[bytes]) -> Verification:
    log = Verification(scratch)
    try:
        async for _ in paced(log.steps(file)):
            pass
    except Unreadable as error:
        raise InvalidInput(_UNREADABLE, why=error) from None
    except Fault as error:
        raise InvalidInput(_FALSE, why=error) from None
    if log.first_shut is not None:
        raise InvalidInput(_NOT_A_GMS, index=log.first_shut)
    if foreign := log.replay.first_foreign:
        raise InvalidInput(_FOREIGN, index=foreign.index)
    if not log.draws.begun:
        raise InvalidInput(_NO_SESSION)
    return log


async def _continue(caller: Caller, request: ImportInput, log: Verification, db: Executor) -> Writer:
    members = list(_members(log))
    created = _entry(log, 0).data
    assert isinstance(created, CampaignCreatedDetail)
    writer = await new_campaign_writer(db, caller, created.settings)
    unsaved = 0
    async for index in paced(range(len(log.spool))):
        entry, written = _entry(log, index), log.spool[index]
        writer.ledger.add(entry, written, await writer.chance_of(entry.data))
        unsaved += len(written.body or written.leaf)
        if unsaved > _BATCH_BYTES:
            await writer.ledger.flush_imported(db)
            unsaved = 0
    await writer.ledger.flush_imported(db)
    head = writer.reader.head
    await save_members(db, head.campaign_id, members)
    key = head.signer
    writer.record(
        CampaignImportedDetail(origin=key.origin, public_key=key.public_key.hex(), receipt=log.last_receipt)
    )
    open_play_session(writer, head.play_session + 1)
    await admit(writer, AddMemberInput(name=request.gm_name, role=Role.GM))
    return writer


def _entry(log: Verification, index: int) -> LogEntry:
    body = log.spool.body(index)
    assert body, "every entry has its opening"
    if body.member_as_written is False:
        raise InvalidInput(_NO_WRITER, index=index)
    return typed(body)


def _members(log: Verification) -> Iterator[MemberRow]:
    listed = {member.id: member for member in parse_input(_Header, log.header).members}
    for member_id, tenure in log.roles.tenures.items():
        member = listed.get(member_id) or parse_input(_Listed, {"id": member_id, "name": _NAMELESS})
        yield MemberRow(
            member_id,
            member.name,
            tenure.role,
            tenure.revoked,
            member.external_id,
            tenure.joined,
            tenure.changed,
            tenure.delegate,
        )
