"""A campaign as one member sees it at one moment. Every read starts here."""

from collections.abc import Iterable
from typing import Any

from rollbook.errors import Forbidden, NotFound
from rollbook.language import Language
from rollbook.log.access import Viewer
from rollbook.log.state import CampaignSettings, CharacterState, Role, State
from rollbook.rules.encounters import EncounterState
from rollbook.rules.sheets import Actor
from rollbook.rules.system import GameSystem
from rollbook.runtime.service import Caller, Service, no_such_campaign
from rollbook.store import campaigns, characters, encounters, entries
from rollbook.store.entries import EntryRow
from rollbook.store.searches import Criteria, Search
from rollbook.store.statement import Executor


class Reader:
    """Keeps what it has loaded, so it must not outlive its request."""

    def __init__(
        self,
        service: Service,
        head: campaigns.Head,
        settings: CampaignSettings,
        viewer: Viewer,
        language: Language | None,
    ) -> None:
        self.service = service
        self.db: Executor = service.database
        self.head = head
        self.state = State(settings)
        self.viewer = viewer
        self._language = language

    @property
    def campaign_id(self) -> str:
        return self.head.campaign_id

    @property
    def size(self) -> int:
        return self.head.tree.size

    @property
    def settings(self) -> CampaignSettings:
        return self.state.settings

    @property
    def game(self) -> GameSystem:
        return self.state.settings.game

    @property
    def language(self) -> Language:
        return self._language or self.settings.language

    def require_gm(self, deed: str, field: str | None = None) -> None:
        if not self.viewer.is_gm:
            raise Forbidden(f"Only a GM may {deed}.", field)

    async def load_characters(self, ids: Iterable[str | None]) -> None:
        """Into the state, hidden ones too."""
        if missing := {each for each in ids if each is not None and each not in self.state.characters}:
            for character in await characters.characters_by_id(self.db, self.campaign_id, self.game, missing):
                self.state.characters.setdefault(character.id, character)

    def known_character(self, character_id: str, field: str = "characterId") -> CharacterState:
        """One that is loaded. A hidden one is refused in the same words as one that does not exist."""
        character = self.state.characters.get(character_id)
        if character is None or not self.viewer.knows_of(character):
            raise NotFound("There is no such character in this campaign.", field)
        return character

    async def character(self, character_id: str, field: str = "characterId") -> CharacterState:
        await self.load_characters([character_id])
        return self.known_character(character_id, field)

    def seen_actor(self, character: CharacterState) -> Actor[Any]:
        """For rules whose answer is no entry, and so must not use what the viewer may not see."""
        return character.actor(with_sheet=self.viewer.sees_sheet(character))

    async def encounter(self, encounter_id: str) -> EncounterState:
        if encounter_id not in self.state.encounters:
            encounter = await encounters.encounter_by_id(self.db, self.campaign_id, encounter_id)
            if encounter is None:
                raise NotFound("There is no such encounter in this campaign.", "encounterId")
            self.state.encounters[encounter_id] = encounter
        return self.state.encounters[encounter_id]

    async def encounter_of(self, character: CharacterState | None) -> EncounterState | None:
        return await self.encounter(character.encounter_id) if character and character.encounter_id else None

    async def row(self, index: int, field: str = "index") -> EntryRow:
        """Whoever it is for."""
        if not 0 <= index < self.size:
            raise NotFound(f"There is no entry {index}. The newest is {self.size - 1}.", field)
        return (await entries.entries_between(self.db, self.campaign_id, index, index + 1))[0]

    def search(self, criteria: Criteria) -> Search:
        return Search(self.campaign_id, self.size, self.viewer, criteria)


async def open_campaign(caller: Caller, campaign_id: str) -> Reader:
    head, settings, viewer = await caller.open_own_campaign()
    if viewer is None or head.campaign_id != campaign_id:
        raise no_such_campaign()
    return Reader(caller.service, head, settings, viewer, caller.language)


async def open_without_token(service: Service, campaign_id: str, role: Role) -> Reader:
    """For the server's own use and for the commands, whose user holds the database anyway."""
    opened = await campaigns.open_campaign(service.database, campaign_id, None)
    if opened is None:
        raise no_such_campaign()
    return Reader(service, opened.head, opened.settings, Viewer(None, role), None)
