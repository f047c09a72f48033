"""What each character was before each entry that changed it, as far as an export shows."""

from array import array
from bisect import bisect_left
from collections import defaultdict

from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.replay.archive import Archive
from rollbook.audit.verifier.replay.knowledge import Knowledge
from rollbook.campaign.details.amendments import VoidedDetail
from rollbook.campaign.details.base import Facts
from rollbook.campaign.details.effects import EffectDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.state import CharacterState, Unknown
from rollbook.games.framework.sheets import SecretSheet


class CharacterPasts:
    def __init__(self, knowledge: Knowledge, spool: EntrySpool) -> None:
        self._knowledge = knowledge
        self._spool = spool
        self._states = Archive[CharacterState](spool)
        self._changes: defaultdict[str, tuple[array[int], array[int]]] = defaultdict(
            lambda: (array("I"), array("I"))
        )
        """For each character, the indexes of its entries and the numbers of the states that they left."""
        self._exposed_to_shut_entries: set[str] = set()
        """Those whose replay a shut entry can change: by rolling a shut roll again, or by reaching back to a
        void of the old kind.
        """
        self._followed = -1
        self._last_shut = -1

    def reach(self, index: int) -> None:
        """Notes that an entry is open, and that any since the last such were shut."""
        if index > self._followed + 1:
            self._last_shut = index - 1
        self._followed = index

    def follow(self, entry: LogEntry, facts: Facts) -> None:
        """Takes an entry that has been applied and reached."""
        data = entry.data
        follows_shut = (
            isinstance(data, EffectDetail) and data.follows is not None and not self._spool.body(data.follows)
        )
        for named in facts.participants:
            if follows_shut or (isinstance(data, VoidedDetail) and entry.referee < 3):
                self._exposed_to_shut_entries.add(named.id)
            character = self._knowledge.state.characters.get(named.id)
            indexes, numbers = self._changes[named.id]
            if character and (character.version == entry.index or not indexes):
                indexes.append(entry.index)
                numbers.append(self._states.add(character))

    def before(self, index: int, character_id: str, present: int) -> CharacterState:
        """Returns a character before an entry, in doubt of what was lost between that and `present`."""
        indexes, numbers = self._changes[character_id]
        place = bisect_left(indexes, index)
        last_shut = present - 1 if present > self._followed + 1 else self._last_shut
        if not place or (last_shut >= index and character_id in self._exposed_to_shut_entries):
            raise SecretSheet
        unknown = self._knowledge.state.characters[character_id].unknown
        if not self._knowledge.knows_sheet_before(index, character_id):
            unknown |= Unknown.SHEET | Unknown.LIFE
        return self._states[numbers[place - 1]].but(unknown=unknown)
