"""Doing a request once, however often it is sent."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from rollbook.errors import Conflict
from rollbook.runtime.writer import Writer
from rollbook.shapes import Input, Name, Patch, parse_input
from rollbook.store import entries, members
from rollbook.store.entries import EntryRow
from rollbook.store.requests import OPERATOR, StoredResult

TOKEN_WINDOW = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Outcome:
    """What a write did, now or the first time."""

    rows: Sequence[EntryRow]
    about: int
    """The index of the entry that it was about."""
    subject: str | None
    token: str | None

    @property
    def row(self) -> EntryRow:
        return self.rows[self.about - self.rows[0].index]


class _Key(Input):
    idempotency_key: Name


def _cleared(shape: Input) -> Iterator[str]:
    for name in sorted(shape.model_fields_set):
        value = getattr(shape, name)
        if value is None and isinstance(shape, Patch):
            yield name
        elif isinstance(value, Input):
            yield from (f"{name}.{inner}" for inner in _cleared(value))


@dataclass(frozen=True, slots=True)
class KeyedRequest:
    """A request that has an idempotency key."""

    key: str
    fingerprint: bytes

    @classmethod
    def of(cls, key: str | None, operation: str, request: Input) -> "KeyedRequest | None":
        """Defaults are left out of the fingerprint, since GraphQL fills them in and REST does not."""
        if key is None:
            return None
        parse_input(_Key, {"idempotencyKey": key})
        cleared = list(_cleared(request)) if isinstance(request, Patch) else []
        meaning = f"{operation} {cleared} {request.model_dump_json(exclude_defaults=True)}"
        return cls(key, hashlib.sha256(meaning.encode()).digest())


def require_same(keyed: KeyedRequest, earlier: StoredResult, campaign_id: str) -> None:
    if (earlier.fingerprint, earlier.campaign_id) != (keyed.fingerprint, campaign_id):
        raise Conflict("This idempotency key was used for another request. Use a new key.", "idempotencyKey")


async def save(writer: Writer, keyed: KeyedRequest | None, about: int | None) -> Outcome:
    """Saves a write, with its key. It is about its first entry, unless `about` names another."""
    reader = writer.reader
    start = reader.size - len(writer.rows)
    about = start if about is None else about
    if keyed:
        done = StoredResult(
            reader.campaign_id,
            keyed.fingerprint,
            start,
            reader.size,
            about,
            writer.subject,
            bool(writer.token),
        )
        writer.ledger.remember(writer.viewer.member_id or OPERATOR, keyed.key, done)
    await writer.save()
    return Outcome(writer.rows, about, writer.subject, writer.token)


async def repeat(writer: Writer, keyed: KeyedRequest, earlier: StoredResult) -> Outcome:
    """The same entries again. A token is not kept, so one that was shown is answered with another."""
    db, campaign_id = writer.reader.db, writer.reader.campaign_id
    require_same(keyed, earlier, campaign_id)
    rows = await entries.entries_between(db, campaign_id, earlier.start, earlier.stop)
    if earlier.held_token and earlier.subject:
        [member] = await members.members_by_id(db, campaign_id, [earlier.subject])
        if member.version >= earlier.stop or datetime.now(UTC) - rows[-1].time > TOKEN_WINDOW:
            raise Conflict(
                "This request was done, and its token can no longer be issued again. Ask for a new token.",
                "idempotencyKey",
            )
        await writer.issue_token(member.id)
    return Outcome(rows, earlier.about, earlier.subject, writer.token)
