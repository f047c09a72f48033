"""Doing a request once, however often it is sent."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import orjson

from rollbook.base.errors import Conflict
from rollbook.base.language import Phrase
from rollbook.base.shapes import Input, Name, Patch, api_name, has_parts
from rollbook.base.validation import parse_input
from rollbook.campaign.access import Viewer, Visibility
from rollbook.campaign.kinds import EntryKind
from rollbook.games.framework.sheets import Problem
from rollbook.games.registry import SYSTEMS
from rollbook.referee.permissions import require_may_write
from rollbook.service.runtime.writer import Writer
from rollbook.store import entries, members
from rollbook.store.entries import EntryRow
from rollbook.store.requests import OPERATOR, StoredResult

TOKEN_WINDOW = timedelta(minutes=10)
_DEFAULTS = "2.0.0"
"""The release whose defaults a fingerprint leaves out. It keeps them apart from an earlier one's."""

OTHER_REQUEST = Phrase(
    "This idempotency key was used for another request. Use a new key.",
    "Этот ключ идемпотентности уже использован для другого запроса. Возьмите новый.",
)
TOO_LATE = Phrase(
    "This request was done, and its token can no longer be issued again. Ask for a new token.",
    "Этот запрос выполнен, и его токен уже нельзя выдать повторно. Попросите новый токен.",
)


class WriteResult(NamedTuple):
    """What a write did, now or the first time."""

    rows: Sequence[EntryRow]
    about: int
    """The index of the entry that it was about."""
    subject: str | None
    token: str | None
    warnings: Sequence[Problem]

    @property
    def row(self) -> EntryRow:
        return self.rows[self.about - self.rows[0].index]


_QUOTED = re.compile(r'"((?:[ !#-\[\]-~]|\\["\\])+)"')
"""A key as the IETF's draft spells it: a string of HTTP's structured fields."""


class _Key(Input):
    idempotency_key: Name


def _cleared(shape: Input) -> Iterator[str]:
    """Yields the path of each field that a patch sets to null."""
    for name in sorted(shape.model_fields_set):
        value = getattr(shape, name)
        if value is None and isinstance(shape, Patch):
            yield api_name(type(shape), name)
        elif has_parts(type(value)) and isinstance(value, Input):
            for inner in _cleared(value):
                yield f"{api_name(type(shape), name)}.{inner}"


class KeyUse(NamedTuple):
    """What is kept of a request that has a key."""

    key: str
    fingerprint: bytes


class KeyedRequest(NamedTuple):
    """A request that has an idempotency key."""

    key: str
    operation: str
    """Its name in the APIs."""
    request: Input
    upload: bytes = b""
    """The digest of the file that came with it."""

    @classmethod
    def of(
        cls, key: str | None, operation: str, request: Input, host_id: str | None = None
    ) -> "KeyedRequest | None":
        """Reads a key. A host's is kept among the operator's, behind the host's id."""
        if key is None:
            return None
        parse_input(_Key, {"idempotencyKey": key})
        keyed = cls(key, operation, request)
        return keyed._replace(key=f"{host_id}\n{keyed.bare_key}") if host_id else keyed

    @property
    def spellings(self) -> list[str]:
        """The key as it was sent, bare, and in quotes. They are one key, but 1.0.0 kept them apart."""
        bare = self.bare_key
        escaped = bare.replace("\\", "\\\\").replace('"', '\\"')
        return list(dict.fromkeys((self.key, bare, f'"{escaped}"')))

    @property
    def bare_key(self) -> str:
        quoted = _QUOTED.fullmatch(self.key)
        return re.sub(r"\\(.)", r"\1", quoted[1]) if quoted else self.key

    def use(self) -> KeyUse:
        return KeyUse(self.bare_key, self._fingerprint())

    def _fingerprint(self) -> bytes:
        """Hashes the request as the APIs name it. Defaults are left out, since only GraphQL fills them in."""
        return self._hash(self.request.model_dump(exclude_defaults=True), _DEFAULTS)

    def _hash(self, sent: dict[str, object], *marks: str) -> bytes:
        meaning = [self.operation, sorted(_cleared(self.request)), sent, self.upload.hex(), *marks]
        return hashlib.sha256(orjson.dumps(meaning, option=orjson.OPT_SORT_KEYS)).digest()

    def _fingerprints(self) -> Iterator[bytes]:
        """Yields each that a release may have stored for it, the present one's first.

        In 1.x `visibility` was PUBLIC by default, there was no `reveal`, and a roll could be `strict`.
        """
        yield self._fingerprint()
        public = getattr(self.request, "visibility", None) is Visibility.PUBLIC
        unsaid = {"reveal", "visibility"} if public else {"reveal"}
        sent = self.request.model_dump(exclude_defaults=True, exclude=unsaid)
        yield self._hash(sent)
        yield self._hash(sent | {"strict": True})
        yield self._first_fingerprint(unsaid)

    def _first_fingerprint(self, unsaid: set[str]) -> bytes:
        """Hashes it as 1.0.0 did: under its Python names, and with its fields in their order."""

        def python_name(name: str) -> str:
            return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name)

        paths = _cleared(self.request) if isinstance(self.request, Patch) else ()
        cleared = [
            ".".join(each if each in SYSTEMS else python_name(each) for each in path.split("."))
            for path in paths
        ]
        name = "_keep_webhook" if self.operation == "addWebhook" else python_name(self.operation)
        meaning = f"{name} {cleared} {self.request.model_dump_json(exclude_defaults=True, exclude=unsaid)}"
        digest = hashlib.sha256(meaning.encode()).digest()
        return hashlib.sha256(digest + self.upload).digest() if self.upload else digest

    def require_same(self, earlier: StoredResult, campaign_id: str) -> None:
        if earlier.fingerprint not in self._fingerprints() or earlier.campaign_id != campaign_id:
            raise Conflict(OTHER_REQUEST, "idempotencyKey")


def key_holder(viewer: Viewer) -> str:
    return " ".join(filter(None, (viewer.via, viewer.member_id))) or OPERATOR


def conclude(writer: Writer, use: KeyUse | None) -> WriteResult:
    """Adds a write's key to what it will save."""
    reader = writer.reader
    if use:
        warnings = [(each.field, *each.text) for each in writer.warnings]
        start = writer.rows[0].index if writer.rows else reader.size
        done = StoredResult(
            reader.campaign_id,
            use.fingerprint,
            start,
            start + len(writer.rows),
            writer.about,
            writer.subject,
            bool(writer.token),
            orjson.dumps(warnings).decode() if warnings else None,
        )
        writer.ledger.remember(key_holder(writer.viewer), use.key, done)
    return WriteResult(writer.rows, writer.about, writer.subject, writer.token, writer.warnings)


async def repeat(writer: Writer, keyed: KeyedRequest, earlier: StoredResult) -> WriteResult:
    """Returns the same entries again, to one who may still write such entries.

    A token is not kept, so one that was shown is answered with another.
    """
    db, campaign_id = writer.reader.db, writer.reader.campaign_id
    keyed.require_same(earlier, campaign_id)
    rows = await entries.entries_between(db, campaign_id, earlier.start, earlier.stop)
    if rows:
        require_may_write(writer.viewer, EntryKind(rows[earlier.about - earlier.start].kind))
    if earlier.held_token and earlier.subject:
        [member] = await members.members_by_id(db, campaign_id, [earlier.subject])
        if member.version >= earlier.stop or datetime.now(UTC) - rows[-1].time > TOKEN_WINDOW:
            raise Conflict(TOO_LATE, "idempotencyKey")
        await writer.issue_token(member.id)
    warnings = [Problem.of(Phrase(*text), field) for field, *text in orjson.loads(earlier.warnings or "[]")]
    return WriteResult(rows, earlier.about, earlier.subject, writer.token, warnings)
