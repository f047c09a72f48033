"""Group commit. A member's later rolls are played from memory, and nobody may be able to tell."""

import random
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from rollbook.audit.receipts import read_receipt
from tests.audit.evening import export
from tests.audit.forgery import verify
from tests.harness.cast import COURAGE
from tests.harness.server import running
from tests.harness.table import ALRIK, Table, refused


@pytest.fixture(scope="module")
def second(server):
    """Another process on the same database."""
    with running(database_url=server.database_url) as other:
        yield other


@pytest.fixture
def table(server):
    table = Table(server)
    table.alrik = table.character("Alrik", ALRIK, by=table.player)
    for _ in range(2):
        table.player.rollCheck(characterId=table.alrik, check=COURAGE)
    return table


def test_rolls_made_at_once_share_commits_and_the_log_verifies(table):
    def roll(number):
        chosen = {"entropy": f"word-{number % 3}"} if number % 2 else {}
        return table.player.roll(expression="d20", **chosen)

    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(roll, range(200)))
    indexes = [each.entry.index for each in answers]
    assert len({each.receipt for each in answers}) < 200
    assert all(read_receipt(each.receipt).size > each.entry.index for each in answers)
    assert sorted(indexes) == list(range(min(indexes), min(indexes) + 200))
    with psycopg.connect(table.server.database_url) as connection:
        query = "SELECT count(DISTINCT xmin::text) FROM entry WHERE campaign_id = %s AND kind = 'ROLL'"
        assert connection.execute(query, [table.id]).fetchone()[0] < 200
    table.gm.nextPlaySession()
    assert verify(export(table.gm), *{each.receipt for each in answers}).rolls.verified == 202


def test_two_processes_that_roll_by_turns_draw_no_die_twice_and_still_see_a_change(table, second):
    players = [table.player, table.player.through(table.api, second)]

    def check(number):
        return players[number % 2].rollCheck(characterId=table.alrik, check=COURAGE).entry

    indexes = [check(number).index for number in range(8)]
    with ThreadPoolExecutor(2) as pool:
        indexes += [each.index for each in pool.map(check, range(24))]
    assert sorted(indexes) == list(range(indexes[0], indexes[0] + 32))
    table.gm.updateCharacter(characterId=table.alrik, sheet={"dsa5Lite": {"attributes": {"courage": 14}}})
    assert check(1).targetNumber == 14
    table.gm.nextPlaySession()
    assert verify(export(table.gm)).rolls.verified == 35


def test_a_sheet_that_another_process_changed_is_read_again(table, second):
    stronger = {"dsa5Lite": {"attributes": {"courage": 14}}}
    table.gm.through(table.api, second).updateCharacter(characterId=table.alrik, sheet=stronger)
    assert table.player.rollCheck(characterId=table.alrik, check=COURAGE).entry.targetNumber == 14


@pytest.mark.parametrize("elsewhere", [False, True], ids=["here", "elsewhere"])
def test_a_member_who_has_lost_their_place_rolls_no_more(table, second, elsewhere):
    def acting(member):
        return member.through(table.api, second) if elsewhere else member

    table.other.roll(expression="d6")
    acting(table.other).signOut()
    with refused("UNAUTHENTICATED"):
        table.other.roll(expression="d6")
    acting(table.gm).updateMember(memberId=table.player.id, role="SPECTATOR")
    table.gm.roll(expression="d6")
    with refused("FORBIDDEN"):
        table.player.roll(expression="d6")


def test_an_entropy_that_was_used_and_forgotten_does_not_give_the_same_dice_again(table):
    first = table.player.roll(expression="20d100", entropy="mine").entry.dice
    table.gm.addMember(name="Newcomer")
    table.player.roll(expression="d6")
    assert table.player.roll(expression="20d100", entropy="mine").entry.dice != first
    table.gm.nextPlaySession()
    assert verify(export(table.gm)).rolls.verified == 5


def test_one_key_sent_many_times_at_once_in_either_spelling_rolls_once(table):
    def roll(number):
        return table.player.roll(expression="d20", key='"once"' if number % 2 else "once").entry.index

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(roll, range(24)))) == 1


def test_writes_that_begin_before_their_turn_come_out_as_if_they_had_waited(table):
    """Each kind spoils what those behind it have assumed: their dice's number, their index or the sheet."""
    check = {"characterId": table.alrik, "check": COURAGE}
    writes = [
        *[lambda _: table.player.rollCheck(**check)] * 8,
        lambda _: table.player.rollCheck(**check, visibility="PRIVATE"),
        lambda _: table.player.rollCheck(**check, entropy="word"),
        lambda _: table.player.addNote(text="No dice."),
        lambda _: table.player.rollGroupCheck(characterIds=[table.alrik, twin], check=COURAGE),
        lambda number: table.gm.updateCharacter(
            characterId=table.alrik, sheet={"dsa5Lite": {"attributes": {"courage": 8 + number % 7}}}
        ),
    ]
    twin = table.character("Twin", ALRIK, by=table.player)
    chosen = random.Random(1).choices(writes, k=300)
    with ThreadPoolExecutor(24) as pool:
        answers = list(pool.map(lambda number: chosen[number](number), range(len(chosen))))
    entries = [entry for each in answers for entry in each.entries]
    indexes = sorted(each.index for each in entries)
    assert indexes == list(range(indexes[0], indexes[0] + len(entries)))
    assert all(each.entry.index == each.entries[0].index for each in answers)
    table.gm.nextPlaySession()
    assert verify(export(table.gm)).rolls.verified == 2 + sum(bool(each.dice) for each in entries)
