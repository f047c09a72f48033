"""What the rules may ask about a campaign besides the state at hand."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar, cast
from weakref import WeakKeyDictionary

from rollbook.campaign.access import Audience, Viewer
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.encounters import EncounterState

T = TypeVar("T")


class Past(NamedTuple):
    """An earlier entry, as it stands now."""

    entry: LogEntry
    audience: Audience
    """None once it is revealed."""
    voided: bool
    salt: bytes | None
    body: bytes | None
    """The salt and the body of an entry that was written sealed."""


class Shut(NamedTuple):
    """What a rule may know of an entry that is sealed from the writer, without reading it."""

    place: int
    """Its index."""
    kind: str
    refers_to: int | None


class Cast(NamedTuple):
    """A character that the caller knows of."""

    id: str
    name: str
    owner_id: str | None
    in_reserve: bool
    """Whether it is hidden and has no owner, as a bestiary is. A `Situation` leaves out those in a fight."""
    true_name: str | None = None
    """Folded, if `name` is an alias and the caller knows what for."""


class Latest(NamedTuple):
    """Asks for the newest entry of these kinds that is not void, and that the writer may open."""

    kinds: Collection[EntryKind]
    actor_id: str | None = None
    encounter_id: str | None = None
    rolled: bool = False
    """Only one with dice."""
    this_session: bool = False
    """Only one in the open play session."""
    participant_id: str | None = None
    """Only one with this character as its actor or a target."""
    before: int | None = None
    """Only one with a lower index."""


class History(Protocol):
    """The database, or an export. Where an export does not tell, a method raises `SecretSheet`.

    The server starts a rule again after each load, so a rule asks all that it needs before its first entry.
    """

    def load_characters(self, ids: Iterable[str | None]) -> None:
        """Puts those that exist into the state, hidden ones too."""

    def load_encounter(self, encounter_id: str) -> None:
        """Puts it into the state, if it exists."""

    def load_members(self) -> None:
        """Puts them all into the state."""

    def load_things(self) -> None:
        """Puts the campaign's counters and tables into the state, secret ones too."""

    def is_whole(self) -> bool:
        """Returns whether every entry so far is known, which in a player's export the sealed ones are not."""

    def entry(self, index: int) -> Past | None:
        """Returns an entry, whoever may open it, or None if there is no such index."""

    def pending(self) -> Sequence[Past]:
        """Returns the entries that wait for somebody, oldest first."""

    def referring_to(self, index: int) -> Sequence[Past]:
        """Returns the entries that rest on this one or are about it, and are not void."""

    def latest(self, such: Latest) -> int | None:
        """Returns that entry's index, if there is one."""

    def holder_of(self, external_id: str) -> str | None:
        """Returns the id of a character with this external id, of those whose sheets the writer may see."""

    def outside_roll(self, key: str) -> int | None:
        """Returns the index of the entry that has this `outside_key`, even a void or sealed one."""

    def next_index(self) -> int:
        """Returns the index of the entry that is being written."""

    def play_session(self) -> int:
        """Returns the number of the open play session."""

    def since(
        self, start: int, kinds: Collection[EntryKind], character_id: str | None = None
    ) -> Sequence[Past]:
        """Returns the entries of these kinds from an index on, void ones too: all, or a character's own."""

    def shut_since(self, start: int, most: int) -> Sequence[Shut]:
        """Returns the first entries from an index on that the writer may not open."""

    def first_voided_since(self, start: int, character_id: str) -> int | None:
        """Returns the earliest of a character's entries before an index whose void came after it."""

    def character_before(self, index: int, character_id: str) -> CharacterState:
        """Returns a character as it was just before an entry, in doubt of all that is not known since."""

    def names_like(self, name: str, viewer: Viewer) -> Sequence[str]:
        """Returns the folded names that begin so, of the characters in play that a viewer knows of."""

    def cast(self, owner_id: str | None = None) -> Sequence[Cast]:
        """Returns the characters in play that the writer knows of, or those of them that one member plays."""

    def running(self) -> Sequence[EncounterState]:
        """Returns the encounters that have not ended."""


_KEPT: WeakKeyDictionary[History, tuple[int, dict[Hashable, Any]]] = WeakKeyDictionary()


def once(history: History, key: Hashable, work_out: Callable[[], T]) -> T:
    """Keeps a result until the log grows, since the server starts a rule again after each load."""
    size, results = _KEPT.get(history, (None, {}))
    if size != history.next_index():
        _, results = _KEPT[history] = history.next_index(), {}
    if key not in results:
        results[key] = work_out()
    return cast(T, results[key])
