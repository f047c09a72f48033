"""The values that follow from a sheet."""

from rollbook.base.errors import RuleViolation
from rollbook.base.language import Phrase
from rollbook.base.remembering import remembered
from rollbook.base.shapes import saturate
from rollbook.games.dsa5_lite.sheet_shapes import (
    Dsa5LiteArmour,
    Dsa5LiteOptions,
    Dsa5LiteSheet,
    Dsa5LiteWeaponClass,
)
from rollbook.games.dsa5_lite.tables import ATTACK, DODGE, LIFE, PARRY, SKILL_OF, campaign_stats
from rollbook.games.framework.glossary import LIFE_WITHOUT_ATTRIBUTES
from rollbook.games.framework.sheets import RuleOrigin, Setup
from rollbook.games.framework.weapons import in_hand

_NO_ARMOUR = Dsa5LiteArmour()

_RANGED = Phrase(
    "{name} holds a ranged weapon, which cannot parry. Dodge instead.",
    "{name} держит оружие дальнего боя, а им нельзя парировать. Уклоняйтесь.",
)


class Dsa5LiteValues:
    """One sheet, read under one campaign's rules with the weapon that it has in hand."""

    def __init__(self, sheet: Dsa5LiteSheet, setup: Setup[Dsa5LiteOptions]) -> None:
        campaign = campaign_stats(setup.options.skills)
        self.glossary = campaign.on_a_sheet
        self.given = self.glossary.read_given(sheet.given)
        self.weapon = in_hand(sheet)
        self.weapon_class = self.weapon.weapon_class if self.weapon else Dsa5LiteWeaponClass.UNARMED
        self.armour = sheet.armour or _NO_ARMOUR
        self._setup = setup
        self._triples = campaign.triples
        typed = {key: value for key, value in vars(sheet.attributes).items() if value is not None}
        self._stated = typed | self.given

    @property
    def can_parry(self) -> bool:
        return self.weapon_class in PARRY

    @property
    def max_life(self) -> int:
        life = self.given.get("maxLife", LIFE.value(self._setup, self._stated))
        return LIFE_WITHOUT_ATTRIBUTES if life is None else life

    def find(self, key: str) -> int | None:
        """None where the sheet lacks what the value is made of."""
        if key in self._stated:
            return self._stated[key]
        if key == "maxLife":
            return self.max_life
        if skill := self._follows(key):
            return self.find(skill)
        triple = self._triple(key)
        if not triple or any(attribute not in self._stated for attribute in triple):
            return None
        tenth = sum(self._stated[attribute] for attribute in triple) // 10
        if key in self._triples:
            return max(1, min(6, tenth))
        return saturate(tenth + self._gear_bonus(key))

    def need(self, key: str, owner: str) -> int:
        if key == "parry" and not self.can_parry:
            raise RuleViolation(_RANGED, name=owner)
        value = self.find(key)
        if value is None:
            raise self.glossary.missing(key, owner, self._triple(self._follows(key) or key))
        return value

    def named(self, name: str, owner: str) -> int:
        return self.need(self.glossary.term(name, owner=owner).key, owner)

    def origin(self, key: str) -> RuleOrigin:
        if key in self.given:
            return RuleOrigin.GIVEN
        if skill := self._follows(key):
            return self.origin(skill)
        if key == "dodge" and self.armour.dodge_bonus:
            return RuleOrigin.HOUSE
        return self.glossary[key].origin

    def _follows(self, key: str) -> str | None:
        """The skill whose value a specialisation has."""
        return None if key in self._triples else SKILL_OF.get(key)

    def _triple(self, key: str) -> tuple[str, ...]:
        match key:
            case "attack":
                return ATTACK[self.weapon_class]
            case "parry":
                return PARRY.get(self.weapon_class, ())
            case "dodge":
                return DODGE
        return self._triples.get(key, ())

    def _gear_bonus(self, key: str) -> int:
        match key:
            case "attack":
                return self.armour.attack_bonus + (self.weapon.attack_bonus if self.weapon else 0)
            case "parry":
                return self.armour.parry_bonus + (self.weapon.parry_bonus if self.weapon else 0)
        return self.armour.dodge_bonus


@remembered
def values_of(sheet: Dsa5LiteSheet, setup: Setup[Dsa5LiteOptions]) -> Dsa5LiteValues:
    """Returns a sheet's values, which are worked out once for it."""
    return Dsa5LiteValues(sheet, setup)
