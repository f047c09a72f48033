"""What a log adds up to: the campaign's settings, its members' roles, its characters and its encounters."""

from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import Any

from pydantic import Field

from rollbook.language import Language
from rollbook.log.slots import SystemOptions, SystemSheet
from rollbook.rules.encounters import EncounterState
from rollbook.rules.sheets import Actor, Formula, House, Named, SecretSheet
from rollbook.rules.system import GameSystem
from rollbook.shapes import Ref, Shape, saturate
from rollbook.systems import SYSTEMS

DOWNING_CONDITIONS = frozenset({"unconscious", "dead"})


class Role(StrEnum):
    """A GM runs the campaign, a player acts for their own characters, a spectator reads."""

    GM = "GM"
    PLAYER = "PLAYER"
    SPECTATOR = "SPECTATOR"


class Exposure(StrEnum):
    """What members other than the owner and the GMs know of a character."""

    OPEN = "OPEN"
    NAME_ONLY = "NAME_ONLY"
    HIDDEN = "HIDDEN"


class CampaignSettings(Shape):
    """What a GM has chosen for a campaign."""

    name: str
    """The campaign's name."""
    system: str
    """Its game system's id."""
    language: Language
    """Of summaries and stat names, where the caller names none."""
    physical_dice: bool
    """Whether players may type in physical dice."""
    options: SystemOptions
    """The system's options."""
    formulas: tuple[Formula, ...]
    """The house formulas that it replaces."""

    @property
    def game(self) -> GameSystem:
        return SYSTEMS[self.system]

    @property
    def house(self) -> House[Any]:
        return House(self.options, {formula.name: formula.expression for formula in self.formulas})


class Dossier(Shape):
    """What only the owner and the GMs know of a character that is not open."""

    sheet: SystemSheet
    """Its sheet."""
    external_id: str | None = None
    """The tabletop's own id for it."""


class Profile(Shape):
    """A character as an entry describes it."""

    name: str
    """Its name."""
    owner_id: Ref | None
    """The member who plays it; null for a non-player character."""
    exposure: Exposure
    """What the others know of it."""
    archived: bool = False
    """Whether it is put away."""
    dossier: Dossier | None
    """Null where the entry's readers may not know it: it is then unchanged."""


class WeaponChange(Shape):
    """Kept out of the log, so that a void can undo the change without telling what was put away."""

    index: int
    put_away: str | None


class Doubt(Flag):
    """What a verifier cannot know of a character, since a sealed entry could have changed it."""

    NONE = 0
    SHEET = auto()
    WOUNDS = auto()
    """Its wounds and conditions."""
    STANDING = auto()
    """Its name, owner and exposure, and whether it is archived."""
    ALL = SHEET | WOUNDS | STANDING


class CharacterState(Shape):
    """A character at one moment. Where it is in doubt, the methods raise `SecretSheet`."""

    id: str
    name: str
    owner_id: str | None
    exposure: Exposure
    archived: bool
    dossier: Dossier
    created: int
    version: int
    wounds: int = 0
    conditions: tuple[str, ...] = ()
    named_in_public: bool = False
    encounter_id: str | None = None
    """The running one that it is in."""
    weapon_change: WeaponChange | None = None
    doubt: Doubt = Field(Doubt.NONE, exclude=True)

    @property
    def named(self) -> Named:
        return Named(id=self.id, name=self.name)

    @property
    def profile(self) -> Profile:
        return Profile(
            name=self.name,
            owner_id=self.owner_id,
            exposure=self.exposure,
            archived=self.archived,
            dossier=self.dossier,
        )

    def known_dossier(self) -> Dossier:
        if Doubt.SHEET in self.doubt:
            raise SecretSheet(self.name)
        return self.dossier

    def followed(self) -> "CharacterState":
        """Returns itself, for reading its wounds and conditions."""
        if Doubt.WOUNDS in self.doubt:
            raise SecretSheet(self.name)
        return self

    def actor(self, *, with_sheet: bool = True) -> Actor[Any]:
        sheet = self.dossier.sheet if with_sheet and Doubt.SHEET not in self.doubt else None
        return Actor(self.id, self.name, self.owner_id is not None, sheet)

    def max_life(self, settings: CampaignSettings) -> int:
        return settings.game.sheets.max_life(self.known_dossier().sheet, settings.house)

    def life(self, settings: CampaignSettings) -> int:
        return saturate(self.max_life(settings) - self.followed().wounds)

    def is_down(self, settings: CampaignSettings) -> bool:
        return not DOWNING_CONDITIONS.isdisjoint(self.followed().conditions) or self.life(settings) <= 0


class Membership(Shape):
    role: Role
    revoked: bool


@dataclass
class State:
    """May be partial: a write loads only what it needs, and a player's export lacks what is sealed."""

    settings: CampaignSettings
    members: dict[str, Membership] = field(default_factory=dict)
    characters: dict[str, CharacterState] = field(default_factory=dict)
    encounters: dict[str, EncounterState] = field(default_factory=dict)
    pending: set[int] = field(default_factory=set)
    """The indexes of the entries that wait for somebody."""
