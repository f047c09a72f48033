"""The entries that have been read, for those that refer back to them."""

import io
import struct
from array import array
from typing import IO

import orjson

from rollbook.audit.seals import Written
from rollbook.audit.verifier.envelopes import Body
from rollbook.log.kinds import EntryKind

_LENGTHS = struct.Struct("3I")


class Shelf:
    """Keeps their bytes in a scratch file, so that a log takes eight bytes of memory for each entry."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._offsets = array("Q")

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: int) -> Written:
        self._scratch.seek(self._offsets[index])
        leaf, salt, body = map(self._scratch.read, _LENGTHS.unpack(self._scratch.read(_LENGTHS.size)))
        return Written(leaf, salt or None, body or None)

    def __setitem__(self, index: int, written: Written) -> None:
        """The next entry, or an earlier one that has been opened since."""
        parts = [part or b"" for part in written]
        self._offsets[index : index + 1] = array("Q", [self._scratch.seek(0, io.SEEK_END)])
        self._scratch.write(_LENGTHS.pack(*map(len, parts)) + b"".join(parts))

    def body(self, index: int) -> Body | None:
        """None if it is sealed, and has not been opened."""
        leaf, _, opened = self[index]
        entry = orjson.loads(opened or leaf)
        if entry["kind"] == EntryKind.SEALED:
            return None
        return Body.model_validate(entry | {"audience": entry.get("audience") or ()} if opened else entry)
