import json
import signal

import pytest

from rollbook.embedded import dumps
from rollbook.store.migrating import migrate
from tests.audit.evening import evening, export
from tests.audit.forgery import assert_fails, verify
from tests.harness.apis import Rest
from tests.harness.server import rollbook
from tests.harness.table import Table
from tests.operations.listeners import Events, Subscription
from tests.postgres import run_sql


def test_restoring_must_be_asked_to_overwrite_and_starts_new_play_sessions(start_server, tmp_path):
    server, file = start_server(), tmp_path / "backup"
    url, tables = server.database_url, [Table(server), Table(server, "sparks")]
    before = tables[0].gm.roll(expression="10d100").receipt
    assert rollbook("backup", file, database_url=url).returncode == 0
    lost = tables[0].gm.roll(expression="10d100")

    unasked = rollbook("restore", file, stdin="y\n", database_url=url)
    assert unasked.returncode == 1
    assert "holds 2 campaigns" in unasked.stderr
    assert tables[0].gm.getCampaign().receipt == lost.receipt

    server.stop()
    assert "Restored 2 campaigns" in rollbook("restore", file, "--overwrite", database_url=url).stderr
    restarted = start_server(database_url=url)
    gm, other_gm = (table.gm.through(Rest, restarted) for table in tables)
    assert gm.getCampaign().playSession.number == other_gm.getCampaign().playSession.number == 2
    assert gm.roll(expression="10d100").entry.dice != lost.entry.dice
    assert verify(export(gm), before).rolls.verified == 1
    assert_fails(export(gm), None, "contradicts the log", lost.receipt)


def test_a_server_finishes_a_restore_that_was_killed_once_the_data_was_back(
    start_server, new_database, tmp_path
):
    table, url, file = Table(start_server()), new_database(), tmp_path / "backup"
    assert rollbook("backup", file, database_url=table.server.database_url).returncode == 0
    lost = table.gm.roll(expression="10d100")
    dumps.restore(url, file, print, tmp_path)
    for _ in range(2):
        gm = table.gm.through(Rest, start_server(database_url=url))
        assert gm.getCampaign().playSession.number == 2
    assert gm.roll(expression="10d100").entry.dice != lost.entry.dice


def test_a_restore_under_a_running_server_ends_the_streams_whose_entries_are_gone(start_server, tmp_path):
    server, file = start_server(), tmp_path / "backup"
    gm = Table(server).gm
    assert rollbook("backup", file, database_url=server.database_url).returncode == 0
    newest = [gm.roll(expression="d6").entry.index for _ in range(5)][-1]
    with Events(gm, after=newest - 1) as events, Subscription(gm, after=newest - 1) as subscription:
        assert events.indexes(1) == subscription.indexes(1) == [newest]
        # Or else its polling could deadlock with the dropping of the tables.
        server.process.send_signal(signal.SIGSTOP)
        restored = rollbook("restore", file, "--overwrite", database_url=server.database_url)
        server.process.send_signal(signal.SIGCONT)
        assert restored.returncode == 0, restored.stderr
        assert list(events) == list(subscription) == []
    assert events.ending == subscription.ending == "CONFLICT"


def test_a_private_postgres_is_backed_up_and_restored_into_a_new_folder(server, tmp_path):
    old, new, file = ("--data-dir", tmp_path / "old"), ("--data-dir", tmp_path / "new"), tmp_path / "backup"
    created = json.loads(rollbook("import", "-", *old, stdin=evening(server).exports["gm"].decode()).stdout)
    assert rollbook("backup", file, *old).returncode == 0
    assert rollbook("restore", file, *new).returncode == 0
    restored = rollbook("export", created["campaign"]["id"], *new).stdout.encode()
    assert verify(restored, created["receipt"]).play_sessions == 4


def test_somebody_elses_tables_are_not_overwritten_unasked(new_database, tmp_path):
    url = new_database()
    migrate(url)
    assert rollbook("backup", tmp_path / "backup", database_url=url).returncode == 0
    run_sql(url, "CREATE TABLE recipes (name text)")
    done = rollbook("restore", tmp_path / "backup", stdin="", database_url=url)
    assert done.returncode == 1
    assert "not Rollbook's, such as recipes" in done.stderr


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        ("DROP TABLE play_session CASCADE", "a database that is not Rollbook's"),
        ("UPDATE alembic_version SET version_num = '9999'", "version 9999, newer than this Rollbook"),
    ],
    ids=["another program's", "a later version's"],
)
def test_a_backup_that_could_not_be_served_erases_nothing(new_database, tmp_path, change, saying):
    source, target, file = new_database(), new_database(), tmp_path / "backup"
    migrate(source)
    run_sql(source, change)
    run_sql(target, "CREATE TABLE recipes (name text)")
    assert rollbook("backup", file, database_url=source).returncode == 0
    done = rollbook("restore", file, "--overwrite", database_url=target)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert saying in done.stderr
    run_sql(target, "SELECT FROM recipes")


def test_a_restore_that_could_not_start_new_play_sessions_says_so(new_database, tmp_path):
    url, file = new_database(), tmp_path / "backup"
    migrate(url)
    run_sql(url, "ALTER TABLE campaign RENAME created_at TO spoilt")
    assert rollbook("backup", file, database_url=url).returncode == 0
    done = rollbook("restore", file, database_url=url)
    assert done.returncode == 1
    assert "will start the new play sessions" in done.stderr
    served = rollbook("serve", "--port", 0, database_url=url)
    assert (served.returncode, served.stderr.count("\n")) == (1, 1)
    assert "Cannot use the database" in served.stderr


def test_a_mistyped_folder_does_not_replace_a_backup_with_an_empty_one(tmp_path):
    (tmp_path / "backup").write_text("last night's")
    done = rollbook("backup", tmp_path / "backup", "--data-dir", tmp_path / "typo")
    assert (done.returncode, (tmp_path / "backup").read_text()) == (1, "last night's")
