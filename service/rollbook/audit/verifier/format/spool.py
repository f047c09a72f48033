"""The entries that have been read, for those that refer back to them."""

import struct
from array import array
from typing import IO

import orjson

from rollbook.audit.seals import Written
from rollbook.audit.verifier.format.envelopes import Body, shaped
from rollbook.campaign.kinds import EntryKind

_LENGTHS = struct.Struct("3I")
_BUFFER = 64 * 1024


class EntrySpool:
    """Keeps their bytes in a scratch file, so that a log takes eight bytes of memory for each entry."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._offsets = array("Q")
        self._written = 0
        self._unwritten = bytearray()

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: int) -> Written:
        leaf, salt, body = self.get(self._offsets[index])
        return Written(leaf, salt or None, body or None)

    def append(self, written: Written) -> None:
        self._offsets.append(self.put(written.leaf, written.salt or b"", written.body or b""))

    def put(self, first: bytes, second: bytes = b"", third: bytes = b"") -> int:
        """Keeps up to three strings of bytes, and returns their offset."""
        offset = self._written + len(self._unwritten)
        self._unwritten += _LENGTHS.pack(len(first), len(second), len(third)) + first + second + third
        if len(self._unwritten) > _BUFFER:
            self._flush()
        return offset

    def _flush(self) -> None:
        self._scratch.seek(self._written)
        self._written += self._scratch.write(self._unwritten)
        self._unwritten.clear()

    def get(self, offset: int) -> list[bytes]:
        if offset >= self._written:
            self._flush()
        self._scratch.seek(offset)
        return list(map(self._scratch.read, _LENGTHS.unpack(self._scratch.read(_LENGTHS.size))))

    def body(self, index: int) -> Body | None:
        """None if it is sealed, and has not been opened."""
        leaf, _, opened = self[index]
        entry = orjson.loads(opened or leaf)
        if entry["kind"] == EntryKind.SEALED:
            return None
        return shaped(Body, entry | {"audience": entry.get("audience") or ()} if opened else entry, index)
