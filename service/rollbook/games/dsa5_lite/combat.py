"""Actions, initiative and the attack, up to the hit. What follows one is in `decisions`."""

from collections.abc import Sequence
from functools import partial

from rollbook.base.language import OR, Language, Phrase
from rollbook.dice import Roll, prepare_roll
from rollbook.dice.source import Dice
from rollbook.games.dsa5_lite import checks, decisions
from rollbook.games.dsa5_lite.roll_shapes import (
    Dsa5LiteAttack,
    Dsa5LiteAttackResult,
    Dsa5LiteCheckGiven,
    Dsa5LiteGuard,
    Dsa5LiteStrike,
)
from rollbook.games.dsa5_lite.roll_shapes import Dsa5LiteDefence as Defence
from rollbook.games.dsa5_lite.sheet_shapes import Dsa5LiteOptions, Dsa5LiteSheet, Dsa5LiteWeaponClass
from rollbook.games.dsa5_lite.tables import campaign_stats
from rollbook.games.dsa5_lite.values import Dsa5LiteValues, values_of
from rollbook.games.dsa5_lite.vitals import protection
from rollbook.games.framework import weapons
from rollbook.games.framework.checks import OpposedSide
from rollbook.games.framework.combat import AttackChances, Budget, Exchange, Fells
from rollbook.games.framework.damage import HIT, MISS
from rollbook.games.framework.modifiers import with_conditions
from rollbook.games.framework.sheets import Actor, Setup

weapon_to_draw = weapons.weapon_to_draw
wielded = weapons.wielded
wield = weapons.wield


def budget(setup: Setup[Dsa5LiteOptions]) -> Budget:
    return Budget(actions=2 if setup.options.defence else 1, free_actions=1)


def initiative(actor: Actor[Dsa5LiteSheet], setup: Setup[Dsa5LiteOptions]) -> Roll:
    formula = campaign_stats(setup.options.skills).initiative
    return formula.roll_or("d6", setup, values_of(actor.sheet, setup).find)


def prepare_strike(
    attacker: Actor[Dsa5LiteSheet], request: Dsa5LiteAttack, exchange: Exchange[Dsa5LiteOptions]
) -> Dsa5LiteStrike:
    sheet, setup = attacker.sheet, exchange.setup
    weapons.check_one_target(exchange.targets)
    decisions.check_option(request.defence, setup.options)
    weapon = weapons.choose(sheet, request.weapon, attacker.name, "weapon")
    values = Dsa5LiteValues(sheet.but(wielding=weapons.name_of(weapon)), setup)
    lookup = partial(values.named, owner=attacker.name)
    unarmed_damage = campaign_stats(setup.options.skills).unarmed_damage
    return Dsa5LiteStrike(
        weapon=weapons.name_of(weapon),
        drawn=weapon is not weapons.in_hand(sheet),
        value=values.need("attack", attacker.name),
        modifiers=with_conditions(attacker, request.modifiers),
        damage=prepare_roll(weapon.damage, lookup) if weapon else unarmed_damage.roll(setup, lookup),
        damage_modifiers=request.damage_modifiers,
        can_be_parried=not sheet.huge and values.weapon_class is not Dsa5LiteWeaponClass.RANGED,
        criticals=setup.options.criticals,
    )


def prepare_guard(
    target: Actor[Dsa5LiteSheet],
    ready: bool,
    strike: Dsa5LiteStrike,
    request: Dsa5LiteAttack,
    exchange: Exchange[Dsa5LiteOptions],
) -> Dsa5LiteGuard:
    sheet, setup = target.sheet, exchange.setup
    decisions.check_parry(request.defence, strike)
    guard = Dsa5LiteGuard(target=target.named, ready=ready, protection=protection(sheet))
    if not ready or not setup.options.defence:
        return guard.but(choice=Defence.NONE)
    defends_unasked = not target.owned if sheet.auto_defence is None else sheet.auto_defence
    if request.defence or defends_unasked or exchange.automatic:
        choice, rating = decisions.settle(request.defence or Defence.BEST, strike, target, setup)
        return guard.but(choice=choice, rating=rating, modifiers=with_conditions(target))
    return guard.but(defences=(*decisions.legal_defences(strike, values_of(sheet, setup)), Defence.NONE))


def _attack_check(strike: Dsa5LiteStrike) -> Dsa5LiteCheckGiven:
    return Dsa5LiteCheckGiven(
        stat="attack",
        dice_count=1,
        value=strike.value,
        modifiers=strike.modifiers,
        criticals=strike.criticals,
    )


def play(
    strike: Dsa5LiteStrike, guards: Sequence[Dsa5LiteGuard], dice: Dice, fells: Fells
) -> Dsa5LiteAttackResult:
    (guard,) = guards
    attack_roll = checks.play(_attack_check(strike), dice)
    if not attack_roll.success:
        return Dsa5LiteAttackResult(success=False, total=0, attack_roll=attack_roll)
    if guard.choice is None:
        return Dsa5LiteAttackResult(
            success=None,
            total=None,
            awaiting=OpposedSide.PASSIVE,
            attack_roll=attack_roll,
            defences=guard.defences,
        )
    return decisions.play(decisions.after_hit(strike, guard), dice).but(attack_roll=attack_roll)


def odds(strike: Dsa5LiteStrike, guards: Sequence[Dsa5LiteGuard]) -> AttackChances:
    (guard,) = guards
    return decisions.odds(decisions.after_hit(strike, guard), checks.chance(_attack_check(strike)))


_ATTACK = Phrase("Attack ({weapon}) {rolled}.", "Атака ({weapon}) {rolled}.")
_WAITS = Phrase("{name} must choose: {defences}.", "{name} выбирает: {defences}.")
_DEFENCES = {
    Defence.PARRY: Phrase("parry", "парировать"),
    Defence.DODGE: Phrase("dodge", "уклониться"),
    Defence.NONE: Phrase("take the hit", "принять удар"),
}


def words(
    strike: Dsa5LiteStrike, guards: Sequence[Dsa5LiteGuard], result: Dsa5LiteAttackResult, language: Language
) -> str:
    (guard,) = guards
    assert result.attack_roll is not None, "only a resolution has no attack roll"
    rolled = checks.roll_words(_attack_check(strike), result.attack_roll, language)
    attack = _ATTACK(language, weapon=weapons.weapon_words(strike.weapon, language), rolled=rolled)
    if not result.attack_roll.success:
        return f"{attack} {MISS(language)}"
    if result.awaiting:
        *others, last = (_DEFENCES[each](language) for each in result.defences)
        defences = ", ".join(others) + OR(language) + last if others else last
        sequel = _WAITS(language, name=guard.target.name, defences=defences)
    else:
        sequel = decisions.words(decisions.after_hit(strike, guard), result, language)
    return f"{attack} {HIT(language)} {sequel}"
