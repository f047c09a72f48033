"""Attribute checks, skill checks and opposed checks."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from rollbook.base.errors import InvalidInput, RuleViolation, at
from rollbook.base.language import Language, Phrase, number
from rollbook.dice.source import Dice, throw
from rollbook.games.dsa5_lite.roll_shapes import Dsa5LiteCheck, Dsa5LiteCheckGiven, Dsa5LiteCheckResult
from rollbook.games.dsa5_lite.sheet_shapes import Dsa5LiteOptions, Dsa5LiteSheet
from rollbook.games.dsa5_lite.tables import ATTRIBUTES, OPPOSED_BY, STATS, STIMULI, campaign_stats
from rollbook.games.dsa5_lite.values import values_of
from rollbook.games.framework.checks import OpposedSide, Scene
from rollbook.games.framework.modifiers import addends, modified, with_conditions
from rollbook.games.framework.sheets import Actor

Side = tuple[Dsa5LiteCheckGiven, Dsa5LiteCheckResult]

_NOT_CHECKED = Phrase(
    "{stat} is not checked. Name an attribute, a skill or a combat value.",
    "{stat} не проверяется. Назовите атрибут, навык или боевое значение.",
)
_NOTHING_NAMED = Phrase(
    "A check needs a stat, a value, or both.", "Для проверки нужен показатель или значение."
)
_ON_NO_SHEET = Phrase(
    '"{stat}" is on no sheet. Give its strength as a value.',
    "«{stat}» не бывает на листе. Укажите силу воздействия числом.",
)
_NO_CHARACTER = Phrase(
    'A check of "{stat}" needs a character, or a value.', "Для проверки «{stat}» нужен персонаж или значение."
)
_NO_PASSIVE = Phrase(
    "No passive stat follows from {stat}, so the passive side needs a stat or a value. One follows "
    "from: {known}.",
    "Для {stat} нет парного показателя, поэтому пассивной стороне нужен свой показатель или значение. "
    "Пара есть у: {known}.",
)
_NO_STAT = Phrase("a bare value", "числа без показателя")
_MIXED = Phrase(
    "An attribute cannot be opposed to a skill or a bare value. Use two attributes, or two skills.",
    "Атрибут нельзя противопоставить навыку или числу. Нужны два атрибута или два навыка.",
)


def prepare(
    actor: Actor[Dsa5LiteSheet] | None, request: Dsa5LiteCheck, scene: Scene[Dsa5LiteOptions]
) -> Dsa5LiteCheckGiven:
    options = scene.setup.options
    with at("stat"):
        stat = None if request.stat is None else _checked_stat(request.stat, actor, options)
        value = _from_sheet(stat, actor, scene) if request.value is None else request.value
    return Dsa5LiteCheckGiven(
        stat=stat,
        dice_count=3 if stat in ATTRIBUTES else 1,
        value=value,
        modifiers=with_conditions(actor, request.modifiers),
        criticals=options.criticals,
        opposed_tie=options.opposed_tie,
    )


def _checked_stat(name: str, actor: Actor[Dsa5LiteSheet] | None, options: Dsa5LiteOptions) -> str:
    term = campaign_stats(options.skills).with_stimuli.term(name, owner=actor.name if actor else None)
    if term.key in ("maxLife", "initiative"):
        raise InvalidInput(_NOT_CHECKED, stat=term.quoted)
    return term.key


def _from_sheet(stat: str | None, actor: Actor[Dsa5LiteSheet] | None, scene: Scene[Dsa5LiteOptions]) -> int:
    if stat is None:
        raise InvalidInput(_NOTHING_NAMED)
    if stat in STIMULI:
        raise InvalidInput(_ON_NO_SHEET, stat=stat)
    if actor is None:
        raise InvalidInput(_NO_CHARACTER, stat=stat)
    return values_of(actor.sheet, scene.setup).need(stat, actor.name)


def prepare_passive(
    active: Dsa5LiteCheckGiven,
    actor: Actor[Dsa5LiteSheet] | None,
    request: Dsa5LiteCheck | None,
    scene: Scene[Dsa5LiteOptions],
) -> Dsa5LiteCheckGiven:
    request = request or Dsa5LiteCheck()
    if request.stat is None and active.stat in OPPOSED_BY:
        request = request.but(stat=OPPOSED_BY[active.stat])
    if request.stat is None and request.value is None:
        raise InvalidInput(_NO_PASSIVE, "stat", stat=active.stat or _NO_STAT, known=", ".join(OPPOSED_BY))
    passive = prepare(actor, request, scene)
    if passive.dice_count != active.dice_count:
        raise RuleViolation(_MIXED, "stat")
    return passive


def _target(given: Dsa5LiteCheckGiven) -> int:
    return modified(given.value, given.modifiers)


def _is_critical(total: int, dice_count: int, criticals: bool) -> bool:
    return criticals and total in (dice_count, 6 * dice_count)


def _passes(total: int, target: int, dice_count: int, criticals: bool) -> bool:
    return total == dice_count if _is_critical(total, dice_count, criticals) else total <= target


def play(given: Dsa5LiteCheckGiven, dice: Dice) -> Dsa5LiteCheckResult:
    faces = throw(dice, *[6] * given.dice_count)
    total, target = sum(faces), _target(given)
    return Dsa5LiteCheckResult(
        success=_passes(total, target, given.dice_count, given.criticals),
        total=total,
        target_number=target,
        faces=faces,
        critical=_is_critical(total, given.dice_count, given.criticals),
    )


def play_opposed(
    active: Dsa5LiteCheckGiven, passive: Dsa5LiteCheckGiven, dice: Dice
) -> tuple[Dsa5LiteCheckResult, Dsa5LiteCheckResult, OpposedSide]:
    acted, resisted = play(active, dice), play(passive, dice)
    if not acted.success:
        return acted, resisted, OpposedSide.PASSIVE
    if not resisted.success:
        return acted, resisted, OpposedSide.ACTIVE
    return acted, resisted, _winner_when_both_pass(active, passive)


def _winner_when_both_pass(active: Dsa5LiteCheckGiven, passive: Dsa5LiteCheckGiven) -> OpposedSide:
    """The higher target wins, whatever the dice show."""
    if _target(active) == _target(passive):
        return active.opposed_tie
    return OpposedSide.ACTIVE if _target(active) > _target(passive) else OpposedSide.PASSIVE


def chance(given: Dsa5LiteCheckGiven) -> Fraction:
    return _chance(_target(given), given.dice_count, given.criticals)


@lru_cache(maxsize=256)
def _chance(target: int, dice_count: int, criticals: bool) -> Fraction:
    totals = Counter(map(sum, product(range(1, 7), repeat=dice_count)))
    passing = sum(ways for total, ways in totals.items() if _passes(total, target, dice_count, criticals))
    return Fraction(passing, totals.total())


def opposed_chance(active: Dsa5LiteCheckGiven, passive: Dsa5LiteCheckGiven) -> Fraction:
    if _winner_when_both_pass(active, passive) is OpposedSide.ACTIVE:
        return chance(active)
    return chance(active) * (1 - chance(passive))


_BARE_VALUE = Phrase("value", "значение")
_ROLLED = Phrase(
    "{value}: rolled {rolled}, needed {target} or less", "{value}: выпало {rolled}, нужно не больше {target}"
)
_CRITICAL_PASS = Phrase(" (critical: always passes)", " (критический бросок: всегда успех)")
_CRITICAL_FAIL = Phrase(" (critical: always fails)", " (критический бросок: всегда провал)")
_ACTIVE_FAILED = Phrase("the active side failed its check", "активная сторона провалила проверку")
_PASSIVE_FAILED = Phrase("only the active side passed", "проверку прошла только активная сторона")
_HIGHER = Phrase(
    "both passed, so the higher rating decides",
    "проверку прошли обе стороны, поэтому решает большее значение",
)
_TIE = {
    OpposedSide.ACTIVE: Phrase(
        "both passed with equal ratings, and a tie goes to the active side",
        "обе стороны прошли проверку, а при равных значениях верх берёт активная",
    ),
    OpposedSide.PASSIVE: Phrase(
        "both passed with equal ratings, and a tie goes to the passive side",
        "обе стороны прошли проверку, а при равных значениях верх берёт пассивная",
    ),
}


def words(given: Dsa5LiteCheckGiven, result: Dsa5LiteCheckResult, language: Language) -> str:
    name = _BARE_VALUE(language) if given.stat is None else STATS.name_of(given.stat, language)
    return f"{name} {roll_words(given, result, language)}"


def roll_words(given: Dsa5LiteCheckGiven, result: Dsa5LiteCheckResult, language: Language) -> str:
    """All but the stat's name: `3 − 1 (rain): rolled 2, needed 2 or less`."""
    rolled = " + ".join(map(str, result.faces)) + (f" = {result.total}" if given.dice_count > 1 else "")
    value = number(given.value) + addends(given.modifiers)
    text = _ROLLED(language, value=value, rolled=rolled, target=number(_target(given)))
    if result.critical:
        text += (_CRITICAL_PASS if result.success else _CRITICAL_FAIL)(language)
    return text


def why_won(active: Side, passive: Side, winner: OpposedSide, language: Language) -> str:
    (_, acted), (_, resisted) = active, passive
    if not acted.success:
        return _ACTIVE_FAILED(language)
    if not resisted.success:
        return _PASSIVE_FAILED(language)
    return (_TIE[winner] if acted.target_number == resisted.target_number else _HIGHER)(language)
