"""Playing what follows a shot: a rider, or a check that goes on from either side's roll."""

from collections.abc import Callable, Iterable
from typing import Any

from rollbook.base.errors import RuleViolation
from rollbook.campaign.beats import AbilityUse, BeatKind, BeatStep
from rollbook.campaign.details.plays import Shot, UseDetail
from rollbook.games.custom.file.amounts import NEGATIVE_PRICE
from rollbook.games.custom.game import Check
from rollbook.games.custom.inputs import require_limits
from rollbook.games.custom.scopes import by_name, folded
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.vitals import Change, Spend
from rollbook.referee.effects.resources import price_of
from rollbook.referee.interpreter import changes, lines
from rollbook.referee.interpreter.acts import Act, add_asked
from rollbook.referee.interpreter.cues import outcome_cues
from rollbook.referee.interpreter.harm import reenact_rule
from rollbook.referee.interpreter.shots import Volley
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.throws import Throw
from rollbook.referee.interpreter.triggers import drain


def play_follow_up(stage: Stage, first: UseDetail, change: Callable[[Volley], Shot]) -> dict[str, Any]:
    """Plays a follow-up whose first result has been taken back, and returns its entry's fields."""
    blows = [each for each in first.beats if each.kind is BeatKind.HARM]
    if stage.situation.version >= 4:
        stage.earlier_rolls = list(blows)
    volley = Volley(stage, first.use)
    shot = change(volley)
    judged, throw = volley.judged(shot)
    if shot.reaction is None and judged.outcome != shot.outcome:
        volley.offer(judged, throw)
    else:
        volley.end(
            judged, throw, {step.name: step for each in blows if not each.cause for step in each.steps}
        )
    return volley.fields()


def add_rider(first: UseDetail, shot: Shot, use: AbilityUse, volley: Volley) -> Shot:
    """Begins a rider, and returns the shot with it."""
    rider = Act(volley.stage, use, f"rider.{len(shot.riders)}.")
    rider.begin()
    if volley.stage.situation.version >= 4:
        volley.stage.earlier_rolls += [each for each in first.beats if each.kind is BeatKind.ROLL]
    return shot.but(riders=(*shot.riders, rider.use))


def _overlaid(steps: Iterable[BeatStep], new: Iterable[BeatStep]) -> tuple[BeatStep, ...]:
    replacing = {fold_name(each.name): each.but(kept=True) for each in new}
    return tuple(replacing.get(fold_name(each.name), each) for each in steps)


class FollowingCheck:
    """A check that follows one side of a shot."""

    def __init__(self, volley: Volley, shot: Shot, check: Check, use: AbilityUse) -> None:
        self.stage, self.shot, self.use, who = volley.stage, shot, use, use.user.id
        self.attacks = who == volley.act.user_id
        self.on_attack = self.attacks or (
            check.part.side == "PASSIVE"
            and fold_name(volley.act.use.attack or "") in folded(check.part.follows)
        )
        """Whether it changes the steps of the attack, and not those of the reaction."""
        self.last = (
            volley.throw(shot) if self.on_attack else volley.reaction_throw(shot) if shot.reaction else None
        )
        other_id = shot.target.id if self.attacks else volley.act.user_id
        self.throw = Throw.of(
            self.stage,
            who,
            other_id,
            check,
            self.last.scope.tags if self.last else (),
            lambda: by_name(use.inputs),
        )
        add_asked(self.throw.scope, use)
        if self.last:
            self.throw.scope.inner["last"] = self.last.scope

    @property
    def latest(self) -> str | None:
        """The key of the check or attack that this side rolled last."""
        shot = self.shot
        followed = shot.follow_up if self.attacks else None if self.on_attack else shot.reaction_follow_up
        return followed or (self.last.check.part.key if self.last else None)

    def price(self) -> Change:
        if not self.use.forced:
            self.stage.figure(self.use.user.id).require_allowed(self.throw.scope.tags)
        require_limits(self.throw.check.part.limits, self.throw.title, self.throw.scope.holds)
        prices = {name: self.throw.scope.number(each) for name, each in self.throw.check.part.spend.items()}
        if any(each < 0 for each in prices.values()):
            raise RuleViolation(NEGATIVE_PRICE)
        spend = [*(Spend(name=name, amount=each) for name, each in prices.items() if each), *self.use.spend]
        return price_of(
            self.stage.situation, self.stage.character(self.use.user.id), spend, forced=self.use.forced
        )

    def play(self) -> Shot:
        stage, shot, key = self.stage, self.shot, self.throw.check.part.key
        with stage.lasting():
            price = stage.unless_sealed(self.price, lambda: None)
            beat = self.throw.roll("followUp")
            if price is None:
                reenact_rule(stage, "price")
            else:
                changes.change(stage, self.use.user.id, "price", price, is_telling=self.use.forced)
            lines.play(stage, outcome_cues(self.throw, "followUp.outcome"))
            drain(stage)
        if self.on_attack:
            steps = _overlaid(shot.steps, beat.steps)
            return shot.but(steps=steps, follow_up=key if self.attacks else shot.follow_up)
        assert self.last
        again = self.last.recall(_overlaid(shot.reaction_steps, beat.steps)).roll(
            f"reaction.{shot.place}.roll"
        )
        return shot.but(reaction_steps=again.steps, reaction_outcome=again.outcome, reaction_follow_up=key)


def add_check(shot: Shot, use: AbilityUse, volley: Volley) -> Shot:
    """Plays a check that follows a shot, and returns the shot as it leaves it."""
    game = volley.stage.game
    return FollowingCheck(volley, shot, game.ready(game.checks.need(use.key or "")), use).play()
