"""Whether a roll can be taken back tells nothing that the asker, or the table, may not see."""

import pytest

from tests.harness.table import Table, refused
from tests.referee.abilities.test_across_fights import SMITING

SOURCE = SMITING.replace(
    'key = "peek"\n',
    """key = "brood"
limits = [{ require = "@fear > 0", message = "Only the fearful brood." }]
steps = ["total = d6"]
outcomes = [{ key = "rolled" }]

[[checks]]
key = "push"
follows = "fret"
steps = ["total = 6"]
outcomes = [{ key = "calm" }]

[[checks]]
key = "peek"
""",
)
FIRST_FORMAT = """format = "rollbook-game/1"
name = "Dread"
resources = [{ key = "fear", max = 3, start = 0 }]

[[checks]]
key = "fret"
steps = ["total = d6"]
outcomes = [{ key = "worried", when = "@total < 4", change = { fear = 2 } }, { key = "calm" }]
"""


def check(key):
    return {"custom": {"check": key}}


@pytest.fixture
def table(server):
    return Table(server, "custom", options={"custom": {"source": SOURCE}}, physicalDice=True)


@pytest.mark.parametrize("how", ["reroll", "push"])
@pytest.mark.parametrize("sealed", ["brood", "dodge", "a note"])
def test_a_players_roll_is_not_taken_back_past_a_sealed_entry_whatever_that_holds(table, how, sealed):
    ida = table.character("Ida", {}, by=table.player)
    first = table.player.rollCheck(characterId=ida, check=check("fret"), faces=[1]).entry
    if sealed == "a note":
        table.gm.addNote(text="It is a trap.", visibility="BLIND")
    else:
        table.gm.rollCheck(characterId=ida, check=check(sealed), visibility="BLIND")
    with refused("CONFLICT", f"Something secret has happened since entry {first.index}. Only a GM"):
        if how == "reroll":
            table.player.reroll(index=first.index, spend=[{"name": "hope"}])
        else:
            table.player.rollCheck(characterId=ida, check=check("push"))


def test_a_sealed_entry_does_not_hinder_a_gm_or_a_roll_that_changed_nothing(table):
    ida = table.character("Ida", {}, by=table.player)
    for face, member in (6, table.player), (1, table.gm):
        first = table.player.rollCheck(characterId=ida, check=check("fret"), faces=[face]).entry
        table.gm.addNote(text="It is a trap.", visibility="BLIND")
        member.reroll(index=first.index, spend=[{"name": "hope"}])


@pytest.mark.parametrize("life", [-1, -19])
def test_a_rider_is_not_added_past_a_sealed_entry(table, life):
    ida, orc = table.character("Ida", {}, by=table.player), table.character("Orc", {}, exposure="NAME_ONLY")
    table.player.attack(attackerId=ida, targetIds=[orc], faces=[6])
    passed = table.gm.runCommand(text="pass").entries[0]
    table.gm.adjustCharacter(characterId=orc, resources=[{"name": "fear", "change": -life}])
    with refused("CONFLICT", f"Something secret has happened since entry {passed.index}."):
        table.player.useAbility(characterId=ida, ability="smite")


@pytest.mark.parametrize("fear", [0, 2], ids=["within the limit", "cut short"])
def test_a_secret_sheets_public_roll_is_not_made_again_whether_or_not_it_met_a_limit(server, fear):
    table = Table(server, "custom", options={"custom": {"source": FIRST_FORMAT}})
    orc = table.character("Orc", {}, exposure="NAME_ONLY", resources=[{"name": "fear", "set": fear}])
    calm, worried = (
        {"characterId": orc, "check": check("fret"), "faces": [face], "visibility": "PUBLIC"}
        for face in (6, 1)
    )
    table.gm.reroll(index=table.gm.rollCheck(**calm).entry.index, faces=[6])
    first = table.gm.rollCheck(**worried).entry
    with refused("RULE_VIOLATION", "would tell of a secret sheet"):
        table.gm.reroll(index=first.index)


def test_the_sealed_part_of_other_peoples_play_does_not_hinder_a_push(server):
    table = Table(server, "custom", options={"custom": {"game": "yearZero"}}, physicalDice=True)
    ann = table.character("Ann", {}, by=table.player)
    table.character("Rat", {}, exposure="NAME_ONLY")
    first = table.player.runCommand(text="as Ann dodge").entries[0]
    assert [each.visibility for each in table.gm.runCommand(text="damage 1 to Rat").entries][-1] != "PUBLIC"
    assert table.player.runCommand(text="push", characterId=ann).entries[0].refersTo == first.index
