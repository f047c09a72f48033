"""Starting, changing and ending encounters, and passing the turn."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from rollbook.dice import play_roll
from rollbook.dice.source import Dice
from rollbook.errors import Conflict, Forbidden, InvalidInput, RuleViolation
from rollbook.log.details.encounters import (
    EncounterEndedDetail,
    EncounterStartedDetail,
    EncounterUpdatedDetail,
    Joiner,
    TurnStartedDetail,
)
from rollbook.log.details.rolls import NOTATION_VERSION
from rollbook.operations.play.turns import require_no_attack_waits_on, require_nothing_pending
from rollbook.referee.inputs import MOST_AT_ONCE, refuse_repeats
from rollbook.rules.encounters import EncounterState, join, leave, pass_turn, turn_in_this_round
from rollbook.runtime.reader import Reader
from rollbook.runtime.runner import GM, GM_OR_PLAYER, writes
from rollbook.runtime.tokens import new_id
from rollbook.runtime.writer import Writer
from rollbook.shapes import Bool, Id, Input, Int, Name
from rollbook.store import encounters
from rollbook.views.answers import encounter_recorded
from rollbook.views.encounters import Encounter, encounter_views
from rollbook.views.paging import Page, Paging, page_of


class CombatantInput(Input):
    """A character that joins an encounter."""

    character_id: Id
    """The character."""
    initiative: Int | None = None
    """By default it is rolled, by the house formula."""


Combatants = Annotated[tuple[CombatantInput, ...], Field(max_length=MOST_AT_ONCE)]


class InEncounter(Input):
    encounter_id: Id
    """The encounter."""


async def running(writer: Writer, encounter_id: str) -> EncounterState:
    """With its combatants loaded."""
    encounter = await writer.reader.encounter(encounter_id)
    if encounter.ended:
        raise Conflict(f'The encounter "{encounter.name}" has ended.', "encounterId")
    await writer.reader.load_characters(encounter.character_ids)
    return encounter


async def require_settled(writer: Writer, encounter: EncounterState) -> None:
    await require_nothing_pending(writer.reader, lambda pending: pending.encounter_id == encounter.id)


def _down(writer: Writer, encounter: EncounterState) -> set[str]:
    return {
        each
        for each in encounter.character_ids
        if writer.state.characters[each].is_down(writer.state.settings)
    }


def _passed(writer: Writer, encounter: EncounterState) -> EncounterState:
    budget = writer.reader.game.combat.budget(writer.state.settings.house)
    return pass_turn(encounter, _down(writer, encounter), budget)


def _with_a_turn(writer: Writer, encounter: EncounterState) -> EncounterState:
    """If it is nobody's turn, it becomes that of the first who can still act in this round."""
    if encounter.current_id:
        return encounter
    return turn_in_this_round(encounter, _down(writer, encounter)) or encounter


def _became(writer: Writer, encounter: EncounterState) -> dict[str, Any]:
    current = writer.state.characters[encounter.current_id].named if encounter.current_id else None
    return {"after": encounter, "current": current}


def start_next_turn(writer: Writer, encounter: EncounterState) -> None:
    writer.record(TurnStartedDetail(before=encounter, **_became(writer, _passed(writer, encounter))))


async def _muster(
    writer: Writer, encounter: EncounterState, joining: Sequence[CombatantInput], dice: Dice, field: str
) -> tuple[EncounterState, tuple[Joiner, ...]]:
    """Checks all who join, and only then rolls their initiative."""
    reader, house = writer.reader, writer.state.settings.house
    ids = [each.character_id for each in joining]
    refuse_repeats(ids, field)
    await reader.load_characters(ids)
    joiners = []
    for asked in joining:
        character = reader.known_character(asked.character_id, field)
        writer.bring_into_play(character, None, field)
        if character.encounter_id not in (None, encounter.id):
            raise RuleViolation(f"{character.name} is in another encounter, and must leave it first.", field)
        place = encounter.place_of(character.id)
        initiative = place.initiative if place and asked.initiative is None else asked.initiative
        roll = reader.game.combat.initiative(character.actor(), house) if initiative is None else None
        joiners.append(Joiner(character=character.named, initiative=initiative or 0, roll=roll))

    for position, joiner in enumerate(joiners):
        if joiner.roll:
            rolled = play_roll(joiner.roll, dice)
            joiners[position] = joiner.but(rolled=rolled, initiative=rolled.total)
        encounter = join(
            encounter, joiner.character.id, joiners[position].initiative, reader.game.combat.budget(house)
        )
    return encounter, tuple(joiners)


class StartEncounterInput(Input):
    """A fight to begin."""

    name: Name = "Encounter"
    """What to call it."""
    combatants: Annotated[Combatants, Field(min_length=1)]
    """Initiative is rolled in this order, and a tie goes to whoever is listed first."""


@writes(GM, encounter_recorded)
async def start_encounter(writer: Writer, request: StartEncounterInput) -> None:
    """Rolls initiative and begins the first turn. A hidden combatant becomes known by name."""
    dice = writer.dice()
    empty = EncounterState(id=new_id(), name=request.name)
    encounter, joiners = await _muster(writer, empty, request.combatants, dice, "combatants")
    became = _became(writer, _with_a_turn(writer, encounter))
    writer.record(
        EncounterStartedDetail(rules_version=NOTATION_VERSION, joiners=joiners, **became), dice=dice
    )


class UpdateEncounterInput(InEncounter):
    """A change of who is in a fight."""

    join: Combatants = ()
    """Adds a combatant, or sets the initiative of one that is there."""
    leave: Annotated[tuple[Id, ...], Field(max_length=MOST_AT_ONCE)] = ()
    """The ids of the characters that leave."""


@writes(GM, encounter_recorded)
async def update_encounter(writer: Writer, request: UpdateEncounterInput) -> None:
    """Lets combatants join, leave or change places. Nobody else's turn is skipped or repeated."""
    before = await running(writer, request.encounter_id)
    joining = [each.character_id for each in request.join]
    refuse_repeats([*request.leave, *joining], "leave" if request.leave else "join")
    if len({*before.character_ids, *joining}.difference(request.leave)) > MOST_AT_ONCE:
        raise InvalidInput(f"An encounter has at most {MOST_AT_ONCE} combatants.", "join")
    await writer.reader.load_characters(request.leave)
    leavers = [writer.reader.known_character(each, "leave") for each in request.leave]
    for leaver in leavers:
        if before.place_of(leaver.id) is None:
            raise RuleViolation(f"{leaver.name} is not in this encounter.", "leave")
    if before.current_id in request.leave:
        await require_settled(writer, before)
    elif leavers:
        await require_no_attack_waits_on(writer.reader, set(request.leave))

    dice = writer.dice()
    # Joining comes first, so that a newcomer is placed against the turn even of one who leaves.
    mustered, joiners = await _muster(writer, before, request.join, dice, "join")
    after = _with_a_turn(writer, leave(mustered, request.leave))
    if after.current_id is None and before.current_id in request.leave and after.order:
        after = _passed(writer, after)
    detail = EncounterUpdatedDetail(
        rules_version=NOTATION_VERSION,
        joiners=joiners,
        leavers=tuple(leaver.named for leaver in leavers),
        before=before,
        **_became(writer, after),
    )
    writer.record(detail, dice=dice)


class NextTurnInput(InEncounter):
    """The end of a turn."""

    current_id: Id | None = None
    """Whose turn the caller believes it is, so that two clicks cannot pass two turns."""


@writes(GM_OR_PLAYER, encounter_recorded)
async def next_turn(writer: Writer, request: NextTurnInput) -> None:
    """Passes the turn to the next combatant who is not down. A player may end their own character's turn."""
    encounter = await running(writer, request.encounter_id)
    if request.current_id not in (None, encounter.current_id):
        raise Conflict("The turn has passed already. Read the encounter again.", "currentId")
    current = writer.state.characters.get(encounter.current_id or "")
    if not writer.viewer.is_gm and not (current and writer.viewer.controls(current)):
        raise Forbidden("It is not your character's turn. Its owner or a GM may end it.")
    await require_settled(writer, encounter)
    start_next_turn(writer, encounter)


class EndEncounterInput(InEncounter):
    """A fight to end."""


@writes(GM, encounter_recorded)
async def end_encounter(writer: Writer, request: EndEncounterInput) -> None:
    """Ends an encounter. Wounds outlast it."""
    encounter = await running(writer, request.encounter_id)
    await require_settled(writer, encounter)
    writer.record(
        EncounterEndedDetail(before=encounter, **_became(writer, encounter.but(ended=True, current_id=None)))
    )


async def get_encounter(reader: Reader, request: InEncounter) -> Encounter:
    """One encounter."""
    return (await encounter_views(reader, [await reader.encounter(request.encounter_id)]))[0]


class EncountersQuery(Paging):
    ended: Bool | None = None
    """Only those that are over, or only those that are running."""


async def list_encounters(reader: Reader, request: EncountersQuery) -> Page[Encounter]:
    """The encounters, oldest first."""
    db, campaign_id = reader.db, reader.campaign_id
    found = await encounters.list_encounters(
        db, campaign_id, request.ended, request.after_number, request.size + 1
    )
    views = await encounter_views(reader, [encounter for _, encounter in found])
    cursors = [created for created, _ in found]
    return page_of(
        request, views, cursors, lambda: encounters.count_encounters(db, campaign_id, request.ended)
    )
