"""Playing an entry's beats again without the request behind them."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import fields, replace
from types import MappingProxyType
from typing import Any, NoReturn, TypeVar, cast

from rollbook.base.errors import Refusal
from rollbook.campaign.access import Audience
from rollbook.campaign.beats import Beat, BeatKind, BeatStep
from rollbook.campaign.details.plays import (
    AbilityDetail,
    FollowUpDetail,
    Played,
    PlayedAttackDetail,
    PlayedEffectDetail,
    ReactionDetail,
    Shot,
    UseDetail,
)
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import intent_of
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState, State, Unknown
from rollbook.dice.source import ForcedDice, WrongDice
from rollbook.games.custom.scopes import Who, folded
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.sheets import SecretSheet
from rollbook.referee.interpreter.entries import prepared, with_requests
from rollbook.referee.interpreter.harm import reenact
from rollbook.referee.interpreter.sequels import play_outcome, roll_with_lines
from rollbook.referee.interpreter.shots import Volley
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.triggers import drain
from rollbook.referee.situation import Ruling, Situation

T = TypeVar("T")

_READING = BeatKind.ROLL, BeatKind.HARM, BeatKind.IMMUNE
_RENEWING = "refill", "recharge", "ending"
"""The rules that bring back what is missing and end what is over, which may well be nothing."""


def on_its_word(situation: Situation, told: PlayedEffectDetail, audience: Audience = None) -> Ruling:
    """Judges what a sealed entry set off: its dice and its harm, but not what it leaves out."""

    def script(stage: Stage) -> None:
        while beat := stage.next_told:
            stage.cause = beat.cause
            reenact(stage, beat)
        stage.events.clear()

    fields = {name: getattr(told, name) for name in ("actor", "follows", "encounter_id", "round")}
    return with_requests(
        situation, prepared(situation, PlayedEffectDetail, script, (), **fields)._replace(audience=audience)
    )


class Known(dict[str, CharacterState]):
    """Holds some characters, and has all others in doubt."""

    def __missing__(self, key: str) -> CharacterState:
        return next(iter(self.values())).but(id=key, unknown=Unknown.ALL)


def _meant(effect: LoggedEffect) -> list[object]:
    """Returns an effect's intent in a form that compares alike, whether or not a limit cut it short."""
    change = intent_of(effect)
    values = (getattr(change, each.name) for each in fields(change))
    return [set(each) if isinstance(each, list | tuple) else each for each in values]


class _WithoutBonuses:
    """Stands for a figure in doubt. Every roll asks for both parties' bonuses, and all else stays sealed."""

    bonuses: Mapping[str | None, object] = MappingProxyType({})

    def __getattr__(self, name: str) -> NoReturn:
        raise SecretSheet


class _Apart(Stage):
    """A copy of a stage, on which one party's roll can be worked out without the other's sheet."""

    def __init__(self, stage: Stage, dice: ForcedDice) -> None:
        super().__init__(stage.situation, deepcopy(dice), stage.claim)
        self.characters, self.beats = dict(stage.characters), list(stage.beats)

    def who(self, character_id: str | None) -> Who | None:
        in_doubt = character_id and self.in_doubt(character_id)
        return cast(Who, _WithoutBonuses) if in_doubt else super().who(character_id)


def _rolled_again(stage: Stage, dice: ForcedDice, played: UseDetail, beat: Beat) -> object:
    """Returns what decides the effects of a shot's roll or its reaction's, played on a copy of the stage."""
    rule = re.fullmatch(r"roll\.(\d+)|reaction\.(\d+)\.roll", beat.rule)
    if not rule or (stage.in_doubt(beat.character.id) and (not beat.other or stage.in_doubt(beat.other.id))):
        return ()
    place, standing = int(rule[1] or rule[2]), tuple(each for each in beat.steps if each.kept)
    told = {each.rule: each for each in (*played.beats, beat.but(steps=standing))}
    taken = next((each.reaction for each in stage.beats if each.rule == f"reaction.{place}"), None)
    roll, answer = (told.get(each, beat) for each in (f"roll.{place}", f"reaction.{place}.roll"))
    shot = Shot(
        place=place,
        target=played.use.targets[place],
        steps=roll.steps,
        reaction=taken,
        reaction_steps=answer.steps,
        reaction_outcome=answer.outcome,
    )
    with suppress(WrongDice, Refusal, SecretSheet):
        volley = Volley(_Apart(stage, dice), played.use)
        if throw := volley.throw(shot) if rule[1] else taken and volley.reaction_throw(shot):
            again = throw.roll(beat.rule)
            amounts = (each.damage for each in throw.check.lines[again.outcome or ""] if each.damage)
            read = folded(name for each in amounts for name in each.names)
            drawn = sum(len(term.dice) for each in again.steps for term in each.terms)
            return again.outcome, drawn, [each.value for each in again.steps if fold_name(each.name) in read]
    return None


class _Noting(Stage):
    """Notes what decides the lines that are no trigger's: each `when` and each amount."""

    noted: list[object]

    def encounter_of(self, character_id: str) -> NoReturn:
        """It is not known, so prices and reactions are taken on the entry's word."""
        raise SecretSheet

    actions_left = encounter_of

    def unless_sealed(self, work_out: Callable[[], T], told: Callable[[], T]) -> T:
        if isinstance(found := super().unless_sealed(work_out, told), bool) and not self.cause:
            self.noted.append(found)
        return found

    def roll(self, name: str, amount: int | str, **more: Any) -> BeatStep:
        step = super().roll(name, amount, **more)
        if "." in name and not self.cause:  # A line's step is named by its rule.
            self.noted.append((name, step.value))
        return step


def _play_again(stage: Stage, played: Played) -> None:
    situation = stage.situation
    if isinstance(played, FollowUpDetail) and played.settled:
        last = max(place for place, each in enumerate(played.beats) if each.rule == "roll.0")
        for beat in played.beats[:last]:
            stage.cause = beat.cause
            reenact(stage, beat)
        stage.cause, volley = None, Volley(stage, played.use)
        stage.events.clear()
        kept = {step.name: step for each in stage.earlier_rolls for step in each.steps if step.kept}
        volley.end(*volley.judged(played.settled), kept)
    elif isinstance(played, ReactionDetail):
        first = cast(UseDetail, situation.entry(played.index).entry.data)
        Volley(stage, played.use).resume(first.waiting, played.reaction)
    elif isinstance(played, AbilityDetail | PlayedAttackDetail):
        Volley(stage, played.use, automatic=getattr(played, "automatic", False)).play()
    elif isinstance(played, PlayedEffectDetail) and played.actor and played.follows and not played.withheld:
        roll = roll_with_lines(stage.game, situation.entry(played.follows).entry)
        if roll:
            play_outcome(stage, played.actor.id, roll)


def _lines_of(start: Stage, entry: LogEntry, played: Played) -> object:
    """Returns what decides the lines of an entry's use or outcome, with the checks that they roll."""
    stage = _Noting(start.situation, ForcedDice(entry.dice), played)
    stage.noted, stage.earlier_rolls = [], list(start.earlier_rolls)
    with suppress(WrongDice, Refusal):
        _play_again(stage, played)
    return stage.noted, [each.outcome for each in stage.beats if each.kind is BeatKind.ROLL]


def course_of(
    situation: Situation, settings: CampaignSettings, entry: LogEntry, character: CharacterState
) -> object:
    """Returns what decides an entry's course for one character, if that character had been so at the time.

    Its blows, triggers, rolls and lines are played again. What also reads the other party's sheet cannot be,
    so any condition that the game knows counts.
    """
    played = entry.data
    assert isinstance(played, Played)
    then = replace(
        situation, state=State(settings, characters=Known({character.id: character})), claim=played
    )
    stage, rolls = Stage(then, dice := ForcedDice(entry.dice), played), []
    stage.earlier_rolls = [each for each in played.beats if any(step.kept for step in each.steps)]
    lines = _lines_of(stage, entry, played) if situation.version >= 4 else None
    with suppress(WrongDice, Refusal):
        while beat := stage.next_told:
            if beat.cause:
                drain(stage)
            if beat is stage.next_told:
                stage.cause = beat.cause
                if situation.version >= 4 and isinstance(played, UseDetail) and not beat.cause:
                    rolls.append(_rolled_again(stage, dice, played, beat))
                reenact(stage, beat)
        drain(stage)
    course = [
        (each.kind, each.rule, each.total, each.effect and _meant(each.effect))
        for each in stage.beats
        if each.kind is not BeatKind.CHANGE
        or (each.cause and each.character.id == character.id and each.rule not in _RENEWING)
    ]
    course += [
        (each.kind, each.rule, None, each.effect and _meant(each.effect))
        for each in stage.withheld.get(character.id, ())
    ]
    parties = (
        one for each in played.beats if each.kind in _READING for one in (each.character, each.other) if one
    )
    if character.id not in (each.id for each in parties):
        return course, lines
    known = {each for each in character.conditions if stage.game.conditions.find(each)}
    terms = {
        (each.name, each.value, each.modifier) for each in character.terms if each.value or each.modifier
    }
    return (
        course,
        lines,
        rolls,
        known,
        terms,
        character.dossier.sheet,
        character.is_down(settings) and played.facts().actor_id == character.id,
    )
