"""The state as one export shows it, and which parts of it are in doubt.

An entry that is left shut may have changed any sheet that is not open, and anything of a character that was
never named in public. What is in doubt is taken on an entry's word, so that an honest log is never accused.
"""

from operator import attrgetter

from rollbook.audit.verifier.faults import EntryFault
from rollbook.campaign.apply import apply
from rollbook.campaign.details.amendments import VoidedDetail
from rollbook.campaign.details.base import Facts
from rollbook.campaign.details.characters import CharacterCreatedDetail, CharacterUpdatedDetail
from rollbook.campaign.details.encounters import EncounterChange, EncounterDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState, Dossier, Exposure, Profile, State, Unknown
from rollbook.games.framework.sheets import Named

_CHARACTER = attrgetter("character")


class Knowledge:
    def __init__(self, settings: CampaignSettings) -> None:
        self.state = State(settings)
        self.complete = True
        """Whether every entry so far was opened."""
        self.holders: dict[str | None, str] = {}
        """The character that was last seen with each external id."""
        self._sheet_since: dict[str, int] = {}
        """For each character, the entry from which its sheet has been known without a break."""
        self._not_open: set[str] = set()

    def miss_an_entry(self) -> None:
        self.complete = False
        for character in map(self.state.characters.__getitem__, self._not_open):
            self._mark_unknown(character, Unknown.SHEET if character.named_in_public else Unknown.ALL)
        self._not_open.clear()

    def _mark_unknown(self, character: CharacterState, unknown: Unknown) -> None:
        self.state.characters[character.id] = character.but(unknown=character.unknown | unknown)
        self._sheet_since.pop(character.id, None)

    def knows_sheet_before(self, index: int, character_id: str) -> bool:
        """Returns whether a sheet has been known without a break since before an entry."""
        return self._sheet_since.get(character_id, index) < index

    def assume(self, entry: LogEntry, facts: Facts) -> bool:
        """Gives the characters in doubt whatever standing suits the entry. Returns whether there were any."""
        data, named = entry.data, [*facts.named, *map(_CHARACTER, facts.effects)]
        if isinstance(data, CharacterCreatedDetail):
            named = [Named(id=data.copied_from, name="")] if data.copied_from else []
        elif isinstance(data, EncounterDetail):
            ending = data.before.current_id if isinstance(data, EncounterChange) else None
            named = [*([Named(id=ending, name="")] if ending else []), *named, *filter(None, [data.current])]
        unsure = False
        for each in named:
            unsure |= self.assume_of(each, entry)
        return unsure

    def assume_of(self, named: Named, entry: LogEntry) -> bool:
        character, data = self.state.characters.get(named.id), entry.data
        if character is None and self.complete:
            raise EntryFault(entry.index, f"names a character {named.id}, which no entry has created")
        if character and not character.is_in_doubt:
            return False
        character = character or _stranger(named)
        if Unknown.SHEET in character.unknown and entry.referee > 2:
            character = character.but(unknown=character.unknown | Unknown.LIFE)
        told = data.before if isinstance(data, CharacterUpdatedDetail) else None
        if unsure := Unknown.STANDING in character.unknown:
            hidden = entry.audience is not None and not character.named_in_public
            exposure = Exposure.HIDDEN if hidden else Exposure.NAME_ONLY
            suited = Profile(name=named.name, owner_id=entry.member, exposure=exposure, dossier=None)
            standing = data.after if isinstance(data, CharacterCreatedDetail) else told or suited
            character = character.but(**dict(standing.but(dossier=character.dossier)))
        if isinstance(data, CharacterUpdatedDetail) and Unknown.SHEET in character.unknown:
            character = character.but(dossier=data.before.dossier or data.after.dossier or character.dossier)
        self.state.characters[named.id] = character
        return unsure

    def follow(self, entry: LogEntry, facts: Facts) -> None:
        characters = self.state.characters
        for character in map(characters.__getitem__, apply(self.state, entry, facts).characters):
            self.holders[character.dossier.external_id] = character.id
            if character.exposure is Exposure.OPEN:
                self._not_open.discard(character.id)
            else:
                self._not_open.add(character.id)
        match entry.data:
            case CharacterCreatedDetail() | CharacterUpdatedDetail() as data:
                character = characters[data.character.id]
                told = Unknown.STANDING | Unknown.SHEET if data.after.dossier else Unknown.STANDING
                characters[character.id] = character.but(unknown=character.unknown & ~told)
                if data.after.dossier:
                    self._sheet_since.setdefault(character.id, entry.index)
            case VoidedDetail(actor=Named(id=actor), index=index) if index < self._sheet_since.get(actor, 0):
                # It may have put a weapon back in hand that this export never showed.
                self._mark_unknown(characters[actor], Unknown.SHEET)


def _stranger(named: Named) -> CharacterState:
    """Returns a stand-in for a character whose creation was left shut."""
    return CharacterState(
        **dict(named),
        owner_id=None,
        exposure=Exposure.HIDDEN,
        archived=False,
        dossier=Dossier(sheet=None),
        created=0,
        version=0,
        unknown=Unknown.ALL,
    )
