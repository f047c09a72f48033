"""Backups, made by pg_dump and read by pg_restore, of the private Postgres or any other."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from rollbook.embedded.account import Account
from rollbook.embedded.folder import explained, written_whole
from rollbook.embedded.programs import complaint, find_programs
from rollbook.settings import StartupError

_MAGIC = b"PGDMP"
_PORTABLE = ("--no-owner", "--no-privileges", "--no-tablespaces")

# pg_restore's own --clean drops only what the dump names, and so would leave a later version's tables.
# The schema `public` and its extensions stay, since they may be the administrator's and not ours to drop.
_BEGIN_AND_EMPTY = b"""
BEGIN;
SET LOCAL client_min_messages = error;
SET LOCAL lock_timeout = '30s';
SELECT format('DROP SCHEMA %I CASCADE', nspname) FROM pg_namespace
WHERE nspname !~ '^(pg_.*|information_schema|public)$' AND pg_has_role(nspowner, 'USAGE') \\gexec
SELECT format('DROP %s IF EXISTS %s CASCADE', object.type, object.identity)
FROM pg_depend AS member, pg_identify_object(classid, objid, 0) AS object
WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace('public')
  AND classid IN ('pg_class'::regclass, 'pg_proc'::regclass, 'pg_type'::regclass)
  AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = (member.classid, member.objid, 'e'))
\\gexec
"""

# The mark comes with the data, so that whatever has to follow is not forgotten if the command is killed.
_MARK_AND_COMMIT = b"""
RESET search_path;
CREATE OR REPLACE VIEW unfinished_restore AS SELECT;
COMMIT;
"""

_TABLES = b"""
SELECT relname, nspname = current_schema() FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'm') AND nspname !~ '^(pg_.*|information_schema)$'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE (objid, deptype) = (pg_class.oid, 'e'))
"""


def dump(url: str, file: Path, say: Callable[[str], None], data_dir: Path) -> None:
    """Writes the whole database, as of one moment. A failure leaves any earlier `file` as it was."""
    with explained(f"Cannot write {file}"):
        if file.exists() and not file.is_file():
            raise StartupError(f"Cannot write {file}: it is not an ordinary file.")
        with written_whole(Path(os.path.realpath(file))) as draft, _clients(url, say, data_dir) as clients:
            done = subprocess.run(
                [*clients.connected("pg_dump"), "--format=custom", *_PORTABLE],
                stdout=draft,
                stderr=subprocess.PIPE,
                env=clients.environment,
            )
            if done.returncode:
                raise _failure("No backup was made", done.stderr)


def restore(url: str, file: Path, say: Callable[[str], None], data_dir: Path) -> None:
    """Replaces everything in the database with the dump and marks it unfinished, or else changes nothing."""
    check_dump(file)
    with explained(f"Cannot restore {file}"), _clients(url, say, data_dir) as clients:
        # Read to its end first, so that a damaged dump never locks the tables of a running service.
        clients.read(file, f"--file={os.devnull}")
        _replace_with(clients.reading(file, "--file=-", "--no-comments", *_PORTABLE), clients)


def is_unfinished(url: str) -> bool:
    with _connected(url) as connection:
        return connection.execute(b"SELECT to_regclass('unfinished_restore')").fetchone() != (None,)


@contextmanager
def finishing(url: str) -> Iterator[None]:
    """Takes the mark away if the block succeeds. A user who may not do that is refused beforehand."""
    with _connected(url) as connection:
        connection.execute(b"DROP VIEW IF EXISTS unfinished_restore")
        yield


def schema_version(url: str, file: Path, say: Callable[[str], None], data_dir: Path) -> str | None:
    """The migration that the dump's database had reached; None if that was not Rollbook's."""
    with explained(f"Cannot restore {file}"), _clients(url, say, data_dir) as clients:
        # Other programs use Alembic too, and may number their migrations alike.
        if b"CREATE TABLE" not in clients.read(file, "--file=-", "--schema-only", "--table=play_session"):
            return None
        rows = clients.read(file, "--file=-", "--data-only", "--table=alembic_version")
    version = re.search(rb"FROM stdin;\n(\w+)\n", rows)
    return version[1].decode() if version else None


def check_dump(file: Path) -> None:
    """Refuses a file that is no dump at all, without needing a database."""
    with explained(f"Cannot read {file}"), file.open("rb") as content:
        if content.read(len(_MAGIC)) != _MAGIC:
            raise StartupError(
                f"{file} is not a backup made by `rollbook backup`. "
                "If it is the export of a campaign, use `rollbook import`."
            )


def at_stake(url: str, our_tables: Collection[str]) -> str | None:
    """What restoring would destroy, in words; None if the database is new or has no campaign."""
    with _connected(url) as connection:
        tables = connection.execute(_TABLES).fetchall()
        if others := [name for name, on_path in tables if not on_path or name not in our_tables]:
            return f"tables that are not Rollbook's, such as {others[0]}"
        if ("campaign", True) in tables:
            [(campaigns,)] = connection.execute(b"SELECT count(*) FROM campaign")
            return {0: None, 1: "1 campaign"}.get(campaigns, f"{campaigns:,} campaigns")
    return None


@contextmanager
def _connected(url: str) -> Iterator[psycopg.Connection[Any]]:
    try:
        with psycopg.connect(url, connect_timeout=10, client_encoding="utf8") as connection:
            yield connection
    except psycopg.Error as error:
        verb = "reach" if isinstance(error, psycopg.OperationalError) else "use"
        raise StartupError(f"Cannot {verb} the database: {complaint(str(error).splitlines()[0])}.") from None


@dataclass(frozen=True)
class _Clients:
    folder: Path
    conninfo: str
    environment: dict[str, str]

    def connected(self, program: str) -> list[str | Path]:
        return [self.folder / program, "--no-password", f"--dbname={self.conninfo}"]

    def reading(self, file: Path, *options: str) -> list[str | Path]:
        return [self.folder / "pg_restore", *options, file.absolute()]

    def read(self, file: Path, *options: str) -> bytes:
        done = subprocess.run(self.reading(file, *options), capture_output=True)
        if done.returncode:
            raise _failure(f"{file} is damaged or from a later Postgres, and was not restored", done.stderr)
        return done.stdout


@contextmanager
def _clients(url: str, say: Callable[[str], None], data_dir: Path) -> Iterator[_Clients]:
    """Of the server's own major version: older ones refuse it, and newer ones write what it cannot read."""
    with _connected(url) as connection:
        major = connection.info.server_version // 10_000
    folder = find_programs(("pg_dump", "pg_restore", "psql"), major, Account(), data_dir, say)

    # Every user of the machine can read a command line, so no password goes there.
    options = conninfo_to_dict(url)
    environment = os.environ | {"LC_ALL": "C"}
    if password := options.pop("password", None):
        environment["PGPASSWORD"] = str(password)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as services:
        if passphrase := options.pop("sslpassword", None):
            # This one has no environment variable.
            print(f"[rollbook]\nsslpassword={passphrase}", file=services, flush=True)
            environment |= {"PGSERVICEFILE": services.name, "PGSERVICE": "rollbook"}
        yield _Clients(folder, make_conninfo("", **options), environment)


def _replace_with(script: Sequence[str | Path], clients: _Clients) -> None:
    """The COMMIT is ours and comes last, so a script that breaks off for any reason is rolled back."""
    with tempfile.TemporaryFile("a+b") as errors:
        psql = subprocess.Popen(
            [*clients.connected("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env=clients.environment,
        )
        assert psql.stdin is not None
        whole = False
        with psql, suppress(BrokenPipeError):
            psql.stdin.write(_BEGIN_AND_EMPTY)
            whole = subprocess.run(script, stdout=psql.stdin, stderr=errors).returncode == 0
            if whole:
                psql.stdin.write(_MARK_AND_COMMIT)
        if psql.returncode or not whole:
            errors.seek(0)
            raise _failure("The backup was not restored, and the database is as it was", errors.read())


def _failure(outcome: str, output: bytes) -> StartupError:
    return StartupError(f"{outcome}: {complaint(output.decode(errors='replace'))}.")
