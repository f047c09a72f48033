"""What entries of other kinds set off in a game that has abilities: checks, changes by hand, and turns."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

from rollbook.campaign.access import change_audience
from rollbook.campaign.beats import Beat, BeatStep
from rollbook.campaign.changes import apply_effect
from rollbook.campaign.details.base import Detail
from rollbook.campaign.details.encounters import EncounterChange, TurnStartedDetail
from rollbook.campaign.details.rolls import CheckDetail, CheckSide, OpposedCheckDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.state import CharacterState, Exposure
from rollbook.games.custom.game import Game
from rollbook.games.custom.sheet_shapes import CustomValue
from rollbook.games.framework.encounters import EncounterState
from rollbook.games.framework.vitals import EffectPart
from rollbook.referee.effects.timers import TurnEdge, moment_of, turn_edges
from rollbook.referee.interpreter import changes, lines, moments
from rollbook.referee.interpreter.cues import Setting, cues_of
from rollbook.referee.interpreter.entries import bare_sequel, sequel
from rollbook.referee.interpreter.stage import Event, Stage, game_with_abilities, load_involved
from rollbook.referee.interpreter.throws import Throw
from rollbook.referee.interpreter.triggers import happen
from rollbook.referee.interpreter.withheld import record_withheld
from rollbook.referee.situation import Ruling, Situation


def after_changes(situation: Situation, before: CharacterState, written: Sequence[LogEntry]) -> Ruling:
    """Records what is set off by entries that have changed one character, since it was as `before`."""
    if (game := game_with_abilities(situation)) is None:
        return
    who, roll = before.id, roll_with_lines(game, written[0])
    effects = [each for entry in written for each in entry.data.facts().effects if each.character.id == who]
    if not (effects or roll or situation.claim):
        return
    for effect in (each for each in effects if each.part is EffectPart.UNDOING):
        before = apply_effect(before, effect, situation.settings)

    def script(stage: Stage) -> None:
        changes.raise_events(stage, before, effects)
        if roll:
            play_outcome(stage, who, roll)

    character = situation.state.characters[who]
    yield from sequel(
        situation,
        written[0].index,
        script,
        character.named,
        situation.encounter_of(character),
        change_audience(character),
    )


def roll_with_lines(game: Game, entry: LogEntry) -> CheckDetail | CheckSide | None:
    """Returns an entry's roll, if any outcome of its check has a `do`."""
    roll = entry.data.rolled if isinstance(entry.data, OpposedCheckDetail) else entry.data
    if not isinstance(roll, CheckDetail | CheckSide):
        return None
    return roll if any(each.do for each in game.checks.need(roll.given.key).outcomes) else None


def play_outcome(stage: Stage, who: str, roll: CheckDetail | CheckSide) -> None:
    """Plays the `do` of a check's outcome. The check's own entry has made its other changes."""
    given, result = roll.given, roll.result
    check = stage.game.ready(stage.game.checks.need(given.key))
    inputs = {
        each.key: CustomValue(name=each.key, dice=each.roll.expression)
        if each.roll
        else CustomValue(name=each.key, value=each.value)
        for each in given.inputs
    }
    throw = Throw.of(stage, who, None, check, given.tags, lambda: inputs)
    throw.recall(
        [BeatStep(name=each.name, value=each.value, terms=each.terms) for each in result.steps],
        result.outcome,
    )
    throw.scope.values["stat"] = given.stat_value or 0
    if throw.outcome:
        lines.play(stage, cues_of(throw.outcome.do, "outcome", Setting(throw.scope, who)))


def after_turn(
    situation: Situation,
    entry: LogEntry,
    before: EncounterState,
    ending: str | None,
) -> Ruling:
    """Plays the turns that an entry ended, passed over and began. `before` is from just before it.

    The secret part is left in the situation, for the caller to record.
    """
    after = situation.state.encounters[before.id]
    script = partial(play_turns, data=entry.data, after=after, edges=list(turn_edges(before, after, ending)))
    return bare_sequel(situation, entry.index, script, None, after)


def play_turns(stage: Stage, data: Detail, after: EncounterState, edges: Iterable[TurnEdge]) -> None:
    """Plays the joining, the new round, the turns and the leaving of an entry that left a fight `after`."""
    ids, before = after.character_ids, data.before if isinstance(data, EncounterChange) else None
    if not isinstance(data, TurnStartedDetail):
        for who in (each for each in ids if not (before and before.place_of(each))):
            happen(stage, Event(who, "fightstart"))
    is_new, moment = not before or after.round != before.round, moment_of(after, after.round)
    for edge in edges:
        if is_new and edge.moment == moment:
            moments.begin_round(stage, ids)
            is_new = False
        place = after.place_of(edge.bearer_id)
        if not (edge.begins and place and place.resumes and edge.moment == moment):
            moments.pass_edge(stage, edge, ids)
    moments.end_fight(stage, [each.id for each in getattr(data, "leavers", ())])


def play_opening(stage: Stage, character: CharacterState) -> None:
    stage.is_respite = change_audience(character) is None
    moments.rest(stage, "session", [character.id])


def after_opening(situation: Situation, index: int) -> Ruling:
    """Plays the opening of a play session for each character. The hidden come last, in sealed entries."""
    game = game_with_abilities(situation)
    if not (game and game.minds_sessions):
        return
    load_involved(situation, [each.id for each in situation.history.cast()])
    withheld: dict[str, list[Beat]] = {}
    for is_hidden in False, True:
        for character in _one_by_one(situation.state.characters):
            if (character.exposure is Exposure.HIDDEN) == is_hidden and (
                character.unknown or not character.archived
            ):
                own = partial(play_opening, character=character)
                yield from bare_sequel(
                    situation, index, own, character.named, None, change_audience(character)
                )
                withheld |= situation.withheld
    yield from record_withheld(situation, index, withheld)


def _one_by_one(characters: Mapping[str, CharacterState]) -> Iterator[CharacterState]:
    """Yields them by id, with those that a verifier learns of meanwhile."""
    ids: list[str] = []
    who = ""
    while True:
        ids = ids if len(ids) == len(characters) else sorted(characters)
        if (place := bisect_right(ids, who)) == len(ids):
            return
        who = ids[place]
        yield characters[who]


def play_ending(stage: Stage, encounter: EncounterState) -> None:
    stage.is_respite = True
    moments.end_fight(stage, encounter.character_ids)


def after_fight(situation: Situation, entry: LogEntry, encounter: EncounterState) -> Ruling:
    if game_with_abilities(situation):
        yield from sequel(situation, entry.index, partial(play_ending, encounter=encounter), None, encounter)
