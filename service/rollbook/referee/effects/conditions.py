"""Giving conditions, and what they do as turns begin and end."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from rollbook.base.errors import InvalidInput, at
from rollbook.base.language import Phrase
from rollbook.base.shapes import INT_MAX, Input, Int, Name, Notation
from rollbook.campaign.details.effects import EffectCause, EffectDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.state import CharacterState, Unknown
from rollbook.dice import Roll, play_roll, prepare_roll
from rollbook.dice.source import Dice
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.names import fold_name, refuse_twins
from rollbook.games.framework.vital_rules import key_among
from rollbook.games.framework.vitals import Change, ConditionTerms
from rollbook.referee.effects.consequences import among, real_effects
from rollbook.referee.effects.resources import stats_of
from rollbook.referee.effects.timers import TurnEdge, counting, due_to_count, due_to_tick, moment_of, ticking
from rollbook.referee.situation import Prepared, Ruling, Situation, whereabouts, without_dice

MOST_CONDITIONS = 50
TOO_MANY = Phrase("A character has at most {most} conditions.", "У персонажа не больше {most} состояний.")


class ConditionInput(Input):
    """A condition to give. A second giving replaces the first, except in a game that has abilities."""

    name: Name
    """Its name. `unconscious` and `dead`, in either language, put its bearer down."""
    rounds: Annotated[int, Field(strict=True, ge=1, le=INT_MAX)] | None = None
    """How many of the bearer's turns it lasts. By default it lasts until it is removed."""
    modifier: Int = 0
    """What it adds to the bearer's checks, attacks and defences."""
    each_turn: Notation | None = None
    """What it adds to the bearer's life as its turn begins: `-d4` is a poison."""
    value: Int | None = None
    """Its value, as in "frightened 2"."""


Conditions = Annotated[tuple[ConditionInput, ...], Field(max_length=MOST_CONDITIONS)]


def condition_key(situation: Situation, name: str) -> str:
    return key_among(situation.settings.conditions, name) if situation.version > 1 else name


def read_conditions(
    situation: Situation,
    asked: Sequence[ConditionInput],
    source: CharacterState | None,
    told: Callable[[Any], Iterable[ConditionTerms]],
) -> tuple[ConditionTerms, ...]:
    """Returns their terms, with the source's stats fixed in them. `told` finds those in an entry."""

    def each_turn(name: str, text: str) -> Roll | None:
        return situation.unless_sealed(
            lambda: prepare_roll(text, stats_of(situation, source)).but(expression=text.strip()),
            lambda claim: among(told(claim), [name])[0].each_turn,
        )

    refuse_twins(
        (each.name for each in asked), "conditions", lambda name: fold_name(condition_key(situation, name))
    )
    terms = []
    for place, each in enumerate(asked):
        name = condition_key(situation, each.name)
        with at(f"conditions.{place}.eachTurn"):
            roll = each_turn(name, each.each_turn) if each.each_turn else None
        terms.append(
            ConditionTerms(
                name=name,
                given_at=situation.history.next_index(),
                rounds=each.rounds,
                modifier=each.modifier,
                each_turn=roll,
                value=each.value,
            )
        )
    return tuple(map(situation.with_zero, terms))


def giving(
    situation: Situation, bearer: CharacterState, terms: Sequence[ConditionTerms], field: str
) -> Change:
    """Returns the change that gives them. One that is given in its bearer's turn outlasts that turn."""
    names = [each.name for each in terms]
    held = {*map(fold_name, bearer.conditions)}
    if (
        len(held.union(map(fold_name, names))) > max(MOST_CONDITIONS, len(held))
        and Unknown.WOUNDS not in bearer.unknown
    ):
        raise InvalidInput(TOO_MANY, field, most=MOST_CONDITIONS)
    encounter = situation.encounter_of(bearer) if terms else None
    if encounter and encounter.current_id == bearer.id:
        terms = [each.but(counted_in=moment_of(encounter, encounter.round)) for each in terms]
    return Change(
        added_conditions=names, condition_terms=terms, per_giving=bool(names) and keeps_givings(situation)
    )


def keeps_givings(situation: Situation) -> bool:
    """Returns whether each giving of a condition lasts by itself. Otherwise the latest replaces the rest."""
    return situation.version >= 4 and situation.settings.has_abilities


@dataclass(frozen=True)
class Upkeep:
    """What conditions do because of one entry that passed the turn."""

    situation: Situation
    entry: LogEntry
    encounter: EncounterState
    """As that entry left it."""

    def _terms(self, bearer_id: str, cause: EffectCause) -> tuple[ConditionTerms, ...]:
        def told(claim: Any) -> tuple[ConditionTerms, ...]:
            fits = isinstance(claim, EffectDetail) and (claim.cause, claim.facts().actor_id) == (
                cause,
                bearer_id,
            )
            return claim.conditions if fits else ()

        self.situation.expect_sequel(self.entry.index)
        return self.situation.unless_sealed(
            lambda: self.situation.state.characters[bearer_id].followed().terms, told
        )

    def _detail(self, bearer_id: str, cause: EffectCause, change: Change, **more: Any) -> EffectDetail:
        return EffectDetail(
            cause=cause,
            actor=self.situation.state.characters[bearer_id].named,
            follows=self.entry.index,
            effects=real_effects(self.situation, [(bearer_id, change)]),
            **self.situation.system_fields,
            **whereabouts(self.encounter),
            **more,
        )

    def play(self, edge: TurnEdge) -> Ruling:
        """Takes a round off each condition that is due and, as a turn begins, rolls each `eachTurn`."""
        bearer_id, version = edge.bearer_id, self.situation.version
        if due := due_to_count(self._terms(bearer_id, EffectCause.TURN_ENDS), edge, version):
            change = counting(due, edge)
            yield without_dice(self._detail(bearer_id, EffectCause.TURN_ENDS, change, conditions=tuple(due)))
        while edge.begins and (
            due := due_to_tick(self._terms(bearer_id, EffectCause.TURN_BEGINS), edge.moment, version)
        ):
            yield Prepared(partial(self._tick, edge, due[0]))

    def _tick(self, edge: TurnEdge, terms: ConditionTerms, dice: Dice) -> EffectDetail:
        assert terms.each_turn
        rolled = play_roll(terms.each_turn, dice)
        return self._detail(
            edge.bearer_id,
            EffectCause.TURN_BEGINS,
            ticking(terms, edge.moment, rolled.total),
            roll=terms.each_turn,
            rolled=rolled,
            conditions=(terms,),
        )


def input_for(terms: ConditionTerms) -> ConditionInput:
    """Returns the input that gives a condition on these terms."""
    each_turn = terms.each_turn.expression if terms.each_turn else None
    return ConditionInput(
        name=terms.name, rounds=terms.rounds, value=terms.value, modifier=terms.modifier, each_turn=each_turn
    )
