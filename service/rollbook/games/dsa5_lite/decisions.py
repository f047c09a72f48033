"""What follows a hit: the defender's parry or dodge, and then the damage."""

from collections.abc import Sequence
from fractions import Fraction

from rollbook.base.errors import RuleViolation, at
from rollbook.base.language import Language, Phrase
from rollbook.dice import play_roll
from rollbook.dice.source import Dice
from rollbook.games.dsa5_lite import checks
from rollbook.games.dsa5_lite.roll_shapes import (
    Dsa5LiteAttackResult,
    Dsa5LiteCheckGiven,
    Dsa5LiteChoice,
    Dsa5LiteGuard,
    Dsa5LiteResolutionGiven,
    Dsa5LiteStrike,
)
from rollbook.games.dsa5_lite.roll_shapes import Dsa5LiteDefence as Defence
from rollbook.games.dsa5_lite.sheet_shapes import Dsa5LiteOptions, Dsa5LiteSheet
from rollbook.games.dsa5_lite.tables import STATS
from rollbook.games.dsa5_lite.values import Dsa5LiteValues, values_of
from rollbook.games.dsa5_lite.vitals import protection
from rollbook.games.framework.combat import AttackChances, Impact
from rollbook.games.framework.damage import Damage
from rollbook.games.framework.modifiers import with_conditions
from rollbook.games.framework.sheets import Actor, Setup

STAT_OF = {Defence.PARRY: "parry", Defence.DODGE: "dodge"}

_NO_DEFENCES = Phrase(
    "This campaign plays without parry and dodge.", "В этой кампании играют без парирования и уклонения."
)
_NO_PARRY = Phrase(
    "A ranged attack, or a huge attacker's, cannot be parried. Dodge it.",
    "Дальнюю атаку и атаку огромного противника нельзя парировать. Уклоняйтесь.",
)
_NOT_READY = Phrase(
    "{name} is down or has no action left, and cannot defend. Choose no defence.",
    "{name} не может защищаться: персонаж выведен из строя или потратил все действия. Выберите «без защиты».",
)


def legal_defences(strike: Dsa5LiteStrike, values: Dsa5LiteValues) -> dict[Defence, int]:
    """Each with its value, parry first."""
    allowed = STAT_OF if strike.can_be_parried and values.can_parry else (Defence.DODGE,)
    return {each: value for each in allowed if (value := values.find(STAT_OF[each])) is not None}


def check_option(wish: Defence | None, options: Dsa5LiteOptions) -> None:
    if wish in STAT_OF and not options.defence:
        raise RuleViolation(_NO_DEFENCES, "defence")


def check_parry(wish: Defence | None, strike: Dsa5LiteStrike) -> None:
    if wish is Defence.PARRY and not strike.can_be_parried:
        raise RuleViolation(_NO_PARRY, "defence")


def settle(
    wish: Defence, strike: Dsa5LiteStrike, defender: Actor[Dsa5LiteSheet], setup: Setup[Dsa5LiteOptions]
) -> tuple[Defence, int | None]:
    """What a defender that is able to defend does, and the value that it rolls against."""
    if wish is Defence.NONE:
        return wish, None
    values = values_of(defender.sheet, setup)
    if wish is Defence.BEST:
        useful = [each for each in legal_defences(strike, values).items() if each[1] > 0]
        return max(useful, key=lambda each: each[1]) if useful else (Defence.NONE, None)
    with at("defence"):
        return wish, values.need(STAT_OF[wish], defender.name)


def prepare(
    attack: tuple[Dsa5LiteStrike, Sequence[Dsa5LiteGuard], Dsa5LiteAttackResult],
    choice: Dsa5LiteChoice,
    decider: Actor[Dsa5LiteSheet],
    ready: bool,
    setup: Setup[Dsa5LiteOptions],
) -> Dsa5LiteResolutionGiven:
    strike, (guard,), _ = attack
    check_option(choice.defence, setup.options)
    if choice.defence in STAT_OF and not ready:
        raise RuleViolation(_NOT_READY, "defence", name=decider.name)
    check_parry(choice.defence, strike)
    wish = choice.defence if ready and setup.options.defence else Defence.NONE
    defence, rating = settle(wish, strike, decider, setup)
    if guard.withheld:
        guard = guard.but(protection=protection(decider.sheet))
    return after_hit(
        strike, guard.but(choice=defence, rating=rating, modifiers=with_conditions(decider, choice.modifiers))
    )


def after_hit(strike: Dsa5LiteStrike, guard: Dsa5LiteGuard) -> Dsa5LiteResolutionGiven:
    """Returns what a hit is resolved from, for a guard whose choice is made."""
    return Dsa5LiteResolutionGiven(
        target=guard.target,
        choice=guard.choice or Defence.NONE,
        rating=guard.rating,
        modifiers=guard.modifiers,
        criticals=strike.criticals,
        damage=strike.damage,
        damage_modifiers=strike.damage_modifiers,
        protection=guard.protection,
    )


def defence_check(given: Dsa5LiteResolutionGiven) -> Dsa5LiteCheckGiven | None:
    if given.rating is None:
        return None
    return Dsa5LiteCheckGiven(
        stat=STAT_OF[given.choice],
        dice_count=1,
        value=given.rating,
        modifiers=given.modifiers,
        criticals=given.criticals,
    )


def _damage(given: Dsa5LiteResolutionGiven) -> Damage:
    return Damage(given.damage, given.damage_modifiers, given.protection)


def play(given: Dsa5LiteResolutionGiven, dice: Dice) -> Dsa5LiteAttackResult:
    defence_roll, defenders = None, tuple[str, ...]()
    if check := defence_check(given):
        defence_roll, defenders = checks.play(check, dice), (given.target.id,)
        if defence_roll.success:
            return Dsa5LiteAttackResult(
                success=False, total=0, defender_ids=defenders, defence_roll=defence_roll
            )
    else:
        # The defender's own roll is this empty one, so a player's typed faces cannot reach the damage.
        dice.begin()
    rolled = play_roll(given.damage, dice)
    dealt = _damage(given).dealt(rolled.total)
    return Dsa5LiteAttackResult(
        success=True,
        total=dealt,
        impacts=(Impact(character_id=given.target.id, life_change=-dealt),),
        defender_ids=defenders,
        defence_roll=defence_roll,
        damage_roll=rolled,
    )


def odds(given: Dsa5LiteResolutionGiven, hits: Fraction) -> AttackChances:
    check = defence_check(given)
    return _damage(given).odds(hits * (1 - checks.chance(check)) if check else hits)


_NO_DEFENCE = Phrase("{name} does not defend.", "{name} не защищается.")
_DEFENCE_FAILS = Phrase("The defence fails.", "Защита не удалась.")
_STOPPED = {
    Defence.PARRY: Phrase("Parried: no damage.", "Удар парирован, урона нет."),
    Defence.DODGE: Phrase("Dodged: no damage.", "Уклонение удалось, урона нет."),
}


def words(given: Dsa5LiteResolutionGiven, result: Dsa5LiteAttackResult, language: Language) -> str:
    check = defence_check(given)
    if check and result.defence_roll:
        stat = STATS.name_of(STAT_OF[given.choice], language).lower()
        verdict = _STOPPED[given.choice] if result.defence_roll.success else _DEFENCE_FAILS
        rolled = checks.roll_words(check, result.defence_roll, language)
        text = f"{given.target.name}, {stat} {rolled}. {verdict(language)}"
    else:
        text = _NO_DEFENCE(language, name=given.target.name)
    return f"{text} {_damage(given).words(result.damage_roll, language)}" if result.damage_roll else text
