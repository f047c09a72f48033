"""What can be wrong with an ability or a pattern."""

import graphlib
from collections.abc import Sequence
from dataclasses import replace

from rollbook.base.language import OR, Phrase
from rollbook.games.custom.file.check_faults import inspect_steps
from rollbook.games.custom.file.fields import InputPart
from rollbook.games.custom.file.inspection import NEEDS, NOT_WITH, TAG, Inspection
from rollbook.games.custom.file.line_faults import (
    LineContext,
    inspect_lines,
    inspect_roll,
    inspect_using,
    require_named,
    resolved,
)
from rollbook.games.custom.file.parts import CheckPart, ResourcePart
from rollbook.games.custom.file.places import Place
from rollbook.games.custom.file.rule_parts import MOMENTS, AbilityPart
from rollbook.games.custom.file.trait_faults import inspect_traits
from rollbook.games.custom.file.vocabulary import spelt
from rollbook.games.custom.formulas.formula import Formula
from rollbook.games.custom.formulas.named import NAME_TAKEN
from rollbook.games.custom.game import INPUT, OUTCOME, RESOURCE, Index
from rollbook.games.framework.names import fold_name

_RIVALS = (("attack", "check", "save"), ("reacts", "follows"))
"""Of each of these groups an ability has at most one."""
_COMPANIONS = {
    "using": ("attack", "check", "save"),
    "when": ("reacts",),
    "automatic": ("reacts",),
    "unhindered": ("reacts",),
    "after": ("follows",),
}
_MOST_PARTS = 2000
"""Of one input, with the others that it names written out."""
_MOMENT = Phrase("moment", "момента")
_A_D6 = Phrase(
    "This is what a d6 must reach. Give 1 to 6.", "Это число, которое нужно выбросить на d6: от 1 до 6."
)
_CIRCLE = Phrase(
    "These inputs are made of each other, in a circle: {circle}. Give one a number.",
    "Эти параметры выводятся друг из друга по кругу: {circle}. Задайте одному число.",
)
_TANGLED = Phrase(
    "The inputs name each other too often. Work this out in a step.",
    "Параметры слишком часто ссылаются друг на друга. Посчитайте это в отдельном шаге.",
)


def inspect_renewal(found: Inspection, place: Place, part: AbilityPart | ResourcePart) -> None:
    for name in part.refill:
        found.know(
            (*place, "refill"), name, spelt([*MOMENTS, *(each.key for each in found.file.rests)]), _MOMENT
        )
    if part.recharge is not None and not 1 <= part.recharge <= 6:
        found.note((*place, "recharge"), _A_D6)


def inspect_ability(found: Inspection, place: Place, part: AbilityPart) -> None:
    _keys(found, place, part)
    inspect_renewal(found, place, part)
    found.formula((*place, "uses"), part.uses, found.on_sheet)
    setting = _inputs(found, place, part)
    inspect_traits(found, place, part, setting)
    scope = setting.scope.armed()
    setting = replace(setting, scope=scope, in_ability=True)
    found.price(place, part, setting.seeing_any(found).scope if part.follows else scope)
    for key in "targets", "shots":
        found.formula((*place, key), getattr(part, key), scope)
    found.formula((*place, "anytimeWhen"), part.anytime_when, scope, condition=True)
    for name, formula in part.spend.items():
        found.formula((*place, "spend", name), formula, scope)
        require_named(found, (*place, "spend", name), name, setting, found.counters - {"life"}, RESOURCE)
    for name in part.tags:
        resolved(found, (*place, "tags"), name, setting)
    setting = replace(setting, scope=inspect_steps(found, place, part.steps, scope))
    inspect_lines(found, (*place, "first"), part.first, setting)
    checks = _roll(found, place, part, setting.seeing_any(found, "attack") if part.reacts else setting)
    each = setting.seeing(checks)
    if part.reacts:
        answered = LineContext(found.on_stage, {}).seeing_any(found)
        found.formula((*place, "when"), part.when, answered.scope, condition=True)
    if part.reacts or part.follows:
        each = each.seeing_any(found, "attack" if part.reacts else "roll")
    inspect_lines(found, (*place, "each"), part.each, each)
    tallies = [f"tally.{outcome.names[0]}" for check in checks for outcome in check.outcomes]
    inspect_lines(
        found,
        (*place, "last"),
        part.last,
        replace(setting, scope=setting.scope.adding(*tallies), parties=["self"]),
    )


def _keys(found: Inspection, place: Place, part: AbilityPart) -> None:
    for rivals in _RIVALS:
        given = [each for each in rivals if getattr(part, each)]
        for key in given[1:]:
            found.note((*place, key), NOT_WITH, one=key, other=given[0])
    for key, others in _COMPANIONS.items():
        if getattr(part, key) and not any(getattr(part, each) for each in others):
            found.note((*place, key), NEEDS, one=key, other=OR.join(others))
    for key, known, noun in (
        ("reacts", found.words.tags, TAG),
        ("follows", found.words.tags, TAG),
        ("after", found.words.outcomes, OUTCOME),
    ):
        for name in getattr(part, key):
            found.know((*place, key), name, known, noun)
    if part.needs:
        found.know((*place, "needs"), part.needs, found.words.tags, TAG)
    is_taken = found.game.resources.find(part.key) or found.game.glossary.find(part.key)
    if is_taken and place[0] == "abilities" and part.names[0] in found.words.counted:
        found.note((*place, "key"), NAME_TAKEN, name=part.key)


def _inputs(found: Inspection, place: Place, part: AbilityPart) -> LineContext:
    found.lists(place, part, "inputs", named_in_formulas=True)
    index = Index(part.inputs, INPUT)
    numbers = {name: each for name, each in index.by_name.items() if not each.word}
    rolled = found.on_stage.rolled | {name for name, each in numbers.items() if each.dice}
    scope = replace(found.on_stage.adding(*numbers), inputs=index.by_name.keys(), rolled=rolled)
    sources: dict[str, tuple[Place, Formula]] = {}
    words: dict[str, tuple[str, Place | None]] = {}
    for position, each in enumerate(part.inputs):
        here = (*place, "inputs", position)
        found.bounds(here, each, None)
        if each.word:
            words[each.names[0]] = (each.default.text, (*here, "default")) if each.default else ("{}", None)
        elif each.default:
            sources[each.key] = (*here, "default"), each.default
    for name, filling in part.filling.items():
        with found.at(here := (*place, "with", name)):
            if (each := index.need(name)).word:
                words[each.names[0]] = filling.text, here
            else:
                sources[each.key] = here, filling.formula
    inner = replace(
        scope.armed().adding(*(fold_name(name) for name, _ in part.steps)), in_bonus=bool(part.bonuses)
    )
    for key, (here, formula) in sources.items():
        found.formula(here, formula, inner, dice=index.need(key).dice)
    _unfolding(found, sources, index)
    return LineContext(scope, {}, words=words)


def _unfolding(found: Inspection, sources: dict[str, tuple[Place, Formula]], index: Index[InputPart]) -> None:
    """Notes inputs that could not be written out. One that names itself means the stat that it hides."""
    named = {
        key: [
            each.key
            for each in map(index.find, formula.names)
            if each and each.key in sources and each.key != key
        ]
        for key, (_, formula) in sources.items()
    }
    sizes: dict[str, int] = {}
    try:
        for key in graphlib.TopologicalSorter(named).static_order():
            sizes[key] = sources[key][1].size + sum(sizes[each] for each in named[key])
            if sizes[key] > _MOST_PARTS:
                found.note(sources[key][0], _TANGLED)
                return
    except graphlib.CycleError as error:
        found.note(sources[error.args[1][0]][0], _CIRCLE, circle=" → ".join(error.args[1][::-1]))


def _roll(found: Inspection, place: Place, part: AbilityPart, setting: LineContext) -> Sequence[CheckPart]:
    """Returns the checks or the attacks that it may roll for a target."""
    game = found.game
    for name, formula in part.using.items():
        found.formula((*place, "using", name), formula, setting.scope, dice=True)
    if name := part.save or part.check or "":
        key = "save" if part.save else "check"
        return inspect_roll(found, (*place, key), name, part.using, setting, is_asked=not part.save)
    if not part.attack:
        return ()
    where, name = resolved(found, (*place, "attack"), part.attack, setting)
    if name and "{}" not in name and fold_name(name) != "weapon":
        with found.at(where):
            inspect_using(found, (*place, "attack"), attack := game.attacks.need(name), part.using, None)
            return [attack]
    return game.file.attacks
