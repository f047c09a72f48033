"""Starting, changing and ending encounters, and passing the turn."""

from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import Field

from rollbook.base.errors import InvalidInput, RuleViolation
from rollbook.base.language import Phrase
from rollbook.base.shapes import Bool, Id, Name
from rollbook.campaign.details.encounters import (
    EncounterEndedDetail,
    EncounterStartedDetail,
    EncounterUpdatedDetail,
    Joiner,
    Muster,
)
from rollbook.dice import Roll, play_roll
from rollbook.dice.source import Dice
from rollbook.games.framework.encounters import EncounterState, join, leave, restart
from rollbook.referee.combat.joining import TOO_MANY, CombatantInput, Combatants, Joining
from rollbook.referee.combat.passing import (
    InEncounter,
    became,
    has_acted,
    passed,
    running,
    upkeep,
    with_a_turn,
)
from rollbook.referee.effects.timers import ended_by_leaving
from rollbook.referee.inputs import MOST_AT_ONCE, Revealing, RollingForAll, refuse_repeats
from rollbook.referee.interpreter.sequels import after_fight
from rollbook.referee.interpreter.stage import game_with_abilities, load_involved
from rollbook.referee.permissions import GM, bring_into_play, own_character, require_role, take_gm_dice_from
from rollbook.referee.situation import Prepared, Ruling, Situation, without_dice
from rollbook.referee.turns import budgets, require_no_attack_waits_on, require_settled
from rollbook.referee.ways_back import Again, way_back

_UNNAMED = Phrase("Encounter", "Бой")
_ONLY_LEAVING = Phrase(
    "do more here than take their own character out", "делать здесь что-то, кроме вывода своего персонажа"
)
_BEGUN = Phrase(
    "Somebody has acted in this round, so it cannot begin again.",
    "В этом раунде уже действовали, и начать его заново нельзя.",
)

_ELSEWHERE = Phrase(
    "{name} is in another encounter, and must leave it first.",
    "{name} участвует в другом столкновении. Сначала выведите персонажа оттуда.",
)
NOT_IN_IT = Phrase("{name} is not in this encounter.", "{name} не участвует в этом столкновении.")


def _deck(cards: int, encounter: EncounterState, joiners: Sequence[Joiner]) -> list[int]:
    """Returns the initiative cards that nobody holds. There are enough for all who fight."""
    held = {place.character_id: place.initiative for place in encounter.order}
    held |= {each.character.id: 0 if each.drawn else each.initiative for each in joiners}
    return sorted(set(range(1, max(cards, len(held)) + 1)).difference(held.values()))


def _muster(
    situation: Situation,
    encounter: EncounterState,
    joining: Joining,
    field: str,
    anew: bool = False,
) -> Callable[[Dice], tuple[EncounterState, tuple[Joiner, ...]]]:
    """Checks all who join. Returns the function that rolls their initiative and places them."""

    def prepare(position: int, asked: CombatantInput) -> Joiner:
        if not (character := joining.copies.get(asked.character_id)):
            character = situation.character(asked.character_id, field)
            bring_into_play(situation, character, None, field)
        if character.encounter_id not in (None, encounter.id):
            raise RuleViolation(_ELSEWHERE, field, name=character.name)
        place = encounter.place_of(character.id)
        initiative = place.initiative if place and asked.initiative is None and not anew else asked.initiative
        told = situation.claim.joiners[position] if isinstance(situation.claim, Muster) else None
        joiner = Joiner(
            character=character.named,
            initiative=initiative or 0,
            side=asked.side,
            surprised=asked.surprised,
            copied=_is_copied(situation, told) if told else character.id in joining.copies,
        )
        if initiative is not None:
            return joiner
        if cards:
            return joiner.but(drawn=True)
        roll = situation.unless_sealed(
            lambda: situation.game.combat.initiative(situation.actor(character), situation.setup),
            lambda told: told.joiners[position].roll,
        )
        return joiner.but(roll=roll)

    def play(dice: Dice) -> tuple[EncounterState, tuple[Joiner, ...]]:
        after, joiners, deck = encounter, [], _deck(cards, encounter, prepared)
        for joiner in prepared:
            if joiner.drawn:
                rolled = play_roll(roll := Roll(expression=f"1d{len(deck)}", values=()), dice)
                joiner = joiner.but(roll=roll, rolled=rolled, initiative=deck.pop(rolled.total - 1))
            elif joiner.roll:
                rolled = play_roll(joiner.roll, dice)
                joiner = joiner.but(rolled=rolled, initiative=rolled.total)
            joiners.append(joiner)
            marks = {name: value for name in ("side", "surprised") if (value := getattr(joiner, name))}
            after = join(after, joiner.character.id, joiner.initiative, budgets(situation), **marks)
        return after, tuple(joiners)

    ids = [each.character_id for each in joining.combatants if each.character_id not in joining.copies]
    refuse_repeats(ids, field)
    load_involved(situation, ids)
    cards = (game.file.cards or 0) if (game := game_with_abilities(situation)) else 0
    prepared = [prepare(*each) for each in enumerate(joining.combatants)]
    return play


def _is_copied(situation: Situation, told: Joiner) -> bool:
    """Takes an entry's word, unless the joiner is known to be no copy. Its creation is judged by itself."""
    character = situation.state.characters[told.character.id]
    if character.unknown or not told.copied:
        return told.copied
    return situation.unless_sealed(
        lambda: bool(getattr(situation.entry(character.created).entry.data, "copied_from", None)),
        lambda _: True,
    )


class StartEncounterInput(RollingForAll, Revealing):
    """A fight to begin."""

    name: Name = _UNNAMED.en
    """What to call it. The default is worded in the campaign's language."""
    combatants: Annotated[Combatants, Field(min_length=1)]
    """Initiative is rolled in this order, and a tie goes to whoever is listed first."""


def start_encounter(situation: Situation, request: StartEncounterInput) -> Ruling:
    """Rolls initiative and begins the first turn. A hidden combatant needs `reveal`, or a `count`."""
    take_gm_dice_from(situation, request)
    unnamed = request.name == _UNNAMED.en and situation.version > 1
    game = game_with_abilities(situation)
    empty = EncounterState(
        id=situation.new_id(),
        name=_UNNAMED(situation.settings.language) if unnamed else request.name,
        lowest_first=bool(game and game.file.order == "lowest"),
    )
    joining = Joining(situation, request.combatants, "combatants")
    muster, mustered = _muster(situation, empty, joining, "combatants"), empty

    def play(dice: Dice) -> EncounterStartedDetail:
        nonlocal mustered
        mustered, joiners = muster(dice)
        after = became(situation, with_a_turn(situation, mustered))
        return EncounterStartedDetail(rules_version=situation.notation_version, joiners=joiners, **after)

    yield from (each for each in joining.creations)
    entry = yield Prepared(play, main=True)
    yield from upkeep(situation, entry, mustered)


class UpdateEncounterInput(RollingForAll, Revealing, InEncounter):
    """A change of who is in a fight."""

    join: Combatants = ()
    """Adds a combatant, or sets the initiative of one that is there."""
    leave: Annotated[tuple[Id, ...], Field(max_length=MOST_AT_ONCE)] = ()
    """The ids of the characters that leave. A player may name their own."""
    reroll_initiative: Bool = False
    """Rolls initiative again for everybody who is given none in `join`."""
    restart_round: Bool = False
    """Begins the round again from the top of the order, if nobody has acted in it."""


def update_encounter(situation: Situation, request: UpdateEncounterInput) -> Ruling:
    """Lets combatants join, leave or change places. Nobody else's turn is skipped or repeated."""
    if request.join or request.reroll_initiative or request.restart_round or not request.leave:
        require_role(situation.viewer, GM, _ONLY_LEAVING)
    take_gm_dice_from(situation, request)
    before = running(situation, request.encounter_id)
    joining = [each.character_id for each in request.join if not each.count]
    copies = sum(each.count or 0 for each in request.join)
    refuse_repeats([*request.leave, *joining], "leave" if request.leave else "join")
    if len({*before.character_ids, *joining}.difference(request.leave)) + copies > MOST_AT_ONCE:
        raise InvalidInput(TOO_MANY, "join", most=MOST_AT_ONCE)
    situation.history.load_characters(request.leave)
    leavers = tuple(own_character(situation, each, "leave").named for each in request.leave)
    for leaver in leavers:
        if before.place_of(leaver.id) is None:
            raise RuleViolation(NOT_IN_IT, "leave", name=leaver.name)
    if request.restart_round and has_acted(situation, before):
        raise RuleViolation(_BEGUN, "restartRound")
    if before.current_id in request.leave:
        require_settled(situation, before)
    elif leavers:
        require_no_attack_waits_on(situation, request.leave)
    others = [each for each in before.character_ids if each not in (*joining, *request.leave)]
    rolling = [CombatantInput(character_id=each) for each in others if request.reroll_initiative]
    newcomers = Joining(situation, [*request.join, *rolling], "join")
    muster = _muster(situation, before, newcomers, "join", request.reroll_initiative)
    arranged = before

    def play(dice: Dice) -> EncounterUpdatedDetail:
        nonlocal arranged
        # Joining comes first, so that a newcomer is placed against the turn even of one who leaves.
        mustered, joiners = muster(dice)
        arranged = leave(restart(mustered) if request.restart_round else mustered, request.leave)
        after = with_a_turn(situation, arranged)
        if after.current_id is None and before.current_id in request.leave and after.order:
            after = passed(situation, after)
        return EncounterUpdatedDetail(
            rules_version=situation.notation_version,
            joiners=joiners,
            leavers=leavers,
            rerolled=request.reroll_initiative,
            restarted=request.restart_round,
            by_player=not situation.viewer.is_gm,
            before=before,
            **became(situation, after),
        )

    yield from (each for each in newcomers.creations)
    entry = yield Prepared(play, main=True)
    yield from upkeep(situation, entry, arranged, ended_by_leaving(before, request.leave, situation.version))


class EndEncounterInput(InEncounter):
    """A fight to end."""


def end_encounter(situation: Situation, request: EndEncounterInput) -> Ruling:
    """Ends an encounter. Wounds outlast it."""
    encounter = running(situation, request.encounter_id)
    require_settled(situation, encounter)
    ended = encounter.but(ended=True, current_id=None)
    entry = yield without_dice(EncounterEndedDetail(before=encounter, **became(situation, ended)))
    yield from after_fight(situation, entry, encounter)


def _joining(muster: Muster) -> list[CombatantInput]:
    return [
        CombatantInput(
            character_id=each.character.id,
            initiative=None if each.roll else each.initiative,
            side=each.side,
            surprised=each.surprised,
        )
        for each in muster.joiners
    ]


@way_back(EncounterStartedDetail)
def _start_again(again: Again, told: EncounterStartedDetail) -> Ruling:
    return again.ask(start_encounter, name=told.after.name, combatants=_joining(told))


@way_back(EncounterUpdatedDetail)
def _update_again(again: Again, told: EncounterUpdatedDetail) -> Ruling:
    return again.ask(
        update_encounter,
        encounter_id=told.after.id,
        join=_joining(told),
        leave=[each.id for each in told.leavers],
        reroll_initiative=told.rerolled,
        restart_round=told.restarted,
    )


@way_back(EncounterEndedDetail)
def _end_again(again: Again, told: EncounterEndedDetail) -> Ruling:
    return again.ask(end_encounter, encounter_id=told.after.id)
