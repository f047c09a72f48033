"""What an effect's damage meets."""

from rollbook.rules.sheets import Actor, House
from rollbook.rules.vitals import Hardiness, VitalRules
from rollbook.systems.dsa5_lite.sheet_shapes import Dsa5LiteOptions, Dsa5LiteSheet


class Dsa5LiteVitals(VitalRules):
    def hardiness(self, actor: Actor[Dsa5LiteSheet], house: House[Dsa5LiteOptions], /) -> Hardiness:
        return Hardiness(armour=protection(actor.sheet))


def protection(sheet: Dsa5LiteSheet) -> int:
    return sheet.armour.protection if sheet.armour else 0
