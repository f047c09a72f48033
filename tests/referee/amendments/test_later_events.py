"""A void minds what later turns, rounds, ends of fights, play sessions and changes by hand set off."""

import pytest

from tests.audit.evening import export
from tests.audit.forgery import verify
from tests.harness.table import Table, refused

SOURCE = """format = "rollbook-game/2"
name = "Tides"
life = 20
resources = [
  { key = "fear", max = 9, start = 0 },
  { key = "luck", max = 3, start = 0, refill = "session" },
  { key = "grit", max = 3, start = 0, refill = "fight" },
  { key = "swings", refill = "round" },
  { key = "heat", max = 9, start = 0 },
  { key = "zeal", max = 9, start = 0 },
  { key = "doom", max = 2, start = 0 },
]
conditions = [{ key = "shaken" }, { key = "guarded" }]
triggers = [
  { on = "fightStart", when = "@fear = 1", do = { damage = 1 } },
  { on = "round", when = "@fear = 2", do = { damage = 1 } },
  { on = "fight", when = "@fear = 3", do = { damage = 1 } },
  { on = "session", when = "@fear = 4", do = { damage = 1 } },
  { on = "turnStart", when = "@fear = 5 and @inFight", do = { damage = 1 } },
  { on = "turnStart", when = "@heat > 0", do = [{ check = "endure" }, { on = "burns", damage = 1 }] },
  { on = "turnStart", when = "@zeal > 0", do = { damage = "@zeal" } },
  { on = "filled", of = "doom", do = { add = "shaken" } },
]
abilities = [{ key = "guard", common = true, first = { add = "guarded", until = "fight" } }]

[[checks]]
key = "endure"
steps = ["die = d6"]
outcomes = [{ key = "burns", when = "@die < @heat" }, { key = "holds" }]
"""
SESSION = "the next play session"


def table_after(server, lines, exposure, options=None):
    """Returns the table, and the first entry of the line that is marked with `!`."""
    table, marked = Table(server, "custom", options={"custom": options or {"source": SOURCE}}), None
    table.character("Ida", {}, exposure=exposure)
    for line in lines:
        text, _, faces = line.removeprefix("!").partition("|")
        if text == SESSION:
            table.gm.nextPlaySession()
            continue
        answer = table.gm.runCommand(text=text, faces=list(map(int, faces.split())))
        marked = answer.entries[0] if line.startswith("!") else marked
    return table, marked


def standing(table):
    characters = table.gm.listCharacters().nodes
    return [(each.life, each.conditions, [one.value for one in each.resources]) for each in characters]


TURNED = [
    ["!as Ida fear +1", "fight Ida"],
    ["as Ida fear +2", "!as Ida fear -2", "fight Ida"],
    ["fight Ida", "!as Ida fear +2", "next"],
    ["fight Ida", "!as Ida fear +3", "end fight"],
    ["fight Ida", "as Ida fear +3", "!as Ida fear -3", "end fight"],
    ["!as Ida fear +4", SESSION],
    ["fight Ida", "!as Ida fear +5", "next"],
    ["fight Ida", "!as Ida grit +3", "end fight"],
    ["!as Ida luck +3", SESSION],
    ["fight Ida", "as Ida guard", "!-guarded to Ida", "end fight"],
    ["fight Ida", "as Ida heat +2", "!as Ida heat +2", "next|3"],
    ["fight Ida", "as Ida heat +4", "!as Ida heat -2", "next|3"],
    ["fight Ida", "as Ida heat +1", "!as Ida heat -1", "next"],
    ["as Ida doom +1", "!as Ida doom -1", "as Ida doom +1"],
]
UNTURNED = [
    ["!as Ida fear +6", "fight Ida", "next", "end fight", SESSION],
    ["fight Ida", "!as Ida swings +1", "next"],
    ["as Ida luck +3", "!as Ida luck -1", SESSION],
    ["fight Ida", "as Ida grit +3", "!as Ida grit -1", "end fight"],
    ["fight Ida", "!as Ida guard", "end fight"],
    ["fight Ida", "as Ida heat +4", "!as Ida heat +3", "next|2"],
    ["!as Ida fear +6", "as Ida doom +2"],
]
by_exposure = pytest.mark.parametrize("exposure", ["OPEN", "NAME_ONLY"])


@by_exposure
@pytest.mark.parametrize("lines", TURNED, ids="; ".join)
def test_a_void_is_refused_where_something_else_would_have_been_set_off(server, lines, exposure):
    table, marked = table_after(server, lines, exposure)
    with refused("CONFLICT", "would then have"):
        table.gm.voidEntry(index=marked.index, reason="a slip")


@by_exposure
@pytest.mark.parametrize("lines", UNTURNED, ids="; ".join)
def test_any_other_void_leaves_everybody_as_if_its_entry_had_never_been(server, lines, exposure):
    table, marked = table_after(server, lines, exposure)
    table.gm.voidEntry(index=marked.index, reason="a slip")
    without, _ = table_after(server, [each for each in lines if each[0] != "!"], exposure)
    assert standing(table) == standing(without)
    for member in table.gm, table.player:
        assert verify(export(member)).not_checked == 0


def test_an_opening_that_set_nothing_off_cannot_be_voided_first(server):
    table, marked = table_after(server, ["as Ida luck +1", "!as Ida luck +2", SESSION], "OPEN")
    with refused("CONFLICT", "Change the character by hand"):
        table.gm.voidEntry(index=marked.index, reason="a slip")


def test_later_turns_are_minded_in_the_void_of_what_a_turn_set_off(server):
    source = SOURCE.replace('{ damage = "@zeal" }', '[{ damage = "@zeal" }, { change = { zeal = -1 } }]')
    table, _ = table_after(server, ["as Ida zeal +1"], "OPEN", {"source": source})
    (_, set_off), (turn,) = (table.gm.runCommand(text=each).entries for each in ("fight Ida", "next"))
    with refused("CONFLICT", f"entry {turn.index} would then"):
        table.gm.voidEntry(index=set_off.index, reason="a slip")


def test_a_turn_of_a_large_fight_is_played_with_its_order(server):
    table, _ = table_after(server, [], "OPEN")
    ida, orc = table.gm.listCharacters().nodes[0].id, table.character("Orc", {})
    orcs = [{"characterId": orc, "count": count, "initiative": at} for count, at in ((1, 9), (21, 1))]
    table.gm.startEncounter(combatants=[*orcs, {"characterId": ida, "initiative": 5}])
    first = table.gm.runCommand(text="as Ida fear +5").entries[0]
    table.gm.runCommand(text="next")
    with refused("CONFLICT", "would then have"):
        table.gm.voidEntry(index=first.index, reason="a slip")


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        ("fate", ["as Ida fatePoints -2", "!as Ida fatePoints +2", SESSION]),
        ("fifthEdition", ["fight Ida", "+provoked to Ida", "!-provoked to Ida", "end fight"]),
        ("forged", ["as Ida stress +4", "!as Ida stress -4", "as Ida stress +7"]),
    ],
)
def test_the_bundled_games_are_minded_alike(server, game, lines):
    table, marked = table_after(server, lines, "OPEN", {"game": game})
    with refused("CONFLICT", "would then have"):
        table.gm.voidEntry(index=marked.index, reason="a slip")
