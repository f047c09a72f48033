"""Each log is signed again with a valid key, and each false roll is true to its own dice."""

import pytest

from tests.audit import naive
from tests.audit.evening import SEED
from tests.audit.forgery import assert_fails, verify


def show(roll, face):
    [term] = roll["data"]["rolled"]["terms"]
    roll["dice"] = [[20, face]]
    roll["data"]["rolled"]["total"] = term["value"] = face
    term["dice"][0].update(face=face, value=face)


def draw_again(roll, **changes):
    draw = roll["draw"] = roll["draw"] | changes
    show(roll, *naive.faces(naive.seed_of(SEED, draw["lane"]), draw["n"], draw["entropy"], [20]))


@pytest.mark.parametrize("roll", ["roll", "own_entropy", "blind"])
def test_a_changed_die_is_caught_by_its_seed(log, at, roll):
    index = getattr(at, roll)
    [[_, face]] = log[index]["dice"]
    show(log[index], face % 20 + 1)
    assert_fails(log.signed(), index, f"shows {face % 20 + 1} on die 1, a d20, but its seed gives {face}")


def test_a_changed_die_cannot_be_caught_until_its_play_session_closes(log, at):
    show(log[at.unverified], log[at.unverified]["dice"][0][1] % 20 + 1)
    assert verify(log.signed()).rolls.awaiting_seed == 1


def test_a_skipped_draw_is_caught(players_log, at):
    draw_again(players_log[at.after_cut], n=1)
    assert_fails(players_log.signed(), at.after_cut, "skips a public draw: its n is 1, and should be 0")


def test_a_repeated_draw_is_caught(players_log, at):
    draw_again(players_log[at.gm_roll], n=players_log[at.roll]["draw"]["n"])
    assert_fails(players_log.signed(), at.gm_roll, "repeats a public draw")


def test_a_hidden_draw_may_skip_only_what_the_shut_entries_explain(players_log, at):
    draw_again(players_log[at.private], n=3)
    assert_fails(players_log.signed(), at.private, "its n is 3, and should be from 0 to 2")


def test_a_gm_who_opens_everything_catches_any_skipped_hidden_draw(log, at):
    draw_again(log[at.blind], n=1)
    assert_fails(log.signed(), at.blind, "skips a hidden draw")


def test_a_repeated_hidden_draw_is_caught(log, at):
    draw_again(log[at.private], n=0)
    assert_fails(log.signed(), at.private, "repeats a hidden draw")


@pytest.mark.parametrize(
    ("writer", "draw", "saying"),
    [
        ("other", {"n": 99}, "skips a hidden draw"),
        ("gm", {"entropy": "mine", "n": 0}, "Only a player may choose the entropy"),
        ("spectator", {}, "the role of a spectator does not allow"),
    ],
)
def test_a_roll_that_only_its_reveal_opens_is_checked_like_any_other(
    players_log, honest, at, writer, draw, saying
):
    roll = players_log[at.revealed]
    roll["member"] = honest.ids[writer]
    draw_again(roll, **draw)
    players_log[at.reveal].update(member=honest.ids["gm"])
    players_log[at.reveal]["data"]["body"] = roll
    players_log.seal_again()
    del players_log.lines[at.revealed]["opening"]
    assert_fails(players_log.signed(), at.revealed, saying)


def test_a_draw_cannot_be_burnt_by_an_entry_that_shows_no_dice(log, at):
    log[at.last]["draw"] = log[at.unverified]["draw"] | {"n": 1}
    assert_fails(log.signed(), at.last, "uses up a draw, but shows no dice")
    log[at.last]["dice"] = [[6, 1]]
    assert_fails(log.signed(), at.last, "the rules leave 1 of the dice unused")


def test_dice_cannot_come_from_nowhere(log, at):
    del log[at.unverified]["draw"]
    assert_fails(log.signed(), at.unverified, "neither physical nor drawn")


@pytest.mark.parametrize(("offset", "lane"), [(0, "public"), (1, "hidden")])
def test_a_swapped_seed_is_caught_by_its_commitment(log, at, offset, lane):
    log[at.closed + offset]["data"][f"{lane}Seed"] = naive.seed_of("a better one", lane).hex()
    assert_fails(log.signed(), at.closed + offset, f"reveals a {lane} seed whose commitment is")


def test_a_seed_swapped_together_with_its_commitment_is_caught_by_the_dice(log, at):
    seed = naive.seed_of("a better one", "public")
    log[2]["data"]["publicCommitment"] = naive.commitment(seed)
    log[at.closed]["data"]["publicSeed"] = seed.hex()
    assert_fails(log.signed(), at.rolled_character, "but its seed gives")


def test_a_commitment_cannot_be_used_again(log, at):
    log[at.closed + 2]["data"]["hiddenCommitment"] = log[2]["data"]["publicCommitment"]
    assert_fails(log.signed(), at.closed + 2, "again, whose seed may be known")


def test_a_gms_own_entropy_is_caught(players_log, at):
    draw_again(players_log[at.gm_roll], entropy="mine", n=0)
    assert_fails(players_log.signed(), at.gm_roll, "Only a player may choose the entropy")


def test_a_gm_who_ignores_the_cut_is_caught(players_log, at):
    draw_again(players_log[at.after_cut], entropy="", n=players_log[at.resolution]["draw"]["n"] + 1)
    assert_fails(players_log.signed(), at.after_cut, 'not the cut "clover"')


def test_a_public_roll_on_the_hidden_lane_is_caught(players_log, at):
    draw_again(players_log[at.after_cut], lane="hidden")
    assert_fails(players_log.signed(), at.after_cut, "is public, so its lane should be public")


def test_a_sealed_roll_on_the_public_lane_is_caught(log, at):
    draw_again(log[at.private], lane="public", entropy="fresh", n=0)
    assert_fails(log.signed(), at.private, "is sealed, so its lane should be hidden")


@pytest.mark.parametrize(
    ("dropped", "culprit", "saying"),
    [
        ([0, 1], 0, "while play session 1 is open"),
        ([0], 0, "HIDDEN_SEED follows each closing"),
        ([1], 1, "should be a HIDDEN_SEED"),
        ([2], 2, "should be a PLAY_SESSION_OPENED"),
    ],
)
def test_a_play_session_closes_in_three_steps(log, at, dropped, culprit, saying):
    for offset in reversed(dropped):
        del log.lines[at.closed + offset]
    log.renumber()
    assert_fails(log.signed(), at.closed + culprit, saying)


def test_play_sessions_count_without_a_gap(log, at):
    log[at.closed + 2]["data"]["number"] = 3
    assert_fails(log.signed(), at.closed + 2, "opens play session 3, not 2")


def test_a_log_cannot_end_between_play_sessions(log, at):
    del log.lines[at.closed + 2 :]
    assert_fails(log.signed(), None, "ends where a PLAY_SESSION_OPENED entry should follow")
