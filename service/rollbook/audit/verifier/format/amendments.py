"""Voids and reveals, held against the entries that they are about."""

import orjson

from rollbook.audit.verifier.faults import EntryFault
from rollbook.audit.verifier.format.envelopes import (
    AboutData,
    Body,
    Leaf,
    Opening,
    Placeholder,
    data_of,
    shaped,
)
from rollbook.audit.verifier.format.leaves import open_seal
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.campaign.kinds import KNOWN_KINDS, VOIDABLE, EntryKind


class Amendments:
    def __init__(self, spool: EntrySpool) -> None:
        self.voided: set[int] = set()
        self.voided_rolls = 0
        self.late_openings: dict[int, Opening] = {}
        """Of the entries that were shut in their own place, and that a later one reveals."""
        self._revealed: set[int] = set()
        self._spool = spool

    def void(self, body: Body) -> None:
        index = _earlier(body)
        target = self._spool.body(index)
        if index in self.voided:
            raise EntryFault(body.index, f"voids entry {index}, which is void already")
        if target and target.kind in KNOWN_KINDS and target.kind not in VOIDABLE:
            raise EntryFault(body.index, f"voids entry {index}, but a {target.kind} cannot be voided")
        if body.audience is not None and target and target.audience is None:
            raise EntryFault(body.index, f"voids the public entry {index} in secret")
        if (
            body.audience is None
            and index not in self._revealed
            and (not target or target.audience is not None)
        ):
            raise EntryFault(body.index, f"voids entry {index}, and should be sealed as that is")
        self.voided.add(index)
        self.voided_rolls += bool(target and target.dice)

    def reveal(self, body: Body) -> None:
        index = _earlier(body)
        kept = self._spool[index]
        entry = orjson.loads(kept.leaf)
        leaf = shaped(Placeholder if entry["kind"] == EntryKind.SEALED else Leaf, entry, index)
        opening = data_of(body, Opening)
        open_seal(kept, leaf, opening, body.index)
        self._revealed.add(index)
        if not kept.body:
            self.late_openings[index] = opening


def _earlier(body: Body) -> int:
    index = data_of(body, AboutData).index
    if index >= body.index:
        raise EntryFault(body.index, f"is about entry {index}, which does not come before it")
    return index
