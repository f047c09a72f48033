"""What each kind of line does, but for damage and checks, which `lines.py` plays."""

from collections.abc import Iterable

from rollbook.base.shapes import INT_MAX
from rollbook.campaign.beats import BeatKind
from rollbook.dice.rolls import StatValue
from rollbook.games.custom.formulas.plain import plain
from rollbook.games.custom.sheet_shapes import CustomValue
from rollbook.games.custom.triggers import OWN_USES
from rollbook.games.framework.givings import in_force
from rollbook.games.framework.names import Worded, fold_name
from rollbook.games.framework.sheets import SecretSheet
from rollbook.games.framework.vitals import Change, ConditionTerms, ResourceChange
from rollbook.referee.effects.conditions import keeps_givings
from rollbook.referee.interpreter import changes
from rollbook.referee.interpreter.cues import Cue
from rollbook.referee.interpreter.harm import reenact_rule
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.throws import Throw, request_for
from rollbook.referee.withholding import is_secret

TURN_CLOCKS = {fold_name(each): each for each in ("turnEnd", "turnStart", "sourceTurnStart", "sourceTurnEnd")}


def play_line(stage: Stage, cue: Cue, who: str) -> None:
    """Plays a line that is no damage and no check. It reads any sealed sheet before its first die."""
    line, rule, scope = cue.line, cue.rule, cue.setting.scope
    try:
        stage.figure(who)
        is_telling = line.secret or cue.setting.is_of_resource
        if line.note and is_telling and who == cue.setting.self_id and stage.conceals(who):
            stage.withhold(who, rule, note=Worded.of(line.note))
        elif line.note:
            stage.add(BeatKind.NOTE, who, rule, title=Worded.of(line.note))
        elif line.ask:
            _ask(stage, cue, who)
        elif line.heal:
            track = scope.name(line.track or "")
            step = stage.roll(rule, plain(line.heal.steps, scope))
            changes.heal(stage, who, rule, step.value, [step], track)
        elif line.temporary:
            step = stage.roll(rule, plain(line.temporary.steps, scope))
            changes.give_temporary_life(stage, who, rule, step.value, [step])
        elif line.add:
            _add(stage, cue, who)
        elif line.remove:
            keys = {stage.game.condition_key(scope.name(each)) for each in line.remove}
            held = [
                each for each in stage.character(who).conditions if stage.game.condition_key(each) in keys
            ]
            changes.change(stage, who, rule, Change(removed_conditions=held))
        elif line.refill:
            refill(stage, who, rule, [scope.name(each) for each in line.refill])
        else:
            _count(stage, cue, who)
    except SecretSheet:
        if stage.situation.claim is None:
            raise
        reenact_rule(stage, rule)


def _ask(stage: Stage, cue: Cue, who: str) -> None:
    scope = cue.setting.scope
    if name := scope.name(cue.line.ask or ""):
        inputs = tuple(
            CustomValue(name=key, value=scope.number(each)) for key, each in cue.line.using.items()
        )
        title = Throw.of(stage, who, None, name, ()).title
        asked = request_for(stage.game, name).but(inputs=inputs)
        held = cue.setting.condition
        is_held = who == cue.setting.self_id and held in stage.character(who).conditions
        stage.add(
            BeatKind.ASK,
            who,
            cue.rule,
            title=Worded.of(title),
            asked=asked,
            asked_while=held if is_held else None,
        )


def _add(stage: Stage, cue: Cue, who: str) -> None:
    line, setting, game = cue.line, cue.setting, stage.game
    scope = setting.scope
    if not (name := scope.name(line.add or "")):
        return
    part, parent = game.conditions.find(name), game.conditions.find(line.parent)
    name = part.key if part else name
    if parent and parent.key not in stage.figure(setting.self_id).conditions:
        return
    amounts = {key: plain(each.steps, scope) for key in ("value", "rounds") if (each := getattr(line, key))}
    inputs = tuple(StatValue(name=key, value=scope.number(each)) for key, each in line.using.items())
    save, until = scope.name(line.save or "") or None, fold_name(line.until or "")
    steps = {key: stage.roll(key, each) for key, each in amounts.items()}
    rounds = max(1, steps["rounds"].value) if "rounds" in steps else 1 if until in TURN_CLOCKS else None
    if setting.is_reaction and rounds and stage.encounter_of(who) is None:
        until, rounds = "now", None  # There is no turn for it to last until.
    per_giving = keeps_givings(stage.situation)
    asks_source = (
        parent
        or (save and per_giving)
        or until.startswith("source")
        or (part and (part.triggers or any(each.once for each in part.bonuses)))
    )
    terms = ConditionTerms(
        name=name,
        given_at=stage.situation.history.next_index(),
        rounds=rounds,
        value=steps["value"].value if "value" in steps else None,
        source_id=setting.self_id if asks_source else None,
        until=None if until == "turnend" else TURN_CLOCKS.get(until, until) or None,
        parent=parent.key if parent else None,
        holds=setting.holds if who == setting.self_id and name in game.parents else (),
        save=save,
        save_inputs=inputs if save else (),
        save_tags=setting.save_tags if save and per_giving else (),
    )
    terms, bearer = stage.situation.with_zero(terms), stage.character(who)
    lasts = name in bearer.conditions and not any(each.ends for each in bearer.terms if each.name == name)
    if lasts and terms.ends and not (terms.holds or per_giving):
        changes.change(stage, who, cue.rule, Change(), list(steps.values()))
    else:
        changes.give(stage, who, cue.rule, terms, list(steps.values()))
    for held in stage.character(setting.self_id).terms if parent else ():
        if held.name == terms.parent and who not in held.holds:  # A later use has reached somebody new.
            wider = Change(added_conditions=[held.name], condition_terms=[held.but(holds=(*held.holds, who))])
            changes.change(stage, setting.self_id, cue.rule, wider)


def _count(stage: Stage, cue: Cue, who: str) -> None:
    line, scope, counter = cue.line, cue.setting.scope, cue.setting.counter
    amounts = [
        (
            counter if counter and fold_name(name) == OWN_USES else scope.name(name),
            plain(each.steps, scope, most=line.most),
        )
        for name, each in (line.change or line.set).items()
    ]
    for name, amount in amounts:
        step, figure = stage.roll(cue.rule, amount), stage.figure(who)
        held = figure.left(name) if name == counter else figure.value(name)
        value = step.value if line.set else held + step.value
        part = None if stage.game.resources.find(name) else stage.game.conditions.find(name)
        if part is None:
            is_telling = bool(line.set or stage.cause or (stage.part and step.value < 0))
            meant = changes.gain(stage, who, name, value - held)
            changes.change(stage, who, cue.rule, meant, [step], is_telling=is_telling)
        elif value <= 0:
            changes.change(stage, who, cue.rule, Change(removed_conditions=[part.key] * bool(held)), [step])
        else:
            new = ConditionTerms(name=part.key, given_at=stage.situation.history.next_index())
            terms = in_force(stage.character(who).terms).get(part.key, new)
            changes.give(stage, who, cue.rule, terms.but(value=min(value, INT_MAX)), [step])


def refill(stage: Stage, who: str, rule: str, names: Iterable[str]) -> None:
    """Brings life or resources back to their limits, and a resource without one to its start.

    Of a secret sheet it does not tell how much was missing. Referee 3 told that of a budget.
    """
    figure, gains = stage.figure(who), []
    for name in names:
        if fold_name(name) == "life":
            if stage.character(who).wounds or is_secret(stage.situation, who):
                changes.heal(stage, who, rule, INT_MAX)
        elif (held := figure.resource(name)) and (missing := figure.full(held) - held.value):
            renewal = figure.renewals.get(held.name)
            is_untold = held.max and is_secret(stage.situation, who) and not (renewal and renewal.is_budget)
            gains.append(ResourceChange(name=held.name, change=INT_MAX if is_untold else missing))
    changes.change(stage, who, rule, Change(resource_changes=gains), is_telling=True)
