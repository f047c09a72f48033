"""Making an entry of what is played on a stage, and the requests for checks that it calls for."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import Any

from rollbook.campaign.access import Audience, Visibility
from rollbook.campaign.details.plays import Played, PlayedEffectDetail
from rollbook.campaign.details.rolls import CheckRequestedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.dice.source import Dice, EntryDice, TypedFaces
from rollbook.games.custom.values import values_of
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.sheets import Named
from rollbook.referee.effects.zeros import possible_zeros
from rollbook.referee.interpreter.stage import Stage
from rollbook.referee.interpreter.triggers import finish
from rollbook.referee.interpreter.withheld import record_withheld, withheld_beats
from rollbook.referee.situation import Prepared, Ruling, Situation, Zeros, whereabouts, without_dice
from rollbook.referee.ways_back import id_of

Script = Callable[[Stage], Mapping[str, Any] | None]
"""Plays on a stage, and returns the fields of its entry that only the play can tell."""


class _Rolls(Exception):
    pass


class _NoDice:
    def begin(self) -> None:
        pass

    def draw(self, sides: int) -> int:
        raise _Rolls


def dry_stage(situation: Situation) -> Stage:
    """Returns a stage for working things out before the first die."""
    return Stage(
        situation, _NoDice(), situation.claim if isinstance(situation.claim, Played) else None, strict=True
    )


def _detail(stage: Stage, shape: type[Played], script: Script, fields: Mapping[str, Any]) -> Played:
    played = script(stage) or {}
    finish(stage)
    stage.situation.withheld = withheld_beats(stage)
    return shape(
        beats=tuple(stage.beats), spent=stage.spent, **stage.situation.system_fields, **fields, **played
    )


def prepared(
    situation: Situation, shape: type[Played], script: Script, ids: Iterable[str], **fields: Any
) -> Prepared:
    """Prepares an entry. If one of its characters lacks a stat, a rehearsal refuses a play that reads it."""
    stage = dry_stage(situation)
    sheets = (
        values_of(stage.character(each).dossier.sheet, stage.game) for each in ids if situation.claim is None
    )
    if not all(each.is_whole for each in sheets):
        for face in min, max:
            script(Stage(situation, EntryDice(TypedFaces(), partial(face, 1)), strict=True))
    return Prepared(lambda dice: _detail(Stage(situation, dice, stage.claim), shape, script, fields))


def with_requests(situation: Situation, first: Prepared) -> Ruling:
    """Records an entry, then a request for each check that its beats ask for, and then its secret part."""
    situation.withheld = {}
    entry = yield first
    yield from _requests(situation, entry)
    yield from record_withheld(situation, entry.index, situation.withheld)


def _requests(situation: Situation, entry: LogEntry) -> Ruling:
    for beat in entry.data.beats if isinstance(entry.data, Played) else ():
        if beat.asked and beat.title:
            request = CheckRequestedDetail(
                system=situation.game.id,
                characters=(beat.character,),
                request=beat.asked,
                subjects=(beat.title,),
                answered_as=Visibility.PUBLIC if entry.audience is None else Visibility.PRIVATE,
                follows=entry.index,
                asked_while=beat.asked_while,
                encounter_id=entry.data.facts().encounter_id,
                round=entry.data.facts().round,
            )
            yield without_dice(request, entry.audience)


def sequel(
    situation: Situation,
    cause: int,
    script: Script,
    actor: Named | None,
    encounter: EncounterState | None,
    audience: Audience = None,
) -> Ruling:
    """Records all that an entry sets off, and then the secret part of that."""
    yield from bare_sequel(situation, cause, script, actor, encounter, audience)
    yield from record_withheld(situation, cause, situation.withheld)


def bare_sequel(
    situation: Situation,
    cause: int,
    script: Script,
    actor: Named | None,
    encounter: EncounterState | None,
    audience: Audience = None,
) -> Ruling:
    """Records all that an entry sets off, in one more entry, unless that is nothing.

    What it keeps back is left in the situation, for the caller to record.
    """
    claim = (
        situation.claim
        if isinstance(situation.claim, PlayedEffectDetail)
        and not situation.claim.withheld
        and (situation.claim.follows, id_of(situation.claim.actor)) == (cause, id_of(actor))
        else None
    )
    fields = {"actor": actor, "follows": cause, **whereabouts(encounter)}

    def play(dice: Dice) -> Played:
        stage = Stage(situation, dice, claim)
        stage.is_public = audience is None
        return _detail(stage, PlayedEffectDetail, script, fields)

    if situation.version == 3:
        # Whether anything is set off can depend on a value of 0, which a verifier has to guess.
        guesses = possible_zeros(situation.state, [actor.id] if actor else [], fields.get("encounter_id"))
        if (claim and claim.beats) or not _can_be_idle(situation, play, guesses):
            yield from _requests(situation, (yield Prepared(play, audience)))
        return
    try:
        detail = play(_NoDice())
    except _Rolls:
        yield from _requests(situation, (yield Prepared(play, audience)))
    else:
        if detail.beats:
            yield from _requests(situation, (yield without_dice(detail, audience)))


def _can_be_idle(situation: Situation, play: Callable[[Dice], Played], guesses: Iterable[Zeros]) -> bool:
    """Returns whether a play has no beats, as things stand or with one of the guesses."""
    supposed = situation.zeros
    try:
        for zeros in chain([supposed], guesses):
            situation.zeros = zeros
            with suppress(_Rolls):
                if not play(_NoDice()).beats:
                    return True
        return False
    finally:
        situation.zeros = supposed
