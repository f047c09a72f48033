"""A campaign's whole log as a file."""

from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from rollbook.audit.export_lines import entry_line, header_line, receipt_line
from rollbook.audit.seals import Written
from rollbook.runtime.reader import Reader
from rollbook.shapes import Input
from rollbook.shares import paced
from rollbook.store.entries import EntryRow
from rollbook.store.members import MemberRow, all_members
from rollbook.store.snapshots import pages_as_of
from rollbook.views.chronicle import Chronicle
from rollbook.views.entries import entry_view
from rollbook.views.spreadsheet import Spreadsheet


class ExportFormat(StrEnum):
    """`jsonl` can be verified and imported; `csv` is for spreadsheets, and `markdown` for reading."""

    JSONL = "jsonl"
    CSV = "csv"
    MARKDOWN = "markdown"


MEDIA_TYPES = {
    ExportFormat.JSONL: "application/x-ndjson",
    ExportFormat.CSV: "text/csv",
    ExportFormat.MARKDOWN: "text/markdown",
}


class ExportQuery(Input):
    format: ExportFormat = ExportFormat.JSONL
    """`jsonl` can be verified and imported; `csv` is for spreadsheets, and `markdown` for reading."""


@dataclass(frozen=True, slots=True)
class Export:
    media_type: str
    filename: str
    chunks: AsyncIterator[bytes]


async def export_log(reader: Reader, request: ExportQuery) -> Export:
    """The whole log as the caller may see it, streamed, as of one moment."""
    everybody = await all_members(reader.db, reader.campaign_id)
    members = [member for member in everybody if member.joined < reader.size]
    if request.format is ExportFormat.JSONL:
        chunks = _provable(reader, members)
    else:
        chunks = _readable(reader, members, request.format)
    suffix = "md" if request.format is ExportFormat.MARKDOWN else request.format
    return Export(MEDIA_TYPES[request.format], f"rollbook-{reader.campaign_id}.{suffix}", chunks)


def _provable(reader: Reader, members: Sequence[MemberRow]) -> AsyncIterator[bytes]:
    def line(row: EntryRow) -> bytes:
        opened = reader.viewer.may_open(row.audience)
        return entry_line(Written(row.leaf, row.salt, row.body) if opened else Written(row.leaf))

    listed = [
        {"id": member.id, "name": member.name, "role": member.role}
        | ({"externalId": member.external_id} if member.external_id else {})
        for member in members
    ]
    head = reader.head
    return _chunks(
        reader, header_line(head.log_format, head.signer.origin, listed), line, receipt_line(head.receipt())
    )


def _readable(reader: Reader, members: Sequence[MemberRow], form: ExportFormat) -> AsyncIterator[bytes]:
    names, language = {member.id: member.name for member in members}, reader.language
    document = (
        Spreadsheet(names) if form is ExportFormat.CSV else Chronicle(reader.settings.name, names, language)
    )
    return _chunks(
        reader, document.heading(), lambda row: document.lines(entry_view(row, reader.viewer, language))
    )


async def _chunks(
    reader: Reader, first: bytes, lines: Callable[[EntryRow], bytes], last: bytes = b""
) -> AsyncIterator[bytes]:
    yield first
    async for page in pages_as_of(reader.db, reader.campaign_id, reader.size):
        yield b"".join([lines(row) async for row in paced(page)])
    if last:
        yield last
