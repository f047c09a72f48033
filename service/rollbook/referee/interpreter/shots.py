"""Playing a use against each of its targets: the roll, the target's reaction, and the effects."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rollbook.base.errors import InvalidInput, RuleViolation
from rollbook.campaign.beats import AbilityUse, BeatKind, BeatStep
from rollbook.campaign.details.plays import Shot, UseDetail
from rollbook.games.custom.abilities import Ability
from rollbook.games.custom.inputs import require_limits
from rollbook.games.custom.scopes import Scope, folded
from rollbook.games.framework.names import fold_name
from rollbook.referee.interpreter import lines
from rollbook.referee.interpreter.acts import Act
from rollbook.referee.interpreter.asking import Choices, use_of
from rollbook.referee.interpreter.cues import Cue, cues_of, outcome_cues, see
from rollbook.referee.interpreter.once import use_up
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.throws import Throw, learn
from rollbook.referee.interpreter.triggers import drain, finish


class Volley:
    """The shots of one use that one entry plays."""

    def __init__(self, stage: Stage, use: AbilityUse, *, automatic: bool = False) -> None:
        self.stage, self.act, self.automatic = stage, Act(stage, use), automatic
        self.waiting: list[Shot] = []
        self.ended: list[Shot] = []

    def play(self) -> None:
        """Plays a new use."""
        stage, act = self.stage, self.act
        act.begin()
        if act.part.save and stage.situation.version >= 4:
            stage.unsaved = {each.id: [] for each in act.use.targets}
        for place, target in enumerate(act.use.targets):
            shot, throw = self.judged(Shot(place=place, target=target))
            stage.events.extend(stage.unsaved.pop(target.id, ()))
            self.offer(shot, throw)
        setting = act.setting(None)
        tally = Counter(fold_name(each.outcome or "") for each in self.ended)
        setting.scope.values |= {f"tally.{key}": count for key, count in tally.items()}
        lines.play(stage, cues_of(act.part.last, "last", setting))

    def fields(self) -> dict[str, Any]:
        """Ends the entry, and returns what it holds."""
        finish(self.stage)
        use, part = self.act.use, self.act.part
        rolls = use.attack or (part.check and not part.last and self.stage.situation.version >= 4)
        may_follow = self.stage.game.has_follow_ups and rolls and len(use.targets) == 1 and self.ended
        return {"use": use, "waiting": tuple(self.waiting), "settled": self.ended[0] if may_follow else None}

    def throw(self, shot: Shot) -> Throw | None:
        """Returns a shot's roll as it stands, with the reaction to it in its scope."""
        throw = self.act.throw(shot.target.id)
        if throw and shot.reaction:
            answer = self.reaction_throw(shot)
            throw.scope.inner["reaction"] = (
                answer.scope if answer else self.reaction(shot).scope(self.act.user_id)
            )
        return throw.recall(shot.steps, shot.outcome) if throw else None

    def reaction(self, shot: Shot) -> Act:
        assert shot.reaction
        attack = Scope(None, None, self.act.use.tags)
        for step in shot.steps:
            learn(attack, step)
        return Act(self.stage, shot.reaction, f"reaction.{shot.place}.", attack)

    def reaction_throw(self, shot: Shot) -> Throw | None:
        throw = self.reaction(shot).throw(self.act.user_id)
        return throw.recall(shot.reaction_steps, shot.reaction_outcome) if throw else None

    def judged(self, shot: Shot) -> tuple[Shot, Throw | None]:
        """Rolls a shot or, if it has been rolled, judges it again."""
        if throw := self.throw(shot):
            beat = throw.roll(f"roll.{shot.place}")
            shot = shot.but(steps=beat.steps, outcome=beat.outcome)
        return shot, throw

    def reactions(self, shot: Shot, throw: Throw | None) -> Iterator[Ability]:
        """Yields those that answer a shot, whether or not its target can pay for them."""
        stage, use, who = self.stage, self.act.use, shot.target.id
        encounter = stage.encounter_of(who)
        place = encounter.place_of(who) if encounter else None
        is_surprised = place and place.surprised
        if who == use.user.id or stage.game.provoking.isdisjoint(use.tags):
            return
        if is_surprised and not any(each.unhindered for each in stage.game.patterns.parts):
            return  # A verifier can tell this without the sheet.
        for ability in stage.figure(who).abilities:
            part = ability.part
            answers = part.reacts and not folded(part.reacts).isdisjoint(use.tags)
            if not answers or (is_surprised and not part.unhindered):
                continue
            scope = stage.scope(who, use.user.id, use.tags)
            if throw:
                see(scope, throw)
            fits = scope.holds(part.when)
            if fits and (part.while_down or not stage.character(who).is_down(stage.situation.settings)):
                yield ability

    def reaction_use(
        self, shot: Shot, ability: Ability, asked: Choices, throw: Throw | None = None, **more: Any
    ) -> AbilityUse:
        """Returns the use of a reaction, or refuses one that cannot be taken or rolled."""
        use = use_of(self.stage, shot.target.id, ability, asked, [self.act.user_id], **more)
        act = self.reaction(shot.but(reaction=use))
        act.require_possible()
        if ability.part.check and self.stage.situation.version >= 4:
            if throw and not shot.steps:  # In odds, only the throw knows the steps.
                act.provoked_by = throw.scope
            if answer := act.throw(self.act.user_id):
                require_limits(answer.check.part.limits, answer.title, answer.scope.holds)
        return use

    def possible_reactions(self, shot: Shot, throw: Throw | None) -> Iterator[tuple[Ability, AbilityUse]]:
        for ability in self.reactions(shot, throw):
            with suppress(InvalidInput, RuleViolation):
                yield ability, self.reaction_use(shot, ability, Choices(), throw)

    def offer(self, shot: Shot, throw: Throw | None) -> None:
        """Ends a shot, unless its target can react: it then waits, unless it is `automatic`."""
        stage, possible = self.stage, self.possible_reactions(shot, throw)
        if self.automatic:
            told = stage.told(f"reaction.{shot.place}")
            reaction = stage.unless_sealed(
                lambda: next((use for ability, use in possible if ability.part.automatic), None),
                lambda: told.reaction if told else None,
            )
            self.answer(shot, reaction, throw)
        elif stage.unless_sealed(partial(any, possible), partial(self._is_told_to_wait, shot)):
            self.waiting.append(shot)
        else:
            self.end(shot, throw)

    def _is_told_to_wait(self, shot: Shot) -> bool:
        claim = self.stage.claim
        return isinstance(claim, UseDetail) and any(each.place == shot.place for each in claim.waiting)

    def answer(self, shot: Shot, reaction: AbilityUse | None, throw: Throw | None = None) -> None:
        """Ends a shot with its target's reaction, or with none. A `throw` is one just judged."""
        stage = self.stage
        if reaction:
            stage.add(BeatKind.REACTION, shot.target.id, f"reaction.{shot.place}", reaction=reaction)
            act = self.reaction(shot.but(reaction=reaction))
            act.begin()
            shot, throw = shot.but(reaction=act.use), None
            if answer := self.reaction_throw(shot):
                with stage.lasting():
                    beat = answer.roll(f"{act.prefix}roll")
                    use_up(stage, answer)
                    if not reaction.attack:
                        lines.play(stage, outcome_cues(answer, f"{act.prefix}outcome"))
                    drain(stage)
                shot = shot.but(reaction_steps=beat.steps, reaction_outcome=beat.outcome)
        self.end(*((shot, throw) if throw else self.judged(shot)))

    def end(self, shot: Shot, throw: Throw | None, earlier: Mapping[str, BeatStep] | None = None) -> None:
        """Plays a shot's effects: its outcome's, the use's, its riders' and then its reaction's."""
        stage = self.stage
        if throw:
            use_up(stage, throw)
        lines.play(stage, shot_cues(self.act, shot, throw), earlier)
        if shot.reaction:
            self._answer_back(shot, throw)
        drain(stage)
        self.ended.append(shot)

    def _answer_back(self, shot: Shot, throw: Throw | None) -> None:
        reaction = self.reaction(shot)
        setting = reaction.setting(self.act.user_id, "target")
        if answer := self.reaction_throw(shot):
            setting.scope.inner["roll"] = answer.scope
        if throw:
            setting.scope.inner["attack"], setting.scope.outcome = throw.scope, throw.scope.outcome
        lines.play(self.stage, cues_of(reaction.part.each, f"{reaction.prefix}each", setting))

    def resume(self, shots: Sequence[Shot], reaction: AbilityUse | None) -> None:
        """Answers the first of the shots that wait. A reaction meets the others at that target too."""
        first, *others = shots
        self.answer(first, reaction)
        for shot in others:
            if reaction and shot.target.id == first.target.id:
                self.offer(*self.judged(shot))
            else:
                self.waiting.append(shot)


def shot_cues(act: Act, shot: Shot, throw: Throw | None) -> list[Cue]:
    """Returns the lines of a shot's outcome, of its use and of its riders."""
    stage, place = act.stage, shot.place
    cues = []
    if throw:
        if act.use.attack:
            met = shot.reaction.tags if shot.reaction else ()
            throw.scope.tags |= throw.scope.outcome | {f"reaction.{each}" for each in met}
        cues += outcome_cues(throw, f"outcome.{place}", on_target=bool(act.use.attack))
    for each in act, *(Act(stage, use, f"rider.{number}.") for number, use in enumerate(shot.riders)):
        setting = each.setting(shot.target.id, "target")
        if throw:
            see(act.arm(setting.scope), throw)
            setting.scope.tags |= throw.scope.tags if act.use.attack else frozenset()
        cues += cues_of(each.part.each, f"{each.prefix}each.{place}", setting)
    return cues
