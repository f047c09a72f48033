"""A fifth-edition fight between characters that come from a roster."""

from tests.audit.evening import export
from tests.audit.forgery import verify
from tests.commands.rosters.test_rosters import made
from tests.harness.table import Table

ROSTER = """\
name,HP,AC,attacks,weapon,to hit,damage,damage type,type,resistances,immunities,vulnerabilities,abilities,\
spell DC,spell attack,spell modifier,slots 1,slots 3
Brann,44,18,2,Longsword,+7,1d8+4,slashing,humanoid,,,,"Second Wind, Action Surge",,,,,
Мира,30,12,1,Посеребрённый кинжал,+5,1d4+2,piercing,humanoid,,,,\
"Огненный шар, Shield, cure wounds, Guiding Bolt",15,+7,+4,2,1
Wight,45,14,2,Longsword,+4,1d8+2,slashing,undead,"necrotic, bludgeoning, piercing, and slashing from \
nonmagical attacks that aren't silvered","poison, poisoned",radiant,,,,,,
"""

PLAY = [
    ("fight Brann, Wight, Мира", [20, 10, 1], "Brann"),
    ("as Brann attack Wight", [7, 5], "Weapon attack (Longsword). Rolled 1d20 [7], total 14 against 14"),
    ("as Brann attack Wight", [20, 1, 2], "7 slashing → 3 (resistant)"),
    ("+poisoned to Wight", [], "immune"),
    ("next", [], "Wight"),
    ("as Wight attack Мира", [9], "may react"),
    ("за Мира щит", [], "total 13 against 17. Miss"),
    ("as Wight attack Brann", [14, 8], "10 slashing"),
    ("next", [], "Мира"),
    ("за Мира guiding bolt at Wight", [7, 1, 1, 1, 1], "4 radiant → 8 (vulnerable)"),
    ("undo", [], "Level 1 slot +1"),
    ("за Мира огненный шар по Wight", [*[1] * 8, 14], "total 14 against 15. Failure"),
    ("end fight", [], "ends"),
    ("за Мира cure wounds Brann", [3], "Brann: life +7"),
    ("за Мира атака Wight", [15, 4], "6 piercing."),
]


def test_the_headings_of_a_roster_reach_the_rulings(server):
    table = Table(server, "custom", options={"custom": {"game": "fifthEdition"}})
    for each in made(table.gm, ROSTER.encode()):
        table.gm.updateCharacter(
            characterId=each.id, exposure="NAME_ONLY" if each.name == "Wight" else "OPEN"
        )
    for text, faces, said in PLAY:
        assert said in table.gm.runCommand(text=text, faces=faces or None).text, text
    assert verify(export(table.gm)).not_checked == verify(export(table.player)).not_checked == 0


def test_a_stat_blocks_legendary_resistance_is_played_and_its_count_stays_secret(server):
    table = Table(server, "custom", options={"custom": {"game": "fifthEdition"}})
    roster = "name,HP,traits,abilities,slots 2\nLich,90,Legendary Resistance (1/Day). It may pass a save.,,\n"
    lich, ann = made(table.gm, f"{roster}Ann,20,,Hold Person,2\n".encode())
    table.gm.updateCharacter(characterId=lich.id, exposure="NAME_ONLY")
    table.gm.updateCharacter(characterId=ann.id, ownerId=table.player.id, exposure="OPEN")

    def hold():
        return table.gm.runCommand(text="as Ann hold person at Lich", faces=[2]).entries[0]

    assert hold().pending
    answer = table.gm.runCommand(text="легендарное сопротивление").entries[0]
    assert table.player.getEntry(index=answer.index).effects == []
    assert table.gm.getCharacter(characterId=lich.id).conditions == []
    table.gm.runCommand(text="undo")
    assert table.gm.getCharacter(characterId=lich.id).resources[-1].value == 1
    table.gm.runCommand(text="legendary resistance")
    assert not hold().pending
    assert table.gm.getCharacter(characterId=lich.id).conditions == ["paralyzed"]
    assert verify(export(table.gm)).not_checked == verify(export(table.player)).not_checked == 0
