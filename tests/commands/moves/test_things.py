"""Typed loot, clocks and tables, and the recap that tells of them."""

import pytest

from tests.harness.table import ALRIK, refused
from tests.referee.things.conftest import Party


@pytest.fixture
def party(server):
    return Party(server)


def say(member, text):
    return member.runCommand(text=text).text


def test_loot_changes_hands_by_typed_lines(party):
    gm, player = party.gm, party.player
    party.adjust(party.bob, "Key to the Crypt", set=1, description="Cold iron.")
    for member, line, told in [
        (player, "give 5 gold to Bob", "Ann gives gold ×5 to Bob."),
        (player, "give Bob 1 gold", "Ann gives gold to Bob."),
        (player, "дать 2 gold отряду", "Ann gives gold ×2 to the party."),
        (gm, "party gold +40 # The hoard", "The hoard — The party's gold +40: 42."),
        (gm, "give 5 gold to An", "The party gives gold ×5 to Ann."),
        (player, "give 3 gold to Ann", "The party gives gold ×3 to Ann."),
        (player, "give 2 gold from party to Bob", "The party gives gold ×2 to Bob."),
        (gm, "give 2 gold to Ann from Bob", "Bob gives gold ×2 to Ann."),
        (player, "take all gold", "The party gives gold ×32 to Ann."),
        (player, "gold -4", "Ann: gold −4."),
        (player, "who has the key?", "Bob: Key to the Crypt 1 — Cold iron."),
        (gm, "give key to the crypt to party", "Bob gives Key to the Crypt to the party."),
    ]:
        assert say(member, line) == told, line
    for member, line, code, saying in [
        (gm, "give 1 gold to party", "INVALID_INPUT", 'a gift from "Ann" or a gift from "Bob"'),
        (gm, "give Crown to Ann", "RULE_VIOLATION", "party Crown +1"),
        (player, "give 41 gold to Bob", "RULE_VIOLATION", "Ann has 40"),
        (player, "give -5 gold to Bob", "INVALID_INPUT", "at least 1"),
        (player, "give 5 gold to Zed", "NOT_FOUND", "Zed"),
        (player, "give 5 gold to Bob, Ann", "INVALID_INPUT", "one receiver"),
        (player, "take all gold from Bob", "FORBIDDEN", "not your character"),
        (player, "party gold +5", "FORBIDDEN", "Only a GM"),
        (player, "secret give 5 gold to Bob", "RULE_VIOLATION", "cannot be secret"),
    ]:
        with refused(code, saying):
            say(member, line)
    assert party.holders() == {"Ann": 40, "Bob": 6}


def test_who_has_keeps_a_secret_sheet_to_those_who_see_it(party):
    party.adjust(party.character("Duke", ALRIK, exposure="NAME_ONLY"), "Amulet", set=1)
    answer = party.gm.runCommand(text="у кого amulet")
    assert (answer.text, answer.private) == ("Duke: Amulet 1", True)
    assert say(party.player, "who has amulet") == say(party.player, "who has nothing")


def test_clocks_and_tables_by_typed_lines(party):
    gm, player = party.gm, party.player
    for line, told, private in [
        ("clock Alarm 6", "Clock Alarm: 0 of 6.", False),
        ("Alarm +2", "Clock Alarm +2: 2 of 6.", False),
        ("alarm+9", "Clock Alarm +4: 6 of 6. The clock is full.", False),
        ("undo", "Clock Alarm −4: 2 of 6.\n“Clock Alarm +4: 6 of 6. The clock is full.”", False),
        ("secret clock Dark Plot 2/8", "Clock Dark Plot +2: 2 of 8.", True),
        ("dark plot +d1", "Clock Dark Plot +1: 3 of 8.", True),
        ("new table Weather: 1-6 Rain #1", "Table Weather is set: d6, rows: 1.", False),
        ("secret new table Twist\nA forged will", "Table Twist is set: d1, rows: 1.", True),
        ("table weath", "Rain #1.", False),
        ("secret table Weather", "Rain #1.", True),
        ("table Twist", "A forged will.", True),
        ("things", "Clock Alarm: 2 of 6.\nTables: Weather.", False),
        ("secret things", "Clock Dark Plot (secret): 3 of 8.\nTables: Weather, Twist (secret).", True),
    ]:
        answer = gm.runCommand(text=line)
        assert answer.text.endswith(told) and answer.private is private, (line, answer.text)
        assert len({each.visibility == "PUBLIC" for each in answer.entries}) < 2
    with refused("FORBIDDEN"):
        say(player, "Alarm +1")
    with refused("INVALID_INPUT", 'no move "Dark Plot"'):
        say(player, "Dark Plot +1")
    with refused("NOT_FOUND", 'Choose from "Weather".'):
        say(player, "table Twist")
    say(gm, "clock Athletics 4")
    with refused("INVALID_INPUT", "the clock"):
        gm.runCommand(text="athletics +1", characterId=party.ann)
    assert player.runCommand(text="athletics +1").entries[0].kind == "CHECK"

    seen = [player.get(path).text for path in ("/export", "/entries", "/play-sessions/1/recap")]
    seen.insert(0, str(player.getSnapshot()))
    assert all("Alarm" in each for each in seen[:3])
    assert not [word for each in seen for word in ("Dark Plot", "Twist", "forged") if word in each]
    assert player.listEntries(filter={"text": "forged"}).nodes == []

    say(gm, "reveal clock Dark Plot"), say(gm, "remove clock Athletics"), say(gm, "remove table Twist")
    assert party.counters(player) == party.counters() == {"Alarm": 2, "Dark Plot": 3}
    party.require_sound()


def test_the_recap_tells_notes_fights_falls_gains_and_losses(party):
    gm = party.gm
    for line in [
        "note The duke *lied*.",
        "secret note He is a vampire.",
        "party gold +40",
        "secret party bribes +9",
        "clock Alarm 2/6",
        "give 5 gold to Bob",
        "give 7 gold to Bob",
        "undo",
        "as Ann gold -3",
        "fight Ann, Bob # The ford",
        "as Bob life -99",
        "as Bob life +99",
        "as Ann life -99",
        "undo",
        "end fight",
    ]:
        say(gm, line)
    assert say(gm, "recap").split("\n\n")[1:] == [
        "Notes:\n• Note: The duke *lied*.",
        "Fights:\n• The ford. Over in round 1.",
        "Who fell:\n• Bob",
        "Gained and lost:\n• Ann: gold +10 −3\n• The party: gold +40 −5\n• Bob: gold +5",
    ]
    own = gm.getRecap(number=1)
    assert "vampire" in own.text and "bribes +9" in own.markdown and r"\*lied\*" in own.markdown
    for number in range(12):
        gm.addNote(text=f"{number} " + "long " * 200)
    text = gm.getRecap(number=1).text
    assert len(text) < 2000 and "more\n\nFights:" in text and text.endswith("Bob: gold +5")
