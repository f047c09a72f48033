"""The rolls that wait for their seed, kept apart so that their entries need not be read again."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from rollbook.audit.verifier.format.spool import EntrySpool

_PAGE = 4096
"""Bytes of rolls that go to the scratch file together."""


class WaitingRolls:
    def __init__(self, spool: EntrySpool) -> None:
        self.count = 0
        self._spool = spool
        self._offsets: list[int] = []
        self._page = bytearray()

    def add(self, index: int, entropy: str, n: int, physical: int, dice: Sequence[Sequence[int]]) -> None:
        self.count += 1
        self._page += b"," + orjson.dumps((index, entropy, n, physical, dice))
        if len(self._page) >= _PAGE:
            self._put_page()

    def pages(self) -> Iterator[list[Any]]:
        """Yields lists of rolls, each roll as the arguments of `add`."""
        self._put_page()
        for offset in self._offsets:
            yield orjson.loads(b"[%b]" % self._spool.get(offset)[0][1:])

    def _put_page(self) -> None:
        self._offsets.append(self._spool.put(bytes(self._page)))
        self._page.clear()
