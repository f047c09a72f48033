"""After a void or a reroll, a character is as it would be had that entry never been made."""

from contextlib import nullcontext
from pathlib import Path

import pytest

from rollbook.base.errors import Conflict
from rollbook.campaign.access import Viewer
from rollbook.commands.moves.commands import run_command
from rollbook.commands.scenes.playing import Performance
from rollbook.games.custom.bundled import bundled_source
from rollbook.games.custom.file.scene_parts import ScenePart
from rollbook.games.custom.game import game_of
from rollbook.referee.amendments.voids import void_entry
from rollbook.referee.combat.effects import apply_effect
from tests.audit.evening import export
from tests.audit.forgery import Forgery, assert_fails, verify
from tests.games.bundled.test_any_evening import judge
from tests.harness.memory import character, new_table, play
from tests.harness.moving import import_
from tests.harness.table import Table, refused

GAME = """
format = "rollbook-game/1"
name = "Gambles"
life = "@body"
stats = [{ key = "body", default = 10 }]
resources = [{ key = "experience" }, { key = "stress", max = 9, start = 0 }]

[[checks]]
key = "gamble"
steps = ["total = d6"]
outcomes = [{ key = "miss", when = "@total <= 3", change = { experience = 1 } }, { key = "hit" }]

[[checks]]
key = "cling"
steps = ["total = d6"]
outcomes = [{ key = "fading", when = "@life <= 0", change = { stress = 1 } }, { key = "fine" }]

[[attacks]]
key = "blow"
steps = ["total = d6 + @modifiers"]
outcomes = [
  { key = "hit", when = "@total >= 4", success = true, damage = "8" },
  { key = "miss", success = false },
]
"""
POISON = {"name": "poison", "rounds": 3, "eachTurn": "-1"}


class Hero:
    def __init__(self, table, **more):
        self.table, self.gm = table, table.gm
        self.id = table.character("Hero", {}, ownerId=table.player.id, **more)

    def adjust(self, gold=None, **asked):
        resources = [] if gold is None else [{"name": "gold", "change": gold}]
        return self.gm.adjustCharacter(characterId=self.id, **{"resources": resources} | asked).entry

    def check(self, key, **more):
        return self.gm.rollCheck(characterId=self.id, check={"custom": {"check": key}}, **more).entry

    def resize(self, body):
        sheet = {"custom": {"stats": [{"name": "body", "value": body}]}}
        return self.gm.updateCharacter(characterId=self.id, sheet=sheet).entry

    def void(self, *entries):
        for each in entries:
            assert self.gm.voidEntry(index=each.index, reason="a slip").warnings == []

    def fight(self):
        order = [self.id, self.table.character("Rat", {})]
        combatants = [{"characterId": each, "initiative": 9 - place} for place, each in enumerate(order)]
        self.encounter = {"encounterId": self.gm.startEncounter(combatants=combatants[::-1]).encounter.id}
        self.gm.nextTurn(**self.encounter)

    def turns(self, count):
        return [each for _ in range(count) for each in self.gm.nextTurn(**self.encounter).entries]

    @property
    def now(self):
        return self.gm.getCharacter(characterId=self.id)

    def has(self, name):
        return sum(each.value for each in self.now.resources if each.name == name)

    @property
    def rounds(self):
        return [each.roundsLeft for each in self.now.activeConditions]


@pytest.fixture
def table(server):
    table = Table(server, "custom", options={"custom": {"source": GAME}})
    yield table
    for member in table.gm, table.player, table.other:
        assert verify(export(member)).not_checked == 0


@pytest.fixture
def hero(table):
    return Hero(table)


def void_first(entry):
    return refused("CONFLICT", f"entry {entry.index} ")


def test_voiding_a_gain_and_then_its_spending_mints_nothing(hero):
    hero.void(hero.adjust(gold=10), hero.adjust(gold=-8))
    hero.void(hero.adjust(addConditions=["wet"]), hero.adjust(removeConditions=["wet"]))
    assert (hero.has("gold"), hero.now.conditions) == (0, [])


def test_a_gain_that_later_entries_needed_in_part_or_paid_a_price_with_stands(hero):
    gain, roll = hero.adjust(gold=1), hero.check("gamble", spend=[{"name": "gold"}])
    with void_first(roll):
        hero.void(gain)
    _, gain, loss = (hero.adjust(gold=each) for each in (5, 10, -8))
    with void_first(loss):
        hero.void(gain)


def test_damage_that_met_the_least_life_counts_in_full_once_the_earlier_is_void(hero):
    first, _ = (hero.adjust(lifeChange=-8) for _ in range(2))
    hero.void(first)
    assert hero.now.life == 2


def test_so_does_a_blow_in_a_game_that_has_abilities(server):
    hero = Hero(Table(server, "custom", options={"custom": {"game": "plain"}}))
    first, _ = (hero.gm.applyEffect(targetIds=[hero.id], damage="8").entry for _ in range(2))
    hero.void(first)
    assert hero.now.life == 2
    assert verify(export(hero.table.player)).not_checked == 0


@pytest.mark.parametrize("tested", [False, True])
def test_so_does_one_in_2d6_unless_it_called_for_a_death_test_that_failed(tested):
    table = new_table("twoD6")
    given = {"maxLife": 10} | ({"deathResistance": 0} if tested else {})
    orc = character(table, "Orc", {"given": [{"name": name, "value": each} for name, each in given.items()]})
    [first] = play(table, apply_effect, targetIds=[orc], damage="8")
    [second] = play(table, apply_effect, targetIds=[orc], damage="8", faces=[1, 2] * tested)
    with pytest.raises(Conflict, match=f"entry {second.index} ") if tested else nullcontext():
        play(table, void_entry, index=first.index, reason="a slip")
        assert table.state.characters[orc].life(table.state.settings) == 2


@pytest.mark.parametrize(
    ("game", "lines", "stands"),
    [
        # The second parry is at -3, so a 3 fails only for the first one's sake.
        ("threeD20", ["as Orc attack Ida|5", "parry|4", "force as Orc attack Ida|5", "parry|3 1"], True),
        ("threeD20", ["as Orc attack Ida|5", "parry|4", "force as Orc attack Ida|5", "parry|9 1"], False),
        # A wound takes dice from its bearer's attack, and none from an attack on it.
        ("yearZero", ["damage 2 to Ida", "as Ida attack Orc|2"], True),
        ("yearZero", ["damage 1 to Ida", "as Orc attack Ida|6 2 2"], False),
    ],
)
def test_an_entry_stands_while_a_later_roll_would_go_otherwise_for_a_resource(game, lines, stands):
    void_the_first(bundled_source(game), lines, stands, fight=["Orc", "Ida"])


def void_the_first(source, lines, stands, fight=()):
    scene = ScenePart(cast=[{"name": "Orc"}, {"name": "Ida", "player": True}], fight=[*fight], play=[])
    table = Performance(game_of(source), scene).table
    typed = (
        (text, list(map(int, faces.split()))) for text, _, faces in (each.partition("|") for each in lines)
    )
    first, *_, last = (play(table, run_command, text=text, faces=faces)[-1] for text, faces in typed)
    with pytest.raises(Conflict, match=f"entry {last.index} ") if stands else nullcontext():
        play(table, void_entry, index=first.index, reason="a slip")
    for member_id, member in table.state.members.items():
        judge(table, Viewer(member_id, member.role))


GLOOM = """format = "rollbook-game/2"
name = "Gloom"
resources = [{ key = "fear", max = 9, start = 0 }]
conditions = [{ key = "shaken" }]
abilities = [
  { key = "howl", common = true, targets = 1, each = { check = "nerve" } },
  { key = "stare", common = true, targets = 1, each = { when = "@target.fear = 0", add = "shaken" } },
  { key = "lash", common = true, targets = 1, each = { damage = "1 + @fear" } },
  { key = "flinch", common = true, reacts = "claw", first = { check = "nerve" } },
  { key = "rend", common = true, follows = "claw", each = { check = "nerve" } },
]
attacks = [{ key = "claw", outcomes = [{ key = "hit" }] }]
[[checks]]
key = "nerve"
steps = ["total = d6 - @fear"]
outcomes = [{ key = "holds", when = "@total > 2" }, { key = "breaks", add = "shaken" }]
[[checks]]
key = "peek"
outcomes = [{ key = "seen", do = { check = "nerve" } }]
"""


@pytest.mark.parametrize(
    ("lines", "stands"),
    [
        (["as Orc howl Ida|4"], True),
        (["as Orc howl Ida|5"], False),
        (["as Orc howl Ida|1"], False),
        (["as Orc stare Ida"], True),
        (["as Ida stare Orc"], False),
        (["as Ida lash Orc"], True),
        (["as Orc lash Ida"], False),
        (["as Ida peek|4"], True),
        (["as Ida peek|5"], False),
        (["as Orc attack Ida", "flinch|4"], True),
        (["as Orc attack Ida", "flinch|5"], False),
        (["as Orc attack Ida", "pass", "as Orc rend|4"], True),
        (["as Orc attack Ida", "pass", "as Orc rend|5"], False),
    ],
)
def test_an_entry_stands_while_a_later_line_would_go_otherwise(lines, stands):
    void_the_first(GLOOM, ["as Ida fear +2", *lines], stands)


def test_a_condition_that_two_effects_gave_outlasts_either(hero):
    first, second = (
        hero.gm.applyEffect(targetIds=[hero.id], conditions=[{"name": "prone"}]) for _ in range(2)
    )
    hero.void(first.entry)
    assert hero.now.conditions == ["prone"]
    hero.void(second.entry)
    assert hero.now.conditions == []


@pytest.mark.parametrize("part", [0, 1])
def test_a_change_in_two_entries_is_voided_whole_and_tells_players_no_life(table, part):
    hero = Hero(table, exposure="NAME_ONLY", resources=[{"name": "gold", "set": 9}])
    asked = {"lifeChange": -12, "resources": [{"name": "gold", "change": -4}]}
    entries = table.gm.adjustCharacter(characterId=hero.id, **asked).entries
    hero.void(entries[part])
    assert (hero.now.life, hero.has("gold")) == (10, 9)
    told = [effect.lifeChange for each in table.other.listEntries().nodes for effect in each.effects]
    assert told == [-12]


def test_voiding_an_old_tick_gives_back_its_life_and_leaves_the_timer(hero):
    hero.fight()
    hero.adjust(conditions=[POISON])
    tick = next(each for each in hero.turns(4) if each.total == -1)
    hero.void(tick)
    assert (hero.now.life, hero.rounds) == (9, [1])


def test_voiding_a_poison_takes_its_ticks_with_it(hero):
    hero.fight()
    given = hero.adjust(conditions=[POISON])
    hero.turns(4)
    hero.void(given)
    assert (hero.now.life, hero.rounds) == (10, [])


def test_a_condition_comes_back_less_the_turns_since_unless_they_needed_its_dice(hero):
    hero.fight()
    hero.adjust(conditions=[POISON, {"name": "blessed", "rounds": 3}])
    cured, cursed = (hero.adjust(removeConditions=[each]) for each in ("poison", "blessed"))
    turn, _ = hero.turns(2)
    hero.void(cursed)
    assert hero.rounds == [2]
    with void_first(turn):
        hero.void(cured)


@pytest.mark.parametrize("how", ["leaving", "delaying and leaving", "a new fight"])
def test_a_turn_that_is_cut_short_gives_no_further_tick(hero, how):
    hero.fight()
    hero.adjust(conditions=[POISON])
    hero.turns(1)
    if how == "a new fight":
        hero.gm.endEncounter(**hero.encounter)
        hero.fight()
    else:
        if "delaying" in how:
            hero.gm.delayTurn(**hero.encounter, characterId=hero.id, initiative=1)
        hero.gm.updateEncounter(**hero.encounter, leave=[hero.id])
        hero.gm.updateEncounter(**hero.encounter, join=[{"characterId": hero.id, "initiative": 9}])
    hero.turns(7)
    assert (hero.now.life, hero.rounds) == (7, [])


def test_a_poison_given_in_a_turn_that_is_then_delayed_ticks_as_often_as_it_says(hero):
    hero.fight()
    hero.turns(1)
    hero.adjust(conditions=[POISON])
    hero.gm.delayTurn(**hero.encounter, characterId=hero.id, initiative=1)
    hero.turns(9)
    assert (hero.now.life, hero.rounds) == (7, [])


def test_an_entry_stands_while_a_later_one_would_come_out_otherwise_without_it(hero, table):
    fall, fading = hero.adjust(lifeChange=-10), hero.check("cling")
    with void_first(fading):
        hero.void(fall)
    hero.void(fading, fall)
    blessing, rat = hero.adjust(conditions=[{"name": "blessed", "modifier": 2}]), table.character("Rat", {})
    _, lucky = (table.gm.attack(attackerId=hero.id, targetIds=[rat], faces=[each]).entry for each in (6, 2))
    with void_first(lucky):
        hero.void(blessing)
    hero.void(lucky, blessing)


def test_a_reroll_is_paid_neither_with_what_the_roll_gave_nor_with_a_track(hero):
    hero.adjust(gold=2)
    hero.adjust(resources=[{"name": "stress", "set": 3}])
    miss = hero.check("gamble", faces=[1], spend=[{"name": "gold"}])
    for name, saying in ("experience", "has 0"), ("stress", "track"):
        with refused("RULE_VIOLATION", saying, "spend"):
            hero.gm.reroll(index=miss.index, spend=[{"name": name}])
    again = hero.gm.reroll(index=miss.index, spend=[{"name": "gold"}], faces=[6]).entry
    assert (hero.has("experience"), hero.has("gold")) == (0, 0)
    hero.void(again)
    assert (hero.has("experience"), hero.has("gold")) == (1, 1)


def test_life_keeps_to_its_bounds_under_a_lowered_sheet(hero):
    hero.adjust(lifeChange=-8)
    lowering = hero.resize(5)
    assert hero.now.life == 0
    hero.adjust(lifeChange=1)
    assert hero.now.life == 1
    hero.void(lowering)
    assert hero.now.life == 3


@pytest.mark.parametrize("exposure", ["OPEN", "NAME_ONLY"])
def test_a_void_that_takes_back_only_its_own_effects_fails_in_any_export(table, exposure):
    hero = Hero(table)
    table.gm.updateCharacter(characterId=hero.id, exposure=exposure)
    first, _ = hero.adjust(addConditions=["prone", "wet"]), hero.adjust(addConditions=["prone"])
    hero.adjust(gold=1)
    void = table.gm.voidEntry(index=first.index, reason="a slip").entry.index
    for member in table.gm, table.other:
        log = Forgery(export(member))
        log[void]["data"]["effects"][0]["removedConditions"] = ["prone", "wet"]
        assert_fails(log.signed(), void, "removedConditions")


def test_entries_from_before_effects_kept_their_intent_are_replayed_or_named(server):
    """Release 1.1.0 wrote this log. Each character met its limit twice, under the label of its name."""
    gm = import_(server, (Path(__file__).parent / "limits-1.1.0.jsonl").read_bytes())
    first, second = ({each.label: each.index for each in gm.listEntries(tag=tag).nodes} for tag in "12")
    with refused("CONFLICT", f"Entry {second['By hand']} does not tell"):
        gm.voidEntry(index=first.pop("By hand"), reason="a slip")
    for index in *first.values(), second["Rich"]:
        gm.voidEntry(index=index, reason="a slip")
    found = {
        each.name: (each.life, each.conditions, each.resources[2:]) for each in gm.listCharacters().nodes
    }
    assert found == {
        "By hand": (0, [], []),
        "Burnt": (2, ["prone"], []),
        "Hit": (2, [], []),
        "Rich": (10, [], []),
    }
    assert verify(export(gm)).not_checked == 0
