import secrets
import stat
import subprocess

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from rollbook.embedded.dumps import dump, restore
from rollbook.settings import StartupError
from tests.postgres import run_sql

CAMPAIGN = """
CREATE TYPE mood AS ENUM ('grim');
CREATE TABLE notes (id serial PRIMARY KEY, text text, mood mood);
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'no'; END $$;
CREATE TRIGGER keep BEFORE DELETE ON notes FOR EACH ROW EXECUTE FUNCTION refuse();
INSERT INTO notes (text) VALUES ('Алрик');
"""
LATER = """
INSERT INTO notes (text) VALUES ('later');
CREATE TABLE replies (note int REFERENCES notes);
CREATE VIEW texts AS SELECT text FROM notes;
CREATE SCHEMA archive;
CREATE TABLE archive.old ();
"""


def column(url, query):
    with psycopg.connect(url) as connection:
        return [row[0] for row in connection.execute(query)]


def notes(url):
    return column(url, "SELECT text FROM notes ORDER BY id")


def tables(url):
    return column(url, "SELECT relname FROM pg_stat_user_tables ORDER BY 1")


@pytest.fixture
def url(new_database):
    url = new_database()
    run_sql(url, CAMPAIGN)
    return url


@pytest.fixture
def backup(url, tmp_path):
    file = tmp_path / "my backup.dump"
    dump(url, file, print, tmp_path)
    return file


def test_a_backup_is_one_file_for_its_owners_eyes_only(backup):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert list(backup.parent.iterdir()) == [backup]


def test_restoring_replaces_everything_even_tables_newer_than_the_backup(url, backup, tmp_path):
    run_sql(url, LATER)
    restore(url, backup, print, tmp_path)
    assert (tables(url), notes(url)) == (["notes"], ["Алрик"])
    with pytest.raises(psycopg.errors.RaiseException):
        run_sql(url, "DELETE FROM notes")


def test_a_backup_restores_for_another_user_who_owns_nothing(backup, new_database, tmp_path):
    target, role = new_database(), f"guest_{secrets.token_hex(4)}"
    run_sql(target, f"CREATE ROLE {role} LOGIN PASSWORD 'pw'; GRANT ALL ON SCHEMA public TO {role}")
    as_guest = make_conninfo(target, user=role, password="pw")
    for _ in ("into an empty database", "over its own tables"):
        restore(as_guest, backup, print, tmp_path)
        assert notes(as_guest) == ["Алрик"]
    run_sql(target, f"DROP OWNED BY {role}; DROP ROLE {role}")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda _: b'{"format": "rollbook"}\n', "is not a backup.*rollbook import"),
        (lambda _: b"", "is not a backup"),
        (lambda whole: whole[:-20], "is damaged"),
    ],
    ids=["an export", "empty", "cut off"],
)
def test_a_file_that_is_no_whole_backup_changes_nothing(url, backup, tmp_path, spoil, message):
    run_sql(url, LATER)
    backup.write_bytes(spoil(backup.read_bytes()))
    with pytest.raises(StartupError, match=message):
        restore(url, backup, print, tmp_path)
    assert notes(url) == ["Алрик", "later"]


def test_a_restore_that_fails_half_way_changes_nothing(url, new_database, tmp_path):
    source, file = new_database(), tmp_path / "backup"
    run_sql(
        source,
        """CREATE TABLE homebound (home name DEFAULT current_database() CHECK (home = current_database()));
        INSERT INTO homebound DEFAULT VALUES""",
    )
    dump(source, file, print, tmp_path)
    with pytest.raises(StartupError, match=r"as it was: .*violates check constraint"):
        restore(url, file, print, tmp_path)
    assert (tables(url), notes(url)) == (["notes"], ["Алрик"])


def test_a_failed_backup_spares_the_earlier_one_and_shows_no_password(url, backup, tmp_path):
    earlier = backup.read_bytes()
    with pytest.raises(StartupError, match="Cannot reach the database") as refusal:
        dump(make_conninfo(url, dbname="absent", password="hunter2"), backup, print, tmp_path)
    assert "hunter2" not in str(refusal.value)
    assert backup.read_bytes() == earlier
    assert list(tmp_path.iterdir()) == [backup]


@pytest.mark.parametrize("name", [".", "absent/backup"])
def test_a_backup_needs_a_place_for_a_file(postgres_url, tmp_path, name):
    with pytest.raises(StartupError, match="Cannot write"):
        dump(postgres_url, tmp_path / name, print, tmp_path)


def test_no_password_is_on_a_command_line(url, tmp_path, monkeypatch):
    commands = []

    class Watched(subprocess.Popen):
        def __init__(self, command, **options):
            commands.append(str(command))
            super().__init__(command, **options)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    password = psycopg.conninfo.conninfo_to_dict(url).get("password", "hunter2")
    secret = make_conninfo(url, password=password, sslpassword="swordfish")
    dump(secret, tmp_path / "backup", print, tmp_path)
    restore(secret, tmp_path / "backup", print, tmp_path)
    connecting = [command for command in commands if "--dbname" in command]
    assert len(connecting) == 2
    assert not any("password=" in command for command in connecting)
