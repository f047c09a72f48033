"""The tables of a game file that say what happens in play: effects, triggers, conditions and abilities."""

import re
from functools import cached_property
from typing import Annotated

from pydantic import BeforeValidator, Field

from rollbook.base.shapes import Bool, Int, Name
from rollbook.games.custom.file.fields import (
    Fillings,
    InputPart,
    KeyedPart,
    Keys,
    Limit,
    NamedSteps,
    Part,
    Text,
    Written,
    listed,
)
from rollbook.games.custom.formulas.formula import Formula
from rollbook.games.framework.names import fold_name

DEEDS = ("damage", "heal", "temporary", "change", "set", "refill", "add", "remove", "check", "ask", "note")
"""What a line can do. It does one of these."""
OF_BLOWS = ("damaged", "down")
MOMENTS = ("turn", "anyTurn", "round", "fight", "session")
"""At which a resource can be refilled, besides the game's rests."""
Amounts = dict[Name, Written]


class Aliased(KeyedPart):
    aliases: Keys = ()


class RestPart(Aliased):
    when: Written | None = None


class Line(Part):
    """One effect."""

    on: Keys = ()
    when: Written | None = None
    to: Name | None = None
    stop: Bool = False

    damage: Written | None = None
    heal: Written | None = None
    temporary: Written | None = None
    change: Amounts = Field({})
    set: Amounts = Field({})
    refill: Keys = ()
    add: Name | None = None
    remove: Keys = ()
    check: Name | None = None
    ask: Name | None = None
    note: Text | None = None

    type: Name | None = None
    track: Name | None = None
    most: Bool = False
    direct: Bool = False
    secret: Bool = False
    value: Written | None = None
    rounds: Written | None = None
    until: Name | None = None
    parent: Name | None = Field(None, alias="while")
    save: Name | None = None
    using: Amounts = Field({})
    tags: Keys = ()

    @cached_property
    def deeds(self) -> list[str]:
        return [each for each in DEEDS if getattr(self, each)]


Lines = Annotated[tuple[Line, ...], BeforeValidator(listed)]


class TriggerPart(Part):
    required = ("on", "do")

    on: Keys = ()
    of: Keys = ()
    when: Written | None = None
    name: Text | None = None
    do: Lines = ()


class BonusPart(Part):
    on: Keys = ()
    against: Keys = ()
    to: Name = "modifiers"
    add: Written = Formula("1")
    when: Written | None = None
    once: Bool = False


class TraitPart(Aliased):
    """The rules that hold for whoever has a condition or an ability."""

    bonuses: tuple[BonusPart, ...] = ()
    triggers: tuple[TriggerPart, ...] = ()
    resist: Keys = ()
    immune: Keys = ()
    vulnerable: Keys = ()
    forbids: Keys = ()

    @cached_property
    def has_traits(self) -> bool:
        return any((self.bonuses, self.triggers, self.resist, self.immune, self.vulnerable, self.forbids))

    @cached_property
    def triggers_on(self) -> dict[str, list[tuple[int, TriggerPart]]]:
        """Its triggers with their places, by the folded name of each event that they wait for."""
        found: dict[str, list[tuple[int, TriggerPart]]] = {}
        for place, trigger in enumerate(self.triggers):
            for event in set(map(fold_name, trigger.on)):
                found.setdefault(event, []).append((place, trigger))
        return found


class ConditionPart(TraitPart):
    down: Bool = False
    turns: Bool = False
    implies: Keys = ()


class AbilityPart(TraitPart):
    like: Name | None = None
    filling: Fillings = Field({}, alias="with")
    group: Name | None = None
    tags: Keys = ()
    common: Bool = False
    passive: Bool = False

    inputs: tuple[InputPart, ...] = ()
    limits: tuple[Limit, ...] = ()
    actions: Written | None = None
    spend: Amounts = Field({})
    uses: Written | None = None
    refill: Keys = ()
    recharge: Int | None = None
    anytime: Bool = False
    anytime_when: Written | None = None
    while_down: Bool = False

    targets: Written | None = None
    shots: Written | None = None
    unaimed: Bool = False
    steps: NamedSteps = ()
    first: Lines = ()
    attack: Name | None = None
    needs: Name | None = None
    check: Name | None = None
    save: Name | None = None
    save_tags: Keys = ()
    using: Amounts = Field({})
    each: Lines = ()
    last: Lines = ()

    reacts: Keys = ()
    when: Written | None = None
    automatic: Bool = False
    unhindered: Bool = False
    follows: Keys = ()
    after: Keys = ()

    @cached_property
    def takes_actions(self) -> bool:
        """Whether it is of a kind that costs combat actions."""
        if self.actions is None:
            return not (self.reacts or self.follows)
        return not re.fullmatch(r"0|-\d+", self.actions.text.strip())

    @cached_property
    def reads_target_in_limits(self) -> bool:
        """Whether its limits could hold for one target and not for another."""
        formulas = [*(each.require for each in self.limits), *(each.default for each in self.inputs)]
        texts = [
            *(each.text for each in formulas if each),
            *(each.formula.text for each in self.filling.values()),
        ]
        return any("target." in each.casefold() for each in texts)

    @cached_property
    def reads_weapon(self) -> bool:
        """Whether it uses a weapon of its own. A rider has that of the blow that it joins."""
        names = (name for line in self.each if line.damage for name in line.damage.names)
        return bool(self.needs) or (
            not self.follows and any(name.casefold().startswith("weapon.") for name in names)
        )


class DamageType(Aliased):
    covers: Keys = ()
    unless: Keys = ()
    track: Name | None = None


class HarmPart(Part):
    resisted: Written = Formula("@amount / 2")
    vulnerable: Written = Formula("@amount * 2")
    soak: Written = Formula("@armour")
    weapon: Name | None = None
    unarmed: Name | None = None
