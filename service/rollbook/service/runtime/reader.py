"""A campaign as one member sees it at one moment. Every read starts here."""

from collections.abc import Callable, Collection
from functools import partial
from typing import TypeVar

from rollbook.base.errors import NotFound
from rollbook.base.language import Language
from rollbook.base.shares import in_slices, off_the_loop
from rollbook.campaign.access import ONLOOKER, Viewer
from rollbook.campaign.namesakes import PLAIN_NAMES, DisplayNames, display_names
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState, Role, State
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.system import System
from rollbook.referee.forms import naming_fields
from rollbook.referee.situation import NO_ENTRY, Situation
from rollbook.service.runtime.crowds import crowd
from rollbook.service.runtime.history import NotLoaded, StoredHistory
from rollbook.service.runtime.service import Caller, Service, no_such_campaign
from rollbook.service.runtime.tokens import new_id
from rollbook.store import entries, heads
from rollbook.store.entries import EntryRow
from rollbook.store.searches import Criteria, Search
from rollbook.store.statement import Executor

T = TypeVar("T")


class Reader:
    """A campaign as one member sees it. It keeps what it loads, and must not outlive its request."""

    def __init__(
        self,
        service: Service,
        head: heads.Head,
        settings: CampaignSettings,
        viewer: Viewer,
        caller: Caller | None = None,
    ) -> None:
        self.service = service
        self.db: Executor = service.database
        self.head = head
        self.state = State(settings)
        self.viewer = viewer
        self._caller = caller
        self.history = StoredHistory(self)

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
    def game(self) -> System:
        return self.state.settings.game

    @property
    def language(self) -> Language:
        return (self._caller and self._caller.language) or self.settings.language

    @property
    def advice_language(self) -> Language:
        """The language of warnings, which also follows `Accept-Language`."""
        return (self._caller and self._caller.advice_language) or self.settings.language

    @property
    def names(self) -> DisplayNames:
        return display_names(self.head.namesakes, self.viewer) if self.head.namesakes else PLAIN_NAMES

    def as_onlooker(self) -> "Reader":
        return Reader(self.service, self.head, self.settings, ONLOOKER, self._caller)

    async def ask(
        self,
        question: Callable[[Situation], T],
        *,
        only_seen: bool = True,
        long: bool = False,
        sliced: bool = False,
    ) -> T:
        """Puts a question to the referee, and loads whatever it turns out to need.

        A `long` one is put in a thread. A `sliced` one is long too, but pauses often, and so needs none.
        """
        work_out = off_the_loop if long else in_slices if sliced else self.work_out
        while True:
            situation = Situation(
                self.state,
                self.viewer,
                self.history,
                new_id,
                self.game,
                only_seen=only_seen,
                names=self.names,
            )
            try:
                with naming_fields(situation.forms):
                    return await work_out(partial(question, situation))
            except NotLoaded as missing:
                await missing.load()

    async def work_out(self, work: Callable[[], T]) -> T:
        """Does some of the referee's work: in slices, if the rules are those of a file and may take long."""
        return await in_slices(work) if self.settings.has_abilities else work()

    async def load_characters(self, ids: Collection[str | None]) -> None:
        """Puts them into the state, hidden ones too."""
        if not self.state.characters.keys() >= set(ids):
            await self.ask(lambda situation: situation.history.load_characters(ids))

    async def character(self, character_id: str) -> CharacterState:
        return await self.ask(lambda situation: situation.character(character_id))

    async def encounter(self, encounter_id: str) -> EncounterState:
        return await self.ask(lambda situation: situation.encounter(encounter_id))

    async def row(self, index: int) -> EntryRow:
        """Returns an entry, even one that the viewer may not open."""
        if not 0 <= index < self.size:
            raise NotFound(NO_ENTRY, "index", index=index)
        return (await entries.entries_between(self.db, self.campaign_id, index, index + 1))[0]

    def search(self, criteria: Criteria) -> Search:
        return Search(self.campaign_id, self.size, self.viewer, criteria)


async def open_campaign(caller: Caller, campaign_id: str) -> Reader:
    head, settings, viewer = await caller.open_own_campaign()
    crowd.count(caller.service.database.shares_served)
    await crowd.keep_in_step()
    if viewer is None or head.campaign_id != campaign_id:
        raise no_such_campaign()
    return Reader(caller.service, head, settings, viewer, caller)


async def open_without_token(service: Service, campaign_id: str, role: Role) -> Reader:
    """Opens a campaign for the server itself, or for a command, whose user holds the database."""
    opened = await heads.open_campaign(service.database, campaign_id, None)
    if opened is None:
        raise no_such_campaign()
    return Reader(service, opened.head, opened.settings, Viewer(None, role))
