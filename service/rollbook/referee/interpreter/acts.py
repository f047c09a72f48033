"""One use of an ability or an attack, on the stage: what it reads, rolls and costs."""

from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from functools import cached_property

from rollbook.base.errors import RuleViolation
from rollbook.base.remembering import remembered
from rollbook.campaign.beats import AbilityUse, BeatKind
from rollbook.dice import parse
from rollbook.games.custom.abilities import Ability, find_ability
from rollbook.games.custom.file.amounts import NEGATIVE_PRICE
from rollbook.games.custom.file.rule_parts import AbilityPart
from rollbook.games.custom.formulas.plain import Bound, steps_of
from rollbook.games.custom.inputs import require_limits
from rollbook.games.custom.scopes import Scope, Source, by_name, folded, words_of
from rollbook.games.custom.sheet_shapes import CustomWeapon
from rollbook.games.custom.weapon_kinds import completed
from rollbook.games.framework import weapons
from rollbook.games.framework.modifiers import modified
from rollbook.games.framework.sheets import SecretSheet
from rollbook.games.framework.vitals import Change, Spend
from rollbook.referee.effects.resources import price_of
from rollbook.referee.interpreter import changes, lines
from rollbook.referee.interpreter.cues import Setting, cues_of, see
from rollbook.referee.interpreter.harm import reenact_rule
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.throws import Throw, learn, play_steps
from rollbook.referee.interpreter.triggers import drain
from rollbook.referee.turns import NO_ACTION

_LIMITED = "limited"
"""The tag of a weapon that spends a use of the ability with its name."""


class _Words(dict[str, str]):
    """The names that a use's inputs hold. One that the use leaves out is read from its user's sheet."""

    def __init__(self, act: "Act") -> None:
        super().__init__((each.names[0], "") for each in act.part.inputs if each.word)
        self._act, self._told = act, {each.name: each.word or "" for each in act.use.words}

    def __getitem__(self, name: str) -> str:
        if name in self._told or not (ability := self._act.ability):
            return self._told.get(name, "")
        return words_of(ability)[name]


@remembered
def _parties(use: AbilityUse, user_id: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([user_id, *(each.id for each in use.targets)]))


@dataclass
class Act:
    stage: Stage
    use: AbilityUse
    prefix: str = ""
    """What the names of its rules begin with, if it is not the entry's own use."""
    provoked_by: Scope | None = None
    """The roll that a reaction answers, which it reads as `@attack.STEP`."""

    @property
    def user_id(self) -> str:
        return self.use.user.id

    @cached_property
    def part(self) -> AbilityPart:
        game = self.stage.game
        if self.use.key:
            return game.patterns.need(self.use.key)
        return game.ready(game.attacks.need(self.use.attack or "")).as_ability

    @cached_property
    def ability(self) -> Ability | None:
        if self.use.ability is None:
            return None
        return find_ability(self.stage.figure(self.user_id).abilities, self.use.ability, self.use.user.name)

    def weapon(self) -> CustomWeapon | None:
        if self.use.weapon is None:
            return None
        actor = self.stage.figure(self.user_id).actor
        return completed(weapons.choose(actor.sheet, self.use.weapon, actor.name, "weapon"), self.stage.game)

    def _asked(self) -> Mapping[str, Source]:
        return by_name(self.use.inputs)

    def _of_weapon(self) -> Mapping[str, Source]:
        return by_name(weapon.inputs) if (weapon := self.weapon()) else {}

    def _of_sheet(self) -> Mapping[str, Source]:
        if ability := self.ability:
            return by_name(ability.own.inputs if ability.own else ())
        return self._of_weapon()

    def arm(self, scope: Scope) -> Scope:
        """Lets a scope read the weapon."""

        def damage() -> list[Bound]:
            weapon, own = self.weapon(), Scope(self.stage.who(self.user_id))
            return [Bound(parse(weapon.damage).steps, own)] if weapon else []

        if self.use.weapon is not None:
            scope.weapon = self.weapon
            scope.values |= {
                "weapon.damage": damage,
                "weapon.bonus": lambda: getattr(self.weapon(), "bonus", 0),
            }
        return scope

    @cached_property
    def _base(self) -> Scope:
        part, twin = self.part, copy(self)  # A scope that held the act itself would be in a cycle with it.
        scope = twin.arm(self.stage.scope(self.user_id, None, self.use.tags))
        scope.take_inputs(part.inputs, twin._asked, twin._of_sheet, lambda: part.filling)
        scope.words = _Words(twin)
        return scope

    def scope(self, target_id: str | None = None) -> Scope:
        scope = self._base.copy()
        scope.other = self.stage.who(target_id)
        if target_id == self.user_id:
            scope.tags |= {"self"}
        elif not self.use.targets:
            scope.tags |= {"unaimed"}
        for step in self.use.steps:
            learn(scope, step)
        if self.provoked_by:
            scope.inner["attack"] = self.provoked_by
        return scope

    def setting(self, target_id: str | None, usual: str = "self") -> Setting:
        holds, part = _parties(self.use, self.user_id), self.part
        return Setting(
            self.scope(target_id),
            self.user_id,
            target_id,
            None,
            usual,
            holds,
            bool(part.reacts),
            save_tags=part.save_tags,
        )

    def throw(self, target_id: str) -> Throw | None:
        """Returns its roll against a target, or the target's against it, if it has one."""
        stage, use, part, scope = self.stage, self.use, self.part, self.scope(target_id)
        if save := scope.name(part.save or ""):
            return Throw.of(stage, target_id, None, save, part.save_tags).given(part.using, scope)
        what = (
            stage.game.ready(stage.game.attacks.need(use.attack))
            if use.attack
            else scope.name(part.check or "")
        )
        if not what:
            return None
        using = {name: Bound(each.steps, scope) for name, each in part.using.items()}
        throw = Throw.of(
            stage, self.user_id, target_id, what, use.tags, lambda: using, self._asked, self._of_weapon
        )
        add_asked(self.arm(throw.scope), use)
        return throw

    def _prices(self, scope: Scope) -> Iterator[Spend]:
        prices = [(name, scope.number(each)) for name, each in self.part.spend.items()]
        if (ability := self.ability) and ability.is_counted:
            prices.append((ability.name, 1))
        if any(amount < 0 for _, amount in prices):
            raise RuleViolation(NEGATIVE_PRICE)
        figure = self.stage.figure(self.user_id)
        if _LIMITED in self.use.tags and self.use.weapon and figure.resource(self.use.weapon):
            prices.append((self.use.weapon, 1))
        for name, amount in ((scope.name(name), amount) for name, amount in prices if amount):
            if not name:
                continue
            held = figure.resource(name)
            if self.use.forced:
                amount = min(amount, held.value if held else 0)
            if amount and not (held and changes.is_uncounted(self.stage, self.user_id, held.name)):
                yield Spend(name=held.name if held else name, amount=amount)

    @property
    def _is_let_off(self) -> bool:
        """Whether it is forced, which lifts an ability's limits and leaves its user's own turn whole."""
        return self.use.forced and self.stage.situation.version >= 4

    def price(self) -> tuple[Change, int]:
        """Returns the resources and the actions that it takes, or refuses a user who cannot pay."""
        stage, part, left = self.stage, self.part, self.stage.actions_left(self.user_id)
        scope = self.scope(self.use.targets[0].id if self.use.targets else None)
        change = price_of(
            stage.situation, stage.character(self.user_id), [*self._prices(scope), *self.use.spend]
        )
        if left is None:
            return change, 0
        actions = scope.number(part.actions) if part.actions else int(part.takes_actions)
        if actions > max(0, left) and not self.use.forced:
            raise RuleViolation(NO_ACTION, name=self.use.user.name)
        encounter = stage.encounter_of(self.user_id)
        is_extra = self._is_let_off and encounter and encounter.current_id != self.user_id
        return change, min(actions, 0 if is_extra else max(0, left))

    def require_possible(self, followed: Throw | None = None) -> None:
        """Refuses a use that is forbidden, breaks a limit or cannot be paid for.

        A rider's limits read the attack that it has `followed`.
        """
        part, scope = self.part, self.scope()
        if not (self.use.forced or part.unhindered):
            kinds = ["action"] * part.takes_actions + ["reaction"] * bool(part.reacts)
            tags = folded([*self.use.tags, *kinds, *map(scope.name, part.spend)])
            self.stage.figure(self.user_id).require_allowed(tags)
        targets = list(dict.fromkeys(self.use.targets or [self.use.user]))
        limits = () if self._is_let_off and self.use.ability else part.limits
        for target in targets if part.reads_target_in_limits else targets[:1]:
            scope = self.scope(target.id)
            if followed:
                see(scope, followed)
                scope.tags |= followed.scope.tags
            require_limits(limits, part.called, scope.holds)
        self.price()

    def pay(self) -> None:
        stage, rule = self.stage, f"{self.prefix}price"
        try:
            change, actions = self.price()
        except SecretSheet:
            if stage.claim is None:
                raise
            reenact_rule(stage, rule)
            stage.actions[self.user_id] = sum(
                each.actions for each in stage.claim.spent if each.character_id == self.user_id
            )
        else:
            if self.use.ability and not self.part.common:  # Whether it costs anything is the sheet's secret.
                stage.withhold(self.user_id)
            changes.change(stage, self.user_id, rule, change, is_telling=self.use.forced)
            stage.actions[self.user_id] += actions

    def begin(self) -> None:
        """Pays, rolls what is rolled once, and plays the first effects. No follow-up takes these back."""
        stage, part = self.stage, self.part
        target_id = self.use.targets[0].id if self.use.targets else None
        with stage.lasting():
            self.pay()
            if part.steps and target_id:
                stage.next_roll(self.user_id)
                self.use = self.use.but(steps=tuple(play_steps(stage, self.scope(target_id), part.steps)))
                stage.add(BeatKind.ROLL, self.user_id, f"{self.prefix}steps", steps=self.use.steps)
            lines.play(stage, cues_of(part.first, f"{self.prefix}first", self.setting(target_id)))
            drain(stage)


def add_asked(scope: Scope, use: AbilityUse) -> None:
    """Adds a request's modifiers and dice to a roll's `@modifiers`."""
    own = Scope(scope.me)
    scope.added = [Bound(steps_of(str(modified(0, use.modifiers))), own)] * bool(use.modifiers)
    scope.added += [Bound(parse(use.bonus).steps, own)] if use.bonus else []
