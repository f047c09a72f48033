"""Asking for a check, rolling again, delaying, surprise, and numbered copies."""

from tests.harness.table import ALRIK, ORC, refused
from tests.operations.cast import dsa, refused_unlogged, start


def test_a_request_waits_for_each_owner_and_an_answer_may_add_but_not_change(table, alrik):
    bea = table.character("Bea", ALRIK, by=table.other)
    asked = table.gm.requestCheck(
        characterIds=[alrik, bea], check=dsa(stat="courage"), visibility="PRIVATE"
    ).entry
    assert (asked.visibility, asked.awaitingIds) == ("PUBLIC", [alrik, bea])
    with refused_unlogged(table, "RULE_VIOLATION", "not change"):
        table.player.rollCheck(characterId=alrik, answers=asked.index, check=dsa(stat="charm"))
    first = table.player.rollCheck(
        characterId=alrik, answers=asked.index, check=dsa(modifiers=[{"value": 1}])
    ).entry
    assert (first.visibility, first.targetNumber, first.refersTo) == ("PRIVATE", 13, asked.index)
    with refused("CONFLICT", "already"):
        table.player.rollCheck(characterId=alrik, answers=asked.index)
    table.gm.rollCheck(characterId=bea, answers=asked.index)
    assert table.gm.listPendingRequests().nodes == []
    table.gm.voidEntry(index=first.index, reason="a slip")
    assert [each.awaitingIds for each in table.gm.listPendingRequests().nodes] == [[alrik]]
    table.gm.nextPlaySession()
    assert table.gm.listPendingRequests().nodes == []


def test_a_player_pays_to_roll_their_latest_check_again_once(table):
    alrik = table.character("Alrik", ALRIK, by=table.player, resources=[{"name": "fate", "set": 3}])
    older, first = (
        table.player.rollCheck(characterId=alrik, check=dsa(stat="courage")).entry for _ in range(2)
    )
    price = {"spend": [{"name": "fate"}]}
    for index, sent, code in (first.index, {}, "RULE_VIOLATION"), (older.index, price, "RULE_VIOLATION"):
        with refused_unlogged(table, code):
            table.player.reroll(index=index, **sent)
    again = table.player.reroll(index=first.index, **price).entry
    assert (again.refersTo, table.gm.getEntry(index=first.index).rerolledBy) == (first.index, again.index)
    with refused("FORBIDDEN"):
        table.player.reroll(index=again.index, **price)
    with refused("CONFLICT", "Void that one first"):
        table.gm.voidEntry(index=first.index, reason="a slip")


def test_a_delay_moves_a_combatant_down_in_this_round_and_in_later_ones(table):
    a, b, c = (table.character(name, ORC) for name in "ABC")
    fight = start(table, a, b, c)
    turns = [table.gm.delayTurn(encounterId=fight, characterId=a, initiative=85).encounter.currentId]
    turns += [table.gm.nextTurn(encounterId=fight).encounter.currentId for _ in range(5)]
    assert turns == [b, a, c] * 2


def test_the_surprised_are_passed_over_and_cannot_defend_until_the_round_ends(table, alrik, orc):
    combatants = [
        {"characterId": alrik, "initiative": 9, "surprised": True, "side": "heroes"},
        {"characterId": orc, "initiative": 1},
    ]
    encounter = table.gm.startEncounter(combatants=combatants).encounter
    assert (encounter.currentId, encounter.combatants[0].side) == (orc, "heroes")
    assert table.gm.attack(attackerId=orc, targetIds=[alrik], faces=[1, 1]).entry.success
    with refused("RULE_VIOLATION"):
        table.gm.updateEncounter(encounterId=encounter.id, restartRound=True)
    assert table.gm.nextTurn(encounterId=encounter.id).encounter.currentId == alrik


def test_copies_are_numbered_on_and_an_untouched_one_can_be_voided(table):
    goblin = table.character("Goblin", ORC, tags=["green"])
    table.gm.copyCharacter(characterId=goblin, count=2)
    last = table.gm.copyCharacter(characterId=goblin, count=2).entries[-1]
    table.gm.voidEntry(index=last.index, reason="one too many")
    assert [each.name for each in table.gm.listCharacters(tag="Green", name="n ").nodes][1:] == [
        "Goblin 1",
        "Goblin 2",
        "Goblin 3",
    ]


def test_a_roll_may_have_a_target_or_repeats_and_a_strict_one_refuses_what_would_be_warned_of(table):
    aimed = table.gm.roll(expression="d20+5 >= 15", faces=[10])
    assert (aimed.entry.success, aimed.entry.targetNumber, aimed.entry.chance.fraction) == (True, 15, "11/20")
    assert (aimed.warnings, len(table.gm.roll(expression="6#4d6k3").entries)) == ([], 6)
    assert table.gm.roll(expression="2d6>=7").warnings[0].field == "expression"
    with refused_unlogged(table, "INVALID_INPUT", field="expression"):
        table.gm.roll(expression="2d6>=7", strict=True)
