"""A void gives the state of a table at which its entry was never made, or is refused."""

import pytest

from rollbook.base.errors import Conflict
from rollbook.campaign.access import Viewer
from rollbook.commands.moves.commands import run_command
from rollbook.commands.scenes.playing import Performance
from rollbook.games.custom.file.scene_parts import ScenePart
from rollbook.games.custom.game import game_of
from rollbook.referee.amendments.rerolls import reroll
from rollbook.referee.amendments.voids import void_entry
from rollbook.referee.combat.effects import apply_effect
from tests.games.bundled.test_any_evening import judge
from tests.harness.memory import play
from tests.harness.table import Table, refused

SOURCE = """format = "rollbook-game/2"
name = "Dread"
life = 20
resources = [{ key = "fear", max = 9, start = 0 }, { key = "hope", max = 5, start = 2, refill = "camp" }]
conditions = [
  { key = "shaken" },
  { key = "thorny", triggers = [{ on = "damaged", do = { damage = "@target.fear", to = "target" } }] },
]
triggers = [{ on = "turnStart", when = "@fear > 1", do = { damage = 1 } }]
rests = [{ key = "camp" }]
abilities = [
  { key = "stare", common = true, targets = 1, each = { when = "@target.fear > @fear", add = "shaken" } },
  { key = "panic", common = true, targets = 1, each = { when = "@target.fear + @fear > 0", add = "shaken" } },
  { key = "lash", common = true, targets = 1, each = { damage = "1 + max(@fear, @target.fear)" } },
  { key = "spread", common = true, targets = 1, each = { change = { hope = "-@fear" } } },
  { key = "scare", common = true, targets = 9, each = { change = { fear = 2 } } },
  { key = "fix", common = true, targets = 1, each = { set = { fear = 5 } } },
  { key = "howl", common = true, targets = 1, save = "will", using = { difficulty = "2 + @fear" } },
  { key = "pray", common = true, spend = { hope = "min(1, @fear)" } },
  { key = "parry", common = true, reacts = "claw", check = "dodge" },
]

[[attacks]]
key = "claw"
steps = ["total = d6 + @target.fear - @fear"]
outcomes = [
  { key = "parried", when = "is(reaction) and @reaction.total >= @total" },
  { key = "hit", when = "@total > 3", damage = 3 },
  { key = "miss" },
]

[[checks]]
key = "dodge"
steps = ["total = d6"]
outcomes = [{ key = "rolled" }]

[[checks]]
key = "will"
inputs = [{ key = "difficulty" }]
steps = ["total = d6"]
outcomes = [{ key = "holds", when = "@total >= @difficulty" }, { key = "breaks", add = "shaken" }]

[[checks]]
key = "peek"
steps = ["total = d6 + @fear"]
outcomes = [{ key = "seen", when = "@total > 5" }, { key = "missed", do = { damage = 2 } }]

[[checks]]
key = "fret"
steps = ["total = d6"]
outcomes = [{ key = "worried", when = "@total < 4", change = { fear = 2 } }, { key = "calm" }]

[[checks]]
key = "strain"
follows = ["claw", "dodge"]
steps = ["total = @last.total + 1"]
outcomes = [{ key = "strained", change = { hope = "-min(1, @fear)" } }]

[[checks]]
key = "press"
follows = "claw"
steps = ["total = @last.total + 1"]
outcomes = [{ key = "pressed", do = { when = "@fear > 2", add = "shaken" } }]
"""


def table_after(lines, source=SOURCE):
    """Returns the table, and the first entry of each line. The Orc's sheet is secret."""
    scene = ScenePart(cast=[{"name": "Orc"}, {"name": "Ida", "player": True}], play=[])
    table = Performance(game_of(source), scene).table
    typed = (each.partition("|") for each in lines)
    return table, [
        play(table, run_command, text=text, faces=list(map(int, faces.split())))[0]
        for text, _, faces in typed
    ]


def standing(table):
    settings = table.state.settings
    return [
        (each.wounds, each.conditions, each.resources(settings)) for each in table.state.characters.values()
    ]


TURNED = [
    ["as Ida fear +2", "as Orc stare Ida"],
    ["as Ida fear +2", "as Ida lash Orc"],
    ["as Orc fear +2", "as Ida lash Orc"],
    ["as Orc scare Ida, Orc", "as Orc panic Ida"],
    ["as Ida fear +2", "as Ida spread Orc"],
    ["as Orc fear +2", "as Orc spread Ida"],
    ["as Ida fear +2", "as Orc fix Ida"],
    ["as Orc fear +2", "as Ida fix Orc"],
    ["as Ida fear +2", "as Ida howl Orc|3"],
    ["as Ida fear +2", "as Ida pray"],
    ["as Ida fear +2", "as Orc attack Ida|2", "pass"],
    ["as Ida fear +2", "as Orc attack Ida|4", "parry|5"],
    ["as Ida fear +2", "+thorny to Orc", "as Ida attack Orc|6", "pass"],
    ["as Ida fear +2", "as Ida attack Orc|6", "pass", "as Ida strain"],
    ["as Ida fear +3", "as Ida attack Orc|1", "pass", "as Ida press"],
    ["as Ida fear +2", "as Ida dodge|3", "as Ida strain"],
    ["as Ida fear +2", "as Ida peek|4"],
    ["as Ida fear +2", "as Ida damage @fear to Orc"],
    ["as Ida hope +1", "camp for party"],
    ["as Ida fear +2", "fight Ida"],
]
UNTURNED = [
    ["as Ida fear +2", "as Ida stare Orc"],
    ["as Ida fear +2", "as Orc fear +3", "as Ida lash Orc"],
    ["as Orc scare Ida, Orc", "as Orc stare Ida"],
    ["as Ida fear +2", "as Ida howl Orc|4"],
    ["as Ida fear +2", "as Orc attack Ida|4", "pass"],
    ["as Ida fear +2", "as Orc attack Ida|4", "parry|3"],
    ["as Ida fear +2", "as Ida attack Orc|6", "pass", "as Ida press"],
    ["as Ida fear +2", "as Ida fear +1", "as Ida dodge|3", "as Ida strain"],
    ["as Ida fear +2", "as Ida peek|3"],
    ["as Ida hope -1", "camp for party"],
    ["as Ida fear +1", "fight Ida", "next"],
    ["+shaken to Ida for 3 rounds", "fight Ida", "next"],
]


@pytest.mark.parametrize("lines", TURNED, ids="; ".join)
def test_a_void_is_refused_where_later_play_would_have_ended_otherwise(lines):
    table, (first, *_) = table_after(lines)
    with pytest.raises(Conflict, match="would then have come out otherwise"):
        play(table, void_entry, index=first.index, reason="a slip")


@pytest.mark.parametrize("lines", UNTURNED, ids="; ".join)
def test_any_other_void_leaves_everybody_as_if_its_entry_had_never_been(lines):
    table, (first, *_) = table_after(lines)
    play(table, void_entry, index=first.index, reason="a slip")
    assert standing(table) == standing(table_after(lines[1:])[0])
    for member_id, member in table.state.members.items():
        judge(table, Viewer(member_id, member.role))


def test_a_void_is_refused_where_a_later_pass_would_have_had_nothing_to_answer():
    source = SOURCE.replace('reacts = "claw"', 'reacts = "claw", when = "@hope > 2"')
    table, (first, _, passed) = table_after(["as Ida hope +1", "as Orc attack Ida|1", "pass"], source)
    with pytest.raises(Conflict, match=f"entry {passed.index} would then"):
        play(table, void_entry, index=first.index, reason="a slip")


def test_a_reroll_is_refused_alike():
    table, (first, later) = table_after(["as Ida fret|1", "as Orc stare Ida"])
    with pytest.raises(Conflict, match=f"entry {later.index} would then"):
        play(table, reroll, index=first.index, faces=[6])


@pytest.mark.parametrize("fear", [1, 5])
def test_a_players_reroll_is_refused_whatever_the_secret_sheet_in_later_play_holds(server, fear):
    table = Table(server, "custom", options={"custom": {"source": SOURCE}}, physicalDice=True)
    ida, orc = table.character("Ida", {}, by=table.player), table.character("Orc", {}, exposure="NAME_ONLY")
    table.gm.adjustCharacter(characterId=orc, resources=[{"name": "fear", "change": fear}])
    first = table.player.rollCheck(characterId=ida, check={"custom": {"check": "fret"}}, faces=[1]).entry
    table.gm.useAbility(characterId=orc, ability="stare", targetIds=[ida])
    with refused("CONFLICT", "Only a GM can take the roll back"):
        table.player.reroll(index=first.index, spend=[{"name": "hope", "amount": 1}])


def test_a_rule_that_is_started_again_after_each_load_keeps_what_it_has_worked_out(monkeypatch):
    table, (first, _) = table_after(["as Ida fear +2", "as Orc stare Ida"])
    for _ in range(2):
        with pytest.raises(Conflict):
            play(table, void_entry, index=first.index, reason="a slip")
        monkeypatch.setattr(table.history, "since", None)


def test_a_poison_is_voided_only_after_its_ticks():
    table, _ = table_after([])
    ida = list(table.state.characters)[-1]
    [poison] = play(table, apply_effect, targetIds=[ida], conditions=[{"name": "poison", "eachTurn": "-2"}])
    for tick in [play(table, run_command, text=text)[1] for text in ("fight Ida", "next")]:
        with pytest.raises(Conflict, match=f"entry {tick.index} would then"):
            play(table, void_entry, index=poison.index, reason="a slip")
        play(table, void_entry, index=tick.index, reason="a slip")
    play(table, void_entry, index=poison.index, reason="a slip")
    assert standing(table) == standing(table_after([])[0])


def test_the_server_loads_the_other_party_even_one_that_was_made_since(server):
    table = Table(server, "custom", options={"custom": {"source": SOURCE}})
    ida = table.character("Ida", {}, by=table.player)
    first = table.gm.adjustCharacter(characterId=ida, resources=[{"name": "fear", "change": 2}]).entry
    orc = table.character("Orc", {}, exposure="NAME_ONLY")
    later = table.gm.useAbility(characterId=orc, ability="stare", targetIds=[ida]).entry
    with refused("CONFLICT", f"For Ida, entry {later.index} would then"):
        table.gm.voidEntry(index=first.index, reason="a slip")
    for each in later, first:
        table.gm.voidEntry(index=each.index, reason="a slip")
