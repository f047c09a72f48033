"""The tree, the keys that sign it, and the receipts that it must agree with."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from rollbook.audit.receipts import Receipt, read_receipt
from rollbook.audit.tree import Tree
from rollbook.audit.verifier.faults import EntryFault, Fault
from rollbook.audit.verifier.findings import KeyChange
from rollbook.audit.verifier.format.envelopes import Body, ImportData, KeyData, Leaf, data_of
from rollbook.campaign.kinds import EntryKind

_OF_KEYS = {EntryKind.CAMPAIGN_CREATED, EntryKind.CAMPAIGN_IMPORTED}


class Signatures:
    def __init__(self, kept: Iterable[Receipt], trusted_keys: Collection[str]) -> None:
        self._trusted_keys = trusted_keys
        self.tree = Tree()
        self.origin = ""
        self.key_changes: list[KeyChange] = []
        self._public_key = b""
        self._kept: defaultdict[int, list[Receipt]] = defaultdict(list)
        for receipt in kept:
            self._kept[receipt.size].append(receipt)

    def append(self, leaf: Leaf, leaf_bytes: bytes) -> None:
        if leaf.index == 0 or leaf.kind in _OF_KEYS:
            self._follow_keys(leaf)
        self.grow(leaf_bytes)

    def _follow_keys(self, leaf: Leaf) -> None:
        is_first = leaf.index == 0
        if (leaf.kind == EntryKind.CAMPAIGN_CREATED) != is_first:
            raise EntryFault(leaf.index, f"is a {leaf.kind}, but CAMPAIGN_CREATED is entry 0 and no other")
        if is_first and isinstance(leaf, Body):
            self._take_key(data_of(leaf, KeyData))
        elif leaf.kind == EntryKind.CAMPAIGN_IMPORTED and isinstance(leaf, Body):
            moved = data_of(leaf, ImportData)
            self._check(read_receipt(moved.receipt), f"The receipt in entry {leaf.index}", leaf.index)
            self._take_key(moved)
            change = KeyChange(index=leaf.index, origin=moved.origin, public_key=moved.public_key)
            self.key_changes.append(change.but(confirmed=moved.public_key in self._trusted_keys))

    def grow(self, leaf_bytes: bytes) -> None:
        """Adds a leaf to the tree, and checks the receipts for its new size."""
        self.tree.append(leaf_bytes)
        for receipt in self._kept.pop(self.tree.size, ()):
            self._check(receipt, f"Your receipt for {receipt.size} entries")
            if self.key_changes:
                self.key_changes[-1] = self.key_changes[-1].but(confirmed=True)

    def finish(self, last_receipt: object) -> None:
        receipt = read_receipt(last_receipt) if isinstance(last_receipt, str) else None
        self._check(receipt, "The export's last receipt")
        for size, (kept, *_) in self._kept.items():
            whose = "" if kept.origin == self.origin else f" It is for {kept.origin}, not for {self.origin}."
            raise Fault(
                f"The log is shorter than your receipt: it has {self.tree.size} entries, not {size}."
                + (whose or " Either entries were removed, or this export is older than the receipt.")
            )

    def _take_key(self, key: KeyData) -> None:
        self.origin, self._public_key = key.origin, bytes.fromhex(key.public_key)

    def _check(self, receipt: Receipt | None, name: str, index: int | None = None) -> None:
        size = self.tree.size
        if receipt is None:
            raise Fault(f"{name} is malformed.", index)
        if receipt.size != size:
            raise Fault(f"{name} is for {receipt.size} entries, but {size} come before it.", index)
        if receipt.origin != self.origin:
            raise Fault(f"{name} is for another campaign: {receipt.origin}, not {self.origin}.", index)
        if not receipt.is_signed_by(self._public_key):
            raise Fault(f"{name} bears no good signature by the log's key {self._public_key.hex()}.", index)
        if receipt.root != self.tree.root():
            raise Fault(
                f"{name} contradicts the log. It has the root {receipt.root.hex()}, but entries 0 to "
                f"{size - 1} give {self.tree.root().hex()}: one of them was changed, dropped or moved.",
                index,
            )
