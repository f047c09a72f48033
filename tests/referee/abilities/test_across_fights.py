"""Nothing goes on from an attack whose two sides are no longer in the same fight."""

import pytest

from rollbook.base.errors import Conflict
from rollbook.commands.moves.commands import run_command
from rollbook.commands.scenes.memory import GM
from rollbook.referee.abilities import follow_ups
from tests.games.bundled.test_any_evening import judge
from tests.harness.memory import play
from tests.harness.table import Table, refused
from tests.referee.amendments.test_later_play import SOURCE, table_after

SMITING = SOURCE.replace(
    "abilities = [", 'abilities = [{ key = "smite", common = true, follows = "claw", each = { damage = 2 } },'
)


@pytest.mark.parametrize("follow_up", ["smite", "press"])
@pytest.mark.parametrize(("inside", "outside"), [("Ida", "Orc"), ("Orc", "Ida")])
def test_an_attack_is_not_followed_once_one_side_has_joined_a_fight(server, follow_up, inside, outside):
    table = Table(server, "custom", options={"custom": {"source": SMITING}})
    for name in "Ida", "Orc":
        table.character(name, {}, exposure="OPEN")
    table.gm.runCommand(text="as Ida attack Orc", faces=[6])
    for text in "pass", f"fight {inside}":
        table.gm.runCommand(text=text)
    with refused("RULE_VIOLATION", f"{outside} is not in {inside}'s encounter"):
        table.gm.runCommand(text=f"as Ida {follow_up}")


def test_a_log_from_when_that_was_allowed_still_verifies(monkeypatch):
    table, _ = table_after(["as Ida attack Orc|6", "pass", "fight Ida"], SMITING)
    with monkeypatch.context() as earlier:
        earlier.setattr(follow_ups, "require_same_fight", lambda *_: None)
        play(table, run_command, text="as Ida smite")
    judge(table, GM)


@pytest.mark.parametrize("since", [["fight Ida, Orc", "next"], ["camp for Orc"]], ids="; ".join)
def test_nor_after_a_turn_of_a_fight_that_began_since_or_after_a_rest(since):
    table, _ = table_after(["as Ida attack Orc|6", "pass", *since], SMITING)
    with pytest.raises(Conflict, match="too late"):
        play(table, run_command, text="as Ida smite")
