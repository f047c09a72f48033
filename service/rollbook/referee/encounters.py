"""Starting, changing and ending encounters, and passing the turn."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

from pydantic import Field

from rollbook.dice import play_roll
from rollbook.dice.source import Dice
from rollbook.errors import Conflict, Forbidden, InvalidInput, RuleViolation
from rollbook.language import Phrase
from rollbook.log.details.encounters import (
    EncounterEndedDetail,
    EncounterStartedDetail,
    EncounterUpdatedDetail,
    Joiner,
    TurnStartedDetail,
)
from rollbook.referee.inputs import MOST_AT_ONCE, refuse_repeats
from rollbook.referee.permissions import bring_into_play
from rollbook.referee.situation import Prepared, Ruling, Situation, without_dice
from rollbook.referee.turns import is_down, require_no_attack_waits_on, require_settled
from rollbook.rules.encounters import EncounterState, join, leave, pass_turn, turn_in_this_round
from rollbook.shapes import Id, Input, Int, Name

_ENDED = Phrase('The encounter "{name}" has ended.', "Столкновение «{name}» уже закончилось.")
_ELSEWHERE = Phrase(
    "{name} is in another encounter, and must leave it first.",
    "{name} участвует в другом столкновении. Сначала выведите персонажа оттуда.",
)
_TOO_MANY = Phrase(
    "An encounter has at most {most} combatants.", "В столкновении не больше {most} участников."
)
NOT_IN_IT = Phrase("{name} is not in this encounter.", "{name} не участвует в этом столкновении.")
_PASSED = Phrase(
    "The turn has passed already. Read the encounter again.", "Ход уже передан. Обновите столкновение."
)
_NOT_YOUR_TURN = Phrase(
    "It is not your character's turn. Its owner or a GM may end it.",
    "Сейчас ходит не ваш персонаж. Закончить ход может его владелец или ведущий.",
)


class CombatantInput(Input):
    """A character that joins an encounter."""

    character_id: Id
    """The character that joins."""
    initiative: Int | None = None
    """Its initiative. By default it is rolled, by the house formula."""


Combatants = Annotated[tuple[CombatantInput, ...], Field(max_length=MOST_AT_ONCE)]


class InEncounter(Input):
    encounter_id: Id
    """The encounter's id."""


def running(now: Situation, encounter_id: str) -> EncounterState:
    """Returns an encounter that has not ended, and loads its combatants."""
    encounter = now.encounter(encounter_id)
    if encounter.ended:
        raise Conflict(_ENDED, "encounterId", name=encounter.name)
    now.history.load_characters(encounter.character_ids)
    return encounter


def _down(now: Situation, encounter: EncounterState) -> set[str]:
    def passed_over(character_id: str) -> bool:
        return is_down(now, character_id, lambda told: told.after.current_id != character_id)

    return set(filter(passed_over, encounter.character_ids))


def _passed(now: Situation, encounter: EncounterState) -> EncounterState:
    return pass_turn(encounter, _down(now, encounter), now.game.combat.budget(now.house))


def _with_a_turn(now: Situation, encounter: EncounterState) -> EncounterState:
    """If it is nobody's turn, gives it to the first who can still act in this round."""
    if encounter.current_id:
        return encounter
    return turn_in_this_round(encounter, _down(now, encounter)) or encounter


def _became(now: Situation, encounter: EncounterState) -> dict[str, Any]:
    current = now.state.characters[encounter.current_id].named if encounter.current_id else None
    return {"after": encounter, "current": current}


def start_next_turn(now: Situation, encounter: EncounterState) -> Ruling:
    yield without_dice(TurnStartedDetail(before=encounter, **_became(now, _passed(now, encounter))))


def _muster(
    now: Situation, encounter: EncounterState, joining: Sequence[CombatantInput], field: str
) -> Callable[[Dice], tuple[EncounterState, tuple[Joiner, ...]]]:
    """Checks all who join. Returns the function that rolls their initiative and places them."""

    def prepare(position: int, asked: CombatantInput) -> Joiner:
        character = now.character(asked.character_id, field)
        bring_into_play(now, character, None, field)
        if character.encounter_id not in (None, encounter.id):
            raise RuleViolation(_ELSEWHERE, field, name=character.name)
        place = encounter.place_of(character.id)
        initiative = place.initiative if place and asked.initiative is None else asked.initiative
        if initiative is not None:
            return Joiner(character=character.named, initiative=initiative)
        roll = now.unless_sealed(
            lambda: now.game.combat.initiative(now.actor(character), now.house),
            lambda told: told.joiners[position].roll,
        )
        return Joiner(character=character.named, initiative=0, roll=roll)

    def play(dice: Dice) -> tuple[EncounterState, tuple[Joiner, ...]]:
        after, joiners, budget = encounter, [], now.game.combat.budget(now.house)
        for joiner in prepared:
            if joiner.roll:
                rolled = play_roll(joiner.roll, dice)
                joiner = joiner.but(rolled=rolled, initiative=rolled.total)
            joiners.append(joiner)
            after = join(after, joiner.character.id, joiner.initiative, budget)
        return after, tuple(joiners)

    ids = [each.character_id for each in joining]
    refuse_repeats(ids, field)
    now.history.load_characters(ids)
    prepared = [prepare(*each) for each in enumerate(joining)]
    return play


class StartEncounterInput(Input):
    """A fight to begin."""

    name: Name = "Encounter"
    """What to call it."""
    combatants: Annotated[Combatants, Field(min_length=1)]
    """Initiative is rolled in this order, and a tie goes to whoever is listed first."""


def start_encounter(now: Situation, request: StartEncounterInput) -> Ruling:
    """Rolls initiative and begins the first turn. A hidden combatant becomes known by name."""
    muster = _muster(
        now, EncounterState(id=now.new_id(), name=request.name), request.combatants, "combatants"
    )

    def play(dice: Dice) -> EncounterStartedDetail:
        encounter, joiners = muster(dice)
        became = _became(now, _with_a_turn(now, encounter))
        return EncounterStartedDetail(rules_version=now.notation_version, joiners=joiners, **became)

    yield Prepared(play)


class UpdateEncounterInput(InEncounter):
    """A change of who is in a fight."""

    join: Combatants = ()
    """Adds a combatant, or sets the initiative of one that is there."""
    leave: Annotated[tuple[Id, ...], Field(max_length=MOST_AT_ONCE)] = ()
    """The ids of the characters that leave."""


def update_encounter(now: Situation, request: UpdateEncounterInput) -> Ruling:
    """Lets combatants join, leave or change places. Nobody else's turn is skipped or repeated."""
    before = running(now, request.encounter_id)
    joining = [each.character_id for each in request.join]
    refuse_repeats([*request.leave, *joining], "leave" if request.leave else "join")
    if len({*before.character_ids, *joining}.difference(request.leave)) > MOST_AT_ONCE:
        raise InvalidInput(_TOO_MANY, "join", most=MOST_AT_ONCE)
    now.history.load_characters(request.leave)
    leavers = tuple(now.character(each, "leave").named for each in request.leave)
    for leaver in leavers:
        if before.place_of(leaver.id) is None:
            raise RuleViolation(NOT_IN_IT, "leave", name=leaver.name)
    if before.current_id in request.leave:
        require_settled(now, before)
    elif leavers:
        require_no_attack_waits_on(now, request.leave)
    muster = _muster(now, before, request.join, "join")

    def play(dice: Dice) -> EncounterUpdatedDetail:
        # Joining comes first, so that a newcomer is placed against the turn even of one who leaves.
        mustered, joiners = muster(dice)
        after = _with_a_turn(now, leave(mustered, request.leave))
        if after.current_id is None and before.current_id in request.leave and after.order:
            after = _passed(now, after)
        return EncounterUpdatedDetail(
            rules_version=now.notation_version,
            joiners=joiners,
            leavers=leavers,
            before=before,
            **_became(now, after),
        )

    yield Prepared(play)


class NextTurnInput(InEncounter):
    """The end of a turn."""

    current_id: Id | None = None
    """Whose turn the caller believes it is, so that two clicks cannot pass two turns."""


def next_turn(now: Situation, request: NextTurnInput) -> Ruling:
    """Passes the turn to the next combatant who is not down. A player may end their own character's turn."""
    encounter = running(now, request.encounter_id)
    if request.current_id not in (None, encounter.current_id):
        raise Conflict(_PASSED, "currentId")
    current = now.state.characters.get(encounter.current_id or "")
    if not now.viewer.is_gm and not (current and now.viewer.controls(current)):
        raise Forbidden(_NOT_YOUR_TURN)
    require_settled(now, encounter)
    return start_next_turn(now, encounter)


class EndEncounterInput(InEncounter):
    """A fight to end."""


def end_encounter(now: Situation, request: EndEncounterInput) -> Ruling:
    """Ends an encounter. Wounds outlast it."""
    encounter = running(now, request.encounter_id)
    require_settled(now, encounter)
    ended = encounter.but(ended=True, current_id=None)
    yield without_dice(EncounterEndedDetail(before=encounter, **_became(now, ended)))
