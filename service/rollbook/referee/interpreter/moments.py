"""What comes back or ends at a moment: a turn's start or end, a round, the end of a fight, or a rest."""

from collections.abc import Callable, Sequence
from functools import partial

from rollbook.base.language import Phrase, as_phrase
from rollbook.campaign.beats import BeatKind, BeatStep
from rollbook.dice import parse
from rollbook.games.custom.abilities import Renewal
from rollbook.games.custom.formulas.plain import plain
from rollbook.games.custom.scopes import Scope
from rollbook.games.custom.sheet_shapes import CustomValue
from rollbook.games.framework.givings import in_force
from rollbook.games.framework.names import Worded, fold_name
from rollbook.games.framework.vitals import ConditionTerms
from rollbook.referee.effects.conditions import keeps_givings
from rollbook.referee.effects.timers import TurnEdge, counting, due_to_count, due_to_tick, ending_of, ticking
from rollbook.referee.interpreter import changes, lines
from rollbook.referee.interpreter.harm import land
from rollbook.referee.interpreter.line_kinds import refill
from rollbook.referee.interpreter.stage import Event, Stage
from rollbook.referee.interpreter.throws import Throw
from rollbook.referee.interpreter.triggers import happen

_RECHARGE = Phrase("recharge of {name}", "перезарядка: {name}")
_UNNAMED = Phrase("recharge", "перезарядка")
_RECHARGED = {True: Phrase("recharged", "восстановлено"), False: Phrase("not yet", "ещё нет")}


def _upkeep(stage: Stage, who: str, rule: Callable[..., None], *arguments: object) -> None:
    happen(stage, Event(who, "", upkeep=partial(rule, stage, who, *arguments)))


def _refill(stage: Stage, who: str, is_due: Callable[[Renewal], bool]) -> None:
    refill(stage, who, "refill", [name for name, each in stage.figure(who).renewals.items() if is_due(each)])


def _at(*moments: str) -> Callable[[Renewal], bool]:
    return lambda renewal: not renewal.moments.isdisjoint(moments)


def _recharge(stage: Stage, who: str) -> None:
    for name, renewal in stage.figure(who).renewals.items():
        figure = stage.figure(who)
        held = figure.resource(name)
        if (
            renewal.recharge
            and held
            and held.value < figure.full(held)
            and not stage.character(who).is_down(stage.situation.settings)
        ):
            part = stage.game.resources.find(name) or stage.game.abilities.find(name)
            title = _RECHARGE.fill(name=part.called if part else name)
            step = stage.roll("total", "1d6")
            success = step.value >= renewal.recharge
            stage.add(
                BeatKind.ROLL,
                who,
                "recharge",
                title=Worded.of(_UNNAMED if stage.conceals(who) else title),
                steps=(step,),
                outcome_name=Worded.of(_RECHARGED[success]),
                success=success,
            )
            refill(stage, who, "recharge", [name] * success)


def _count(stage: Stage, who: str, edge: TurnEdge, combatant_ids: Sequence[str]) -> None:
    """Takes a round off each of a character's conditions whose clock is this edge of somebody's turn."""
    own, sources = ("turnStart", "sourceTurnStart") if edge.begins else (None, "sourceTurnEnd")

    def is_its_clock(terms: ConditionTerms) -> bool:
        if terms.until in ("sourceTurnStart", "sourceTurnEnd") and terms.source_id not in combatant_ids:
            return (
                not edge.begins and edge.bearer_id == who
            )  # Its source has no turns, so its bearer's serve.
        clocks = (own, who), (sources, terms.source_id)
        return bool(
            terms.until and terms.counted_in != edge.moment and (terms.until, edge.bearer_id) in clocks
        )

    terms, per_giving = stage.character(who).terms, keeps_givings(stage.situation)
    due = (
        due_to_count([each for each in terms if not each.until], edge, stage.situation.version)
        if who == edge.bearer_id
        else []
    )
    changes.change(stage, who, "count", counting(due, edge, per_giving=per_giving))
    due = [each for each in terms if each.rounds and is_its_clock(each)]
    changes.change(stage, who, "count", counting(due, edge._replace(begins=False), per_giving=per_giving))


def _tick(stage: Stage, who: str, edge: TurnEdge) -> None:
    held, per_giving = stage.character(who).terms, keeps_givings(stage.situation)
    for terms in due_to_tick(held, edge.moment, stage.situation.version):
        assert terms.each_turn
        changes.change(stage, who, "tick", ticking(terms, edge.moment, 0, per_giving=per_giving))
        if terms is not in_force(held)[terms.name]:
            continue
        scope = Scope(None)
        scope.values |= {fold_name(each.name): each.value for each in terms.each_turn.values}
        step = stage.roll("tick", plain(parse(terms.each_turn.expression).steps, scope))
        stage.add(BeatKind.ROLL, who, "tick", title=Worded.of(as_phrase(terms.name)), steps=(step,))
        if step.value < 0:
            land(
                stage, who, "tick", [BeatStep(name="tick", value=-step.value, direct=True)], frozenset(), None
            )
        else:
            changes.heal(stage, who, "tick", step.value)


def _save(stage: Stage, who: str) -> None:
    for terms in stage.character(who).terms:
        if terms.save and terms in stage.character(who).terms and _is_rolled(stage, terms.save):
            inputs = {each.name: CustomValue(name=each.name, value=each.value) for each in terms.save_inputs}
            throw = Throw.of(
                stage, who, None, terms.save, [terms.name, *terms.save_tags], partial(dict, inputs)
            )
            lines.settle(stage, throw, "save")
            if throw.outcome and throw.outcome.success:
                changes.change(
                    stage, who, "save", ending_of([terms], per_giving=keeps_givings(stage.situation))
                )


def _is_rolled(stage: Stage, name: str) -> bool:
    """The file may have been replaced since a condition was given."""
    stat = stage.game.stats.find(name)
    return bool(stage.game.checks.find(name) or (stat.check if stat else stage.game.file.free_stats))


def pass_edge(stage: Stage, edge: TurnEdge, combatant_ids: Sequence[str]) -> None:
    """Plays the beginning or the end of a turn."""
    who = edge.bearer_id
    if not edge.begins:
        happen(stage, Event(who, "turnend"))
        _upkeep(stage, who, _save)
    for each in dict.fromkeys([who, *combatant_ids]):
        _upkeep(stage, each, _count, edge, combatant_ids)
        if edge.begins:
            _upkeep(stage, each, _refill, _at("anyturn", "turn") if each == who else _at("anyturn"))
    if edge.begins:
        _upkeep(stage, who, _recharge)
        _upkeep(stage, who, _tick, edge)
        happen(stage, Event(who, "turnstart"))


def begin_round(stage: Stage, combatant_ids: Sequence[str]) -> None:
    for who in combatant_ids:
        _upkeep(stage, who, _refill, _at("round"))
        happen(stage, Event(who, "round"))


def end_fight(stage: Stage, character_ids: Sequence[str]) -> None:
    """Budgets come back, and whatever was to last until a turn ends, since no turn will come."""

    def is_over(terms: ConditionTerms) -> bool:
        return terms.until == "fight" or bool(terms.until and terms.rounds == 1)

    for who in character_ids:
        happen(stage, Event(who, "fight"))
        _upkeep(stage, who, changes.end_conditions, "ending", is_over)
        _upkeep(stage, who, _refill, lambda renewal: renewal.is_budget or "fight" in renewal.moments)


def rest(stage: Stage, key: str, character_ids: Sequence[str]) -> None:
    """Plays a rest, which outlasts all that counts rounds, or a play session's opening, which does not."""
    moment = fold_name(key)

    def is_over(terms: ConditionTerms) -> bool:
        return terms.until == moment or (moment != "session" and bool(terms.rounds))

    def refill(stage: Stage, who: str) -> None:
        part = stage.game.rests.find(key)
        is_rested = stage.scope(who).holds(part.when if part else None)
        _refill(stage, who, _at(*[moment] * is_rested))

    for who in character_ids:
        _upkeep(stage, who, changes.end_conditions, "ending", is_over)
        _upkeep(stage, who, refill)
        happen(stage, Event(who, moment))


def play_rest(key: str, character_ids: Sequence[str], stage: Stage) -> None:
    """Plays a rest as an entry of its own."""
    stage.is_respite = True
    for each in character_ids:
        stage.withhold(each)
    rest(stage, key, character_ids)
