"""Holding what a roll's rules were given against the sheets and options of that moment."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from rollbook.audit.canonical import canonical
from rollbook.audit.verifier.envelopes import Body
from rollbook.audit.verifier.faults import EntryFault, require_same
from rollbook.audit.verifier.knowledge import Knowledge
from rollbook.dice import prepare_roll
from rollbook.log.details.combat import AttackDetail, AttackResolvedDetail
from rollbook.log.details.encounters import Muster
from rollbook.log.details.rolls import CheckDetail, CheckSide, OpposedCheckDetail, RollDetail
from rollbook.log.entry import LogEntry
from rollbook.rules.checks import Scene
from rollbook.rules.combat import Exchange
from rollbook.rules.sheets import Actor, Named, SecretSheet

_REMEMBERED = 4096
_NOT_GIVEN = frozenset({"result", "rolled", "effects", "felledIds", "spent", "round", "label", "tags"})


class Precedents:
    """A campaign makes the same few rolls over and over, and preparing one costs more than playing it."""

    def __init__(self) -> None:
        self._grounds: dict[bytes, object] = {}

    def is_new(self, body: Body, grounds: object) -> bool:
        asked = {name: body.data[name] for name in body.data.keys() - _NOT_GIVEN}
        given = hashlib.sha256(canonical([body.kind, asked])).digest()
        if self._grounds.get(given) == grounds:
            return False
        if len(self._grounds) >= _REMEMBERED:
            self._grounds.clear()
        self._grounds[given] = grounds
        return True


class Givens:
    def __init__(self, knowledge: Knowledge, entry: LogEntry, referent: LogEntry | None) -> None:
        """`referent` is the entry that this one resolves or carries over, if it can be read."""
        self._knowledge = knowledge
        self._entry = entry
        self._referent = referent
        self._game = knowledge.state.settings.game
        self._house = knowledge.state.settings.house

    def check(self) -> None:
        match data := self._entry.data:
            case RollDetail():
                self._hold("roll", data.roll, prepare_roll, data.roll.expression, partial(self._stat, data))
            case CheckDetail() if data.request.carries is None or self._referent:
                scene = self._scene(data, self._carried(data))
                self._hold(
                    "given",
                    data.given,
                    self._game.checks.prepare,
                    self._actor(data.actor),
                    data.request,
                    scene,
                )
            case OpposedCheckDetail():
                self._check_sides(data.active, data.passive)
            case AttackDetail():
                self._check_attack(data)
            case AttackResolvedDetail() if self._referent:
                self._check_resolution(data, self._referent)
            case Muster():
                for place, joiner in enumerate(data.joiners):
                    if joiner.roll:
                        actor, prepare = self._actor(joiner.character), self._game.combat.initiative
                        self._hold(f"joiners.{place}.roll", joiner.roll, prepare, actor, self._house)

    def _hold(self, path: str, given: Any, prepare: Callable[..., Any], *arguments: Any) -> None:
        with suppress(SecretSheet):
            expected = prepare(*arguments)
            source = "by the sheets and options of that moment"
            require_same(self._entry.index, f"data.{path}", given, expected, source)

    def _actor(self, named: Named | None) -> Actor[Any] | None:
        return self._knowledge.actor(named) if named else None

    def _stat(self, roll: RollDetail, name: str) -> int:
        if roll.actor is None:
            raise EntryFault(self._entry.index, f"reads the stat {name}, but has no character")
        return self._game.sheets.value(self._knowledge.actor(roll.actor), name, self._house)

    def _scene(self, side: CheckDetail | CheckSide, carried: int | None = None) -> Scene[Any]:
        return Scene(self._house, self._actor(side.against), carried)

    def _carried(self, check: CheckDetail) -> int | None:
        if (earlier := self._referent) is None:
            return None
        facts = earlier.data.facts()
        same_actor = facts.actor and check.actor and facts.actor.id == check.actor.id
        if earlier.kind is check.kind and earlier.dice and same_actor:
            return facts.total
        raise EntryFault(self._entry.index, f"carries over entry {earlier.index}, no roll of its character")

    def _check_sides(self, active: CheckSide, passive: CheckSide) -> None:
        rules, resist = self._game.checks, partial(self._game.checks.prepare_passive, active.given)
        for name, side, prepare in ("active", active, rules.prepare), ("passive", passive, resist):
            self._hold(
                f"{name}.given", side.given, prepare, self._actor(side.actor), side.request, self._scene(side)
            )

    def _check_attack(self, attack: AttackDetail) -> None:
        rules, asked = (
            self._game.combat,
            (attack.request, Exchange(self._house, len(attack.guards), attack.automatic)),
        )
        self._hold("strike", attack.strike, rules.prepare_strike, self._actor(attack.attacker), *asked)
        for place, guard in enumerate(attack.guards):
            target = self._actor(guard.target)
            self._hold(
                f"guards.{place}", guard, rules.prepare_guard, target, guard.ready, attack.strike, *asked
            )

    def _check_resolution(self, resolution: AttackResolvedDetail, referent: LogEntry) -> None:
        attack = referent.data
        assert isinstance(attack, AttackDetail) and attack.awaiting and self._game.decisions
        pending, decider = (attack.strike, attack.guards, attack.result), self._actor(attack.awaiting)
        decided = resolution.choice, decider, resolution.ready, self._house
        self._hold("given", resolution.given, self._game.decisions.prepare, pending, *decided)
