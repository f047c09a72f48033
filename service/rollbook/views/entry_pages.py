"""A page's entries. Wording one costs ten times as much as fetching it, so recent ones are kept as JSON."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from rollbook.language import Language
from rollbook.log.access import Viewer
from rollbook.store.entries import EntryRow
from rollbook.views.entries import Entry, entry_view


class _Recent:
    """Forgets the oldest first."""

    def __init__(self, most_bytes: int) -> None:
        self._room = most_bytes
        self._kept: OrderedDict[Hashable, bytes] = OrderedDict()
        self.get: Callable[[Hashable], bytes | None] = self._kept.get

    def keep(self, key: Hashable, text: bytes) -> bytes:
        self._kept[key] = text
        self._room -= len(text)
        while self._room < 0:
            self._room += len(self._kept.popitem(last=False)[1])
        return text


_recent = _Recent(24 * 1024**2)


@dataclass(frozen=True, slots=True)
class EntryViews:
    rows: Sequence[EntryRow]
    viewer: Viewer
    language: Language

    def __iter__(self) -> Iterator[Entry]:
        return (entry_view(row, self.viewer, self.language) for row in self.rows)

    def as_json(self) -> Iterator[bytes]:
        """The key is all that a view is made from, as just read, so a kept one is never stale."""
        for row in self.rows:
            opens = self.viewer.may_open(row.audience)
            marks = row.audience is None, row.voided, row.pending, row.play_session, row.dice_source
            key = row.leaf, opens, self.language, marks
            yield _recent.get(key) or _recent.keep(
                key, entry_view(row, self.viewer, self.language).model_dump_json().encode()
            )
