"""What a rule is given, and what it yields."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from rollbook.base.errors import NotFound
from rollbook.base.language import Phrase
from rollbook.base.shapes import ShapeT
from rollbook.campaign.access import Audience, Viewer
from rollbook.campaign.beats import Beat
from rollbook.campaign.details.base import Detail
from rollbook.campaign.details.effects import EffectCause, EffectDetail
from rollbook.campaign.details.rolls import NOTATION_VERSION
from rollbook.campaign.entry import REFEREE_VERSION, LogEntry
from rollbook.campaign.namesakes import PLAIN_NAMES, DisplayNames
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState, State
from rollbook.dice.source import NO_FACES, Dice, TypedFaces
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.forms.filling import Form
from rollbook.games.framework.sheets import Actor, Problem, SecretSheet, Setup, Unhurt
from rollbook.games.framework.system import System
from rollbook.games.framework.vitals import ConditionTerms
from rollbook.referee.history import Cast, History, Past

T = TypeVar("T")

_NO_CHARACTER = Phrase("There is no such character in this campaign.", "В кампании нет такого персонажа.")
_NO_ENCOUNTER = Phrase("There is no such encounter in this campaign.", "В кампании нет такого столкновения.")
NO_ENTRY = Phrase("There is no entry {index} in this campaign.", "В кампании нет записи {index}.")


class Prepared(NamedTuple):
    """An entry that lacks only its dice. `play` never refuses: that would show a future roll for free."""

    play: Callable[[Dice], Detail]
    audience: Audience = None
    main: bool = False
    """Marks the entry that the request was about, where that is not its first."""
    is_withheld: bool = False
    """Marks the secret part of an earlier entry. A verifier that finds it shut goes on with the same rule."""


def without_dice(detail: Detail, audience: Audience = None, *, main: bool = False) -> Prepared:
    return Prepared(lambda _: detail, audience, main)


Ruling = Generator[Prepared, LogEntry, None]
"""A rule at work. Each entry that it yields is applied to the state and sent back. It refuses only before."""
Zeros = frozenset[tuple[str, str, int]]
"""Givings of conditions, each by its bearer's id, its name and `given_at`. A new one has no bearer yet."""


@dataclass(slots=True)
class Situation:
    """A campaign at one moment, the member who asks, and the versions of the rules to go by."""

    state: State
    viewer: Viewer
    history: History
    new_id: Callable[[], str]
    game: System
    version: int = REFEREE_VERSION
    notation_version: int = NOTATION_VERSION
    only_seen: bool = False
    """Set where the answer is no entry, as for odds, and so may use only the sheets that the member sees."""
    names: DisplayNames = PLAIN_NAMES
    """What the member reads and types for each character. No entry depends on it."""
    claim: Detail | None = None
    """The entry that a verifier is judging."""
    zeros: Zeros = frozenset()
    """The givings whose value of 0, as a verifier supposes, referee 3 left out."""
    is_next_shut: bool = False
    """Whether a verifier has come to an entry that it cannot open."""
    faces: TypedFaces = NO_FACES
    entropy: str | None = None
    """The physical dice and the player's own entropy that the rule has allowed."""
    reveal: bool = False
    """Whether the request agrees to name hidden characters in public."""
    hidden_names: list[str] = field(default_factory=list)
    """The hidden names that the rule is about to make public."""
    withheld: dict[str, list[Beat]] = field(default_factory=dict)
    """What the entry that was played last kept back of secret sheets, by character."""
    warnings: list[Problem] = field(default_factory=list)
    forms: dict[str, Form] = field(default_factory=dict)
    """The forms that the request came in, by the path of the system's input that each stood for."""

    @property
    def settings(self) -> CampaignSettings:
        return self.state.settings

    @property
    def setup(self) -> Setup[Any]:
        return self.state.settings.setup

    @property
    def system_fields(self) -> dict[str, Any]:
        """The fields of every entry that the system's rules played."""
        return {"system": self.game.id, "rules_version": self.game.version}

    def unless_sealed(self, work_out: Callable[[], T], told: Callable[[Any], T]) -> T:
        """Returns what `work_out` does or, if that is sealed to a verifier, what the entry tells."""
        try:
            return work_out()
        except SecretSheet:
            if self.claim is None:
                raise
            return told(self.claim)

    def playable(self, prepare: Callable[[], ShapeT], told: Callable[[Any], ShapeT]) -> ShapeT:
        """Returns a prepared check or strike, as `unless_sealed` does, with the rules to play it by."""
        return self.game.files.with_file(self.unless_sealed(prepare, told), self.setup)

    def expect_sequel(self, index: int) -> None:
        """Has a verifier take nothing on the word of an entry that does not follow from that one."""
        if self.claim and getattr(self.claim, "follows", None) != index:
            self.claim = EffectDetail(cause=EffectCause.TURN_ENDS, actor=None, **self.system_fields)

    def character(self, character_id: str, field: str = "characterId") -> CharacterState:
        """Returns a character. A hidden one is refused in the same words as one that does not exist."""
        self.history.load_characters([character_id])
        character = self.state.characters.get(character_id)
        if character is None or character.void or not self.viewer.knows_of(character):
            raise NotFound(_NO_CHARACTER, field)
        return character

    def cast(self, owner_id: str | None = None) -> list[Cast]:
        """Returns the characters in play, or one member's, by the names that are typed for them."""
        cast = self.history.cast(owner_id)
        fighting = self.fighting() if any(each.in_reserve for each in cast) else ()
        return [
            each._replace(name=self.names.of(each), in_reserve=each.in_reserve and each.id not in fighting)
            for each in cast
        ]

    def fighting(self) -> set[str]:
        """Returns the ids of all who are in an encounter."""
        return {each for encounter in self.history.running() for each in encounter.character_ids}

    def with_zero(self, terms: ConditionTerms, bearer_id: str = "") -> ConditionTerms:
        """Returns terms with a value of 0 as referee 3 had it: it counts, and is not written."""
        givings = ((each, terms.name, terms.given_at) for each in (bearer_id, ""))
        is_zero = not self.zeros.isdisjoint(givings) if terms.value is None else terms.value == 0
        return terms.but(value=False) if is_zero and self.version < 4 else terms

    def with_zeros(self, character: CharacterState) -> CharacterState:
        if not self.zeros:
            return character
        return character.but(terms=tuple(self.with_zero(each, character.id) for each in character.terms))

    def actor(self, character: CharacterState) -> Actor[Any]:
        actor = self.with_zeros(character).actor(
            self.settings,
            with_sheet=not self.only_seen or self.viewer.sees_sheet(character),
            bounded=self.version > 2,
        )
        if self.version >= 4:
            return actor
        # Conditions did nothing under 1, so a verifier that has lost track of them can still check the rest.
        return replace(actor, translates=False, vitals=Unhurt() if self.version == 1 else actor.vitals)

    def encounter(self, encounter_id: str) -> EncounterState:
        self.history.load_encounter(encounter_id)
        if encounter_id not in self.state.encounters:
            raise NotFound(_NO_ENCOUNTER, "encounterId")
        return self.state.encounters[encounter_id]

    def encounter_of(self, character: CharacterState | None) -> EncounterState | None:
        return self.encounter(character.encounter_id) if character and character.encounter_id else None

    def entry(self, index: int, field: str = "index") -> Past:
        """Returns an earlier entry, even one that the member may not open."""
        if past := self.history.entry(index):
            return past
        raise NotFound(NO_ENTRY, field, index=index)


def whereabouts(encounter: EncounterState | None) -> dict[str, Any]:
    """Returns the fields that place an entry in a fight."""
    return {"encounter_id": encounter.id, "round": encounter.round} if encounter else {}
