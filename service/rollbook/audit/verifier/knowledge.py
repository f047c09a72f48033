"""The state as one export shows it, and which parts of it can be relied on.

An entry that is left shut may have changed any sheet that is not open, and anything of a hidden character.
What may have changed is not held against later entries, so that an honest log is never accused.
"""

from typing import Any

from rollbook.audit.verifier.faults import EntryFault
from rollbook.log.apply import apply
from rollbook.log.details.amendments import VoidedDetail
from rollbook.log.details.base import Facts
from rollbook.log.details.characters import CharacterCreatedDetail, CharacterUpdatedDetail
from rollbook.log.details.encounters import EncounterStartedDetail
from rollbook.log.entry import LogEntry
from rollbook.log.state import CampaignSettings, CharacterState, Exposure, Profile, State
from rollbook.rules.sheets import Actor, Named


class Knowledge:
    def __init__(self, settings: CampaignSettings) -> None:
        self.state = State(settings)
        self._complete = True
        self._lifelong: set[str] = set()
        """Characters whose owner, wounds and conditions have been followed from their creation."""
        self._sheet_since: dict[str, int] = {}
        """Characters whose sheet is known, and from which entry on without a break."""
        self._not_open: set[str] = set()
        """Characters of which the next shut entry will put something in doubt."""

    def miss_an_entry(self) -> None:
        self._complete = False
        for character_id in self._not_open:
            self._sheet_since.pop(character_id, None)
            if self.state.characters[character_id].exposure is Exposure.HIDDEN:
                self._lifelong.discard(character_id)
        self._not_open.clear()

    def follow(self, entry: LogEntry, facts: Facts) -> None:
        for character_id in apply(self.state, entry, facts).characters:
            if self.state.characters[character_id].exposure is Exposure.OPEN:
                self._not_open.discard(character_id)
            else:
                self._not_open.add(character_id)
        match entry.data:
            case CharacterCreatedDetail(character=named, after=Profile(dossier=dossier)) if dossier:
                self._lifelong.add(named.id)
                self._sheet_since[named.id] = entry.index
            case CharacterUpdatedDetail(character=named, after=Profile(dossier=dossier)) if dossier:
                self._sheet_since.setdefault(named.id, entry.index)
            case VoidedDetail(actor=Named(id=actor), index=index) if index < self._sheet_since.get(actor, 0):
                # It may have put a weapon back in hand that this export never showed.
                del self._sheet_since[actor]

    def require_known(self, entry: LogEntry, facts: Facts) -> None:
        """Of whatever the entry names and does not itself create."""
        index, encounter_id = entry.index, facts.encounter_id
        if isinstance(entry.data, CharacterCreatedDetail):
            return
        starts = isinstance(entry.data, EncounterStartedDetail)
        if not (starts or encounter_id is None or encounter_id in self.state.encounters):
            raise EntryFault(index, f"names an encounter {encounter_id}, which no entry has started")
        for named in facts.named:
            if self._complete and named.id not in self.state.characters:
                raise EntryFault(index, f"names a character {named.id}, which no entry has created")

    def followed(self, character_id: str) -> CharacterState | None:
        """Its sheet may still be in doubt."""
        return self.state.characters[character_id] if character_id in self._lifelong else None

    def with_sheet(self, character_id: str) -> CharacterState | None:
        """Its wounds and conditions may still be in doubt."""
        return self.state.characters[character_id] if character_id in self._sheet_since else None

    def life(self, character_id: str) -> int | None:
        character = self.followed(character_id) and self.with_sheet(character_id)
        return character.life(self.state.settings) if character else None

    def grounds(self, facts: Facts) -> list[object]:
        """All of the state that the rules may read in preparing an entry."""
        seen = (self.with_sheet(named.id) for named in facts.named)
        return [self.state.settings, *(each and (each.dossier, each.name, each.owner_id) for each in seen)]

    def actor(self, named: Named) -> Actor[Any]:
        """A rule that reads a sheet which is in doubt raises `SecretSheet`."""
        character = self.with_sheet(named.id)
        return character.actor() if character else Actor(named.id, named.name, False, None)
