"""Voids and rerolls that meet the fifth edition's budgets and reactions."""

import pytest

from tests.harness.table import Table, refused


@pytest.fixture
def table(server):
    return Table(server, "custom", options={"custom": {"game": "fifthEdition"}})


@pytest.mark.parametrize("name", ["reaction", "Reaction", "реакция"])
def test_a_budget_pays_for_no_reroll_outside_a_fight(table, name):
    ann = table.character("Ann", {}, by=table.player)
    check = table.player.rollCheck(characterId=ann, check={"custom": {"stat": "stealth"}}).entry
    with refused("RULE_VIOLATION", "only in a fight", "spend"):
        table.player.reroll(index=check.index, spend=[{"name": name}])


def test_a_spell_is_voided_though_its_slot_could_have_paid_for_a_later_reaction(table):
    stats = [{"name": "slots1", "value": 1}, {"name": "hitPoints", "value": 30}]
    spells = [{"name": "shield"}, {"name": "alarm"}]
    ann = table.character("Ann", {"stats": stats, "abilities": spells}, exposure="OPEN")
    orc = table.character("Orc", {"weapons": [{"name": "club", "damage": "d4"}]}, exposure="OPEN")
    spell = table.gm.useAbility(characterId=ann, ability="alarm").entry
    blow = table.gm.attack(attackerId=orc, targetIds=[ann], faces=[15, 2]).entry
    assert (blow.success, blow.pending) == (True, False)
    table.gm.voidEntry(index=spell.index, reason="a slip")
    after = table.gm.getCharacter(characterId=ann)
    assert (after.life, [each.value for each in after.resources if each.name == "slot1"]) == (28, [1])


def test_a_spell_is_voided_after_its_turn_has_passed(table):
    sheet = {"stats": [{"name": "slots1", "value": 1}], "abilities": [{"name": "mageArmor"}]}
    ann = table.character("Ann", sheet, exposure="OPEN")
    fight = table.gm.startEncounter(combatants=[{"characterId": ann}]).encounter.id
    before = table.gm.getCharacter(characterId=ann)
    spell = table.gm.useAbility(characterId=ann, ability="mageArmor").entry
    table.gm.nextTurn(encounterId=fight)
    table.gm.voidEntry(index=spell.index, reason="a slip")
    after = table.gm.getCharacter(characterId=ann)
    assert (after.conditions, after.resources) == (before.conditions, before.resources)
