"""The entries that have been read, for those that refer back to them."""

import struct
from array import array
from typing import IO, Any

import orjson

from rollbook.audit.seals import Written
from rollbook.audit.verifier.format.envelopes import Body
from rollbook.campaign.kinds import EntryKind

_LENGTHS = struct.Struct("3I")


class EntrySpool:
    """Keeps their bytes in a scratch file, so that a log takes eight bytes of memory for each entry."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._offsets = array("Q")
        self._end = 0
        self._at_end = False

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, index: int) -> Written:
        leaf, salt, body = self.get(self._offsets[index])
        return Written(leaf, salt or None, body or None)

    def append(self, written: Written) -> None:
        self._offsets.append(self.put(written.leaf, written.salt or b"", written.body or b""))

    def put(self, first: bytes, second: bytes = b"", third: bytes = b"") -> int:
        """Keeps up to three strings of bytes, and returns their offset."""
        if not self._at_end:
            # Seeking empties the file's buffer, which is too slow for every entry.
            self._scratch.seek(self._end)
            self._at_end = True
        offset, lengths = self._end, _LENGTHS.pack(len(first), len(second), len(third))
        self._end += self._scratch.write(lengths + first + second + third)
        return offset

    def get(self, offset: int) -> list[bytes]:
        self._scratch.seek(offset)
        self._at_end = False
        return list(map(self._scratch.read, _LENGTHS.unpack(self._scratch.read(_LENGTHS.size))))

    def json(self, index: int) -> Any:
        """The entry or, if it has been opened, its body."""
        leaf, _, opened = self.get(self._offsets[index])
        return orjson.loads(opened or leaf)

    def body(self, index: int) -> Body | None:
        """None if it is sealed, and has not been opened."""
        leaf, _, opened = self[index]
        entry = orjson.loads(opened or leaf)
        if entry["kind"] == EntryKind.SEALED:
            return None
        return Body.model_validate(entry | {"audience": entry.get("audience") or ()} if opened else entry)
