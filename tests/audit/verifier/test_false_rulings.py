"""True dice, and a valid signature, on entries that the rules or the roles would not have given."""

import pytest

from tests.audit.evening import export
from tests.audit.forgery import Forgery, assert_fails, verify
from tests.harness.table import Table


def change(entry, path):
    *outer, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in outer:
        entry = entry[step]
    value = entry[last]
    entry[last] = not value if isinstance(value, bool) else value + 1


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("roll", "data.rolled.total"),
        ("check", "data.result.success"),
        ("opposed", "data.passive.result.total"),
        ("blow", "data.result.total"),
        ("blow", "data.effects.0.lifeChange"),
        ("resolution", "data.result.impacts.0.lifeChange"),
        ("resolution", "data.effects.0.lifeChange"),
        ("encounter", "data.joiners.1.initiative"),
        ("rolled_character", "data.after.dossier.sheet.attributes.courage"),
        ("update", "data.before.dossier.sheet.attributes.courage"),
        ("adjustment", "data.after.life"),
        ("void", "data.effects.0.lifeChange"),
        ("turn", "data.before.round"),
    ],
)
def test_a_changed_outcome_is_caught_and_named(log, at, name, path):
    change(log[getattr(at, name)], path)
    assert_fails(log.signed(), getattr(at, name), f"for {path}, but by")


def test_a_changed_winner_is_caught(players_log, at):
    data = players_log[at.opposed]["data"]
    data["winner"] = "ACTIVE" if data["winner"] == "PASSIVE" else "PASSIVE"
    assert_fails(players_log.signed(), at.opposed, "for data.winner")


def test_a_changed_sheet_value_is_caught_though_the_outcome_follows_from_it(players_log, at):
    data = players_log[at.check]["data"]
    data["given"]["value"] = data["result"]["targetNumber"] = 18
    data["result"]["success"] = True
    assert_fails(players_log.signed(), at.check, "has 18 for data.given.value, but by the sheets")


def test_a_changed_stat_in_an_expression_is_caught(players_log, at):
    change(players_log[at.stat_roll], "data.roll.values.0.value")
    change(players_log[at.stat_roll], "data.rolled.total")
    assert_fails(players_log.signed(), at.stat_roll, "data.roll.values.0.value")


def test_a_secret_sheet_is_held_against_an_attack_only_by_those_who_see_it(log, players_log, at):
    for each in log, players_log:
        change(each[at.attack], "data.strike.value")
        change(each[at.attack], "data.result.attackRoll.targetNumber")
    assert_fails(log.signed(), at.attack, "data.strike.value")
    assert verify(players_log.signed()).entries == at.last + 1


def test_a_targets_armour_is_held_against_its_sheet(players_log, at):
    change(players_log[at.attack], "data.guards.0.protection")
    assert_fails(players_log.signed(), at.attack, "data.guards.0.protection")


def test_a_resolution_must_finish_the_attack_that_was_made(players_log, at):
    change(players_log[at.resolution], "data.given.criticals")
    assert_fails(players_log.signed(), at.resolution, "data.given.criticals")


def test_a_death_test_cannot_be_spared(server):
    table = Table(server, "twoD6")
    sheet = {"given": [{"name": "defence", "value": 2}, {"name": "meleeDamage", "value": 50}]}
    brute = table.character("Brute", sheet, exposure="OPEN")
    blow = table.gm.attack(attackerId=brute, targetIds=[brute], faces=[3, 3]).entry.index
    log = Forgery(export(table.player))
    log[blow]["data"]["felledIds"] = []
    assert_fails(log.signed(), blow, "felledIds")


def test_a_carried_total_must_be_the_one_that_was_rolled(server):
    table = Table(server, "sparks")
    singer = table.character("Singer", {}, exposure="OPEN")
    rolled = table.gm.rollCheck(characterId=singer, check={"sparks": {}}).entry.index
    carried = table.gm.rollCheck(characterId=singer, check={"sparks": {"carryFrom": rolled}}).entry.index
    log = Forgery(export(table.player))
    change(log[carried], "data.given.carried")
    change(log[carried], "data.result.total")
    assert_fails(log.signed(), carried, "data.given.carried")


@pytest.mark.parametrize(
    ("name", "writer", "saying"),
    [
        ("roll", "spectator", "the role of a spectator does not allow"),
        ("void", "player", "the role of a player does not allow"),
        ("closed", "player", "the role of a player does not allow"),
        ("cut", "gm", "the role of a GM does not allow"),
        ("roll", "nobody", "the operator may not write"),
        ("roll", "alrik", "who was no member"),
        ("check", "other", "Альрик is not your character"),
        ("adjustment", "other", "Альрик is not your character"),
        ("update", "other", "Альрик is not your character"),
        ("turn", "other", "not your character's turn"),
        ("resolution", "other", "Альрик is not your character"),
        ("opposed", "player", "Bea is not your character"),
        ("blow", "player", "type in physical dice"),
        ("rolled_character", "player", "Only a GM may choose a character's owner"),
        ("reveal", "player", "only their own private roll"),
    ],
)
def test_an_action_beyond_the_actors_role_is_caught(players_log, honest, name, writer, saying):
    index = getattr(honest.at, name)
    players_log[index]["member"] = honest.ids.get(writer)
    assert_fails(players_log.signed(), index, saying)


def test_a_player_cannot_act_out_of_turn(log, at):
    del log.lines[at.turn + 1 :]
    late = log.append(at.action)
    assert_fails(log.signed(), late, "It is not Альрик's turn")
    log[late]["data"]["encounterId"] = None
    assert_fails(log.signed(), late, "It is not Альрик's turn")


@pytest.mark.parametrize(
    ("member", "value", "saying"),
    [
        ("encounterId", "e", 'has "e" for data.encounterId'),
        ("actor", {"id": "c", "name": "C"}, "no entry has created"),
    ],
)
def test_an_entry_names_only_what_exists(log, at, member, value, saying):
    log[at.note]["data"][member] = value
    assert_fails(log.signed(), at.note, saying)


def test_a_role_counts_as_of_the_entry(log, honest):
    revoked = {"id": honest.ids["player"], "role": "PLAYER", "revoked": True, "newToken": False}
    log.append(honest.at.last, kind="MEMBER_UPDATED", data=revoked)
    assert verify(log.signed()).rolls.verified == 14
    note = log.append(honest.at.note)
    assert_fails(log.signed(), note, "who had been revoked")


def test_nothing_is_voided_twice(log, at):
    again = log.append(at.void)
    assert_fails(log.signed(), again, f"voids entry {at.adjustment}, which is void already")


@pytest.mark.parametrize(
    ("target", "saying"), [("cut", "a DICE_CUT cannot be voided"), ("blind", "should be sealed as that is")]
)
def test_a_void_must_suit_its_target(log, at, target, saying):
    void = log.append(at.void)
    log[void]["data"]["index"] = getattr(at, target)
    assert_fails(log.signed(), void, saying)


def test_an_attack_is_resolved_once(log, at):
    again = log.append(at.resolution, draw=log[at.unverified]["draw"] | {"n": 1})
    assert_fails(log.signed(), again, "is decided already")


def test_a_roll_that_was_true_once_is_false_after_its_sheet_has_changed(log, at):
    again = log.append(at.check, draw=log[at.unverified]["draw"] | {"n": 1})
    assert verify(log.signed()).rolls.awaiting_seed == 2
    log[at.update]["data"]["after"]["dossier"]["sheet"]["attributes"]["courage"] = 13
    del log.lines[at.encounter : again]
    log.renumber()
    log[-1]["draw"]["n"] = log[at.opposed]["draw"]["n"] + 1
    assert_fails(log.signed(), at.encounter, "has 12 for data.given.value")
