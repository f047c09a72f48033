"""What is known of a log that holds."""

from pydantic import computed_field

from rollbook.shapes import Shape


class RollCounts(Shape):
    """A roll with dice from a seed is in one of the first three. The other marks come on top of that."""

    verified: int
    awaiting_seed: int
    abandoned: int
    sealed: int
    """Entries that were left shut, of which nobody can tell whether they are rolls."""
    seeded: int
    physical: int
    voided: int
    not_replayed: int


class KeyChange(Shape):
    index: int
    origin: str
    public_key: str
    confirmed: bool = False
    """Whether a receipt that was given bears the new key."""


class Findings(Shape):
    origin: str
    entries: int
    play_sessions: int
    rolls: RollCounts
    kept_receipts: int
    key_changes: tuple[KeyChange, ...]
    unread: int
    """Entries whose kind or data this version does not know."""
    not_checked: int
    """Entries of a version of the rules that this one does not know. With any, the verdict is not OK."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def warnings(self) -> tuple[str, ...]:
        warnings = [
            f"No receipt given bears the key that signs from entry {change.index} on. Anybody can continue "
            f"a log under a key of their own, so give a receipt that you kept from {change.origin}."
            for change in self.key_changes
            if not change.confirmed
        ]
        if self.unread or self.rolls.not_replayed:
            warnings.append(
                "Some entries were written by other rules than this version's, and were not held against "
                "the rules or the sheets. A newer Rollbook may know them."
            )
        return tuple(warnings)
