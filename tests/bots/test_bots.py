"""Both bots, as real processes, between a real Rollbook and a stand-in for the platform."""

import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from tests.bots.discord import Discord
from tests.bots.stand_in import OTHER_CHAT, PEOPLE
from tests.bots.telegram import Telegram
from tests.harness.server import environment, eventually, rollbook
from tests.harness.table import ALRIK, ORC, Table


@pytest.fixture(params=[Telegram, Discord], ids=["telegram", "discord"])
def chat(request):
    with closing(request.param()) as stand_in:
        yield stand_in


@pytest.fixture
def table(server):
    return Table(server)


@pytest.fixture
def launch(chat, tmp_path):
    with ExitStack() as stack:

        def start(url, token, *, its_token=chat.token, program=("-m", "rollbook")):
            arguments = ["bot", chat.name, *chat.where, "--api", chat.url, "--place", tmp_path / "place"]
            settings = environment(url=url, token=token) | {f"{chat.name.upper()}_TOKEN": its_token}
            process = subprocess.Popen(
                [sys.executable, *program, *map(str, arguments)],
                env=settings | {"no_proxy": "127.0.0.1"},
                stderr=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def start_bot(launch):
    def start(table, role="PLAYER"):
        process = launch(table.server.url, table.join("Bot", role, delegate=True).token)
        assert process.stderr.readline().startswith("Serving the ")
        return process

    return start


def rolls(table):
    return table.gm.listEntries(filter={"kinds": ["ROLL"]}).nodes


def link(table, chat, member, name):
    table.gm.updateMember(memberId=member.id, externalId=f"{chat.name}:{PEOPLE[name]}")


def test_a_newcomer_becomes_a_player_and_a_message_delivered_twice_rolls_once(chat, table, start_bot):
    bot = start_bot(table)
    chat.say("Boris", "d4", chat=OTHER_CHAT)
    chat.say("Anna", "2d6 # Leap", number=77)
    chat.shows("Anna: Leap — Roll")
    chat.say("Anna", "2d6 # Leap", number=77)
    chat.say("Anna", "2d6r1")
    eventually(lambda: "At position 4" in chat.text() + chat.text("Anna"))
    table.gm.addNote(text="From the page")
    chat.shows("GM: Note: From the page")
    assert (len(rolls(table)), chat.text().count("Leap")) == (1, 1)
    people = [(each.name, each.role, each.externalId) for each in table.gm.listMembers().nodes[2:]]
    assert people == [("Anna", "PLAYER", f"{chat.name}:11")]
    bot.terminate()
    assert (bot.wait(), bot.stderr.read()) == (0, "")


def test_secrets_go_to_their_owner_alone(chat, table, start_bot):
    link(table, chat, table.gm, "Boris")
    for name in "Assassin Ann", "Assassin Bob":
        table.character(name, ORC)
    start_bot(table, "GM")
    chat.say("Anna", "secret d20 # poison")
    chat.shows("poison", by="Anna")
    chat.say("Boris", "secret d20 # ambush")
    chat.say("Boris", "as Assas attack")
    table.gm.roll(expression="d6 # dragon", visibility="BLIND")
    eventually(lambda: "Assassin" in chat.text("Boris") or chat.text().count("press Start") == 2)
    chat.say("Anna", "d6 # openly")
    chat.shows("openly")
    assert [word for word in ("poison", "ambush", "Assassin", "dragon") if word in chat.text()] == []


def test_buttons_work_for_whoever_is_waited_for_and_only_once(chat, table, start_bot):
    link(table, chat, table.player, "Anna")
    alrik, orc = table.character("Alrik", ALRIK, by=table.player), table.character("Orc", ORC)
    start_bot(table)
    table.gm.attack(attackerId=orc, targetIds=[alrik], faces=[1])
    dodge = chat.button("Alrik: dodge")
    chat.press("Boris", dodge)
    chat.shows("somebody else", by="Boris")
    assert len(table.gm.listPendingAttacks().nodes) == 1
    chat.press("Anna", dodge)
    eventually(lambda: table.gm.listPendingAttacks().nodes == [])
    chat.press("Anna", dodge)
    chat.shows("no longer waits", by="Anna")

    order = [{"characterId": alrik, "initiative": 9}, {"characterId": orc, "initiative": 1}]
    table.gm.startEncounter(combatants=order)
    chat.press("Anna", chat.button("Alrik: end the turn"))
    chat.shows("it is the turn of Orc")


def test_peoples_text_stays_text_and_limits_are_obeyed(chat, table, start_bot):
    start_bot(table)
    chat.troubles += [429, 502]
    table.gm.addNote(text="@anna **loud** <@11> /start #tag evil.com")
    table.gm.addNote(text="🐉" * 4000 + " The end")
    chat.shows("The end")
    assert chat.text().count("loud") == 1
    assert not chat.is_live(chat.text())


def test_no_entry_is_missed_through_a_crash_or_an_outage(chat, start_server, start_bot):
    server = start_server()
    table = Table(server)
    first = start_bot(table)
    first.kill()
    first.wait()
    table.gm.addNote(text="While the bot was away")
    bot = start_bot(table)
    chat.shows("While the bot was away")
    server.stop()
    assert bot.stderr.readline() == f"Cannot reach Rollbook at {server.url}. Trying again.\n"
    chat.say("Anna", "d6 # Patience")
    start_server(port=server.port, database_url=server.database_url)
    chat.shows("Patience")


def test_no_entry_is_missed_or_repeated_after_a_restore(chat, start_server, start_bot, tmp_path):
    table = Table(server := start_server())
    bot = start_bot(table)
    table.gm.addNote(text="Kept")
    assert rollbook("backup", tmp_path / "backup", database_url=server.database_url).returncode == 0
    lost = [table.gm.addNote(text="Lost").entry.index for _ in range(5)]
    eventually(lambda: (tmp_path / "place").read_text().startswith(f"{lost[-1]} "))
    bot.kill()
    assert (
        rollbook("restore", tmp_path / "backup", "--overwrite", database_url=server.database_url).returncode
        == 0
    )
    for number in range(7):
        table.gm.addNote(text=f"Anew {number}")
    start_bot(table)
    chat.shows("Anew 6")
    assert [chat.text().count(word) for word in ("Kept", "Anew")] == [1, 7]


def test_what_stops_a_start_is_said_in_one_line(chat, table, launch):
    url, token = table.server.url, table.join("Bot", delegate=True).token
    without = f"import sys; sys.modules['{chat.name}'] = None; from rollbook.cli import main; main()"
    failures = {
        "need an extra": launch(url, token, program=("-c", without)),
        f"does not accept {chat.name.upper()}_TOKEN": launch(url, token, its_token="123:wrong"),
        "does not accept ROLLBOOK_TOKEN": launch(url, "rb_wrong"),
        "is a person's": launch(url, table.gm.token),
        "Cannot reach Rollbook": launch(chat.url, token),
    }
    for words, process in failures.items():
        [line] = process.communicate(timeout=60)[1].splitlines()
        assert (process.returncode, words in line, "123:" in line) == (1, True, False), line
