"""`rollbook backup` and `rollbook restore`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rollbook.cli.transfer import existing_database
from rollbook.cli.wiring import DataDir, data_folder, database_url, say
from rollbook.settings import StartupError, load_settings

if TYPE_CHECKING:
    from rollbook.store.statement import Executor


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")], data_dir: DataDir = None
) -> None:
    """Save all of Rollbook's data as of one moment. The server may be running."""
    from rollbook.embedded import dumps

    settings = load_settings()
    with existing_database(settings, data_dir) as url:
        dumps.dump(url, file, say, data_folder(settings, data_dir))
    say(f"The backup is in {file}. It holds signing keys and open seeds, so keep it from the players.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file made by `rollbook backup`.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace data without asking.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Replace Rollbook's data with a backup, and start new play sessions."""
    from rollbook.embedded import dumps
    from rollbook.store.replacing import campaigns_in, replaced

    settings = load_settings()
    dumps.check_dump(file)
    with (
        database_url(settings, data_dir, share=False) as url,
        dumps.opened_backup(url, file, say, data_folder(settings, data_dir)) as backup,
    ):
        version = _require_known(file, backup.version)
        with dumps.connected(url) as connection:
            present = campaigns_in(connection)
        if present and not overwrite:
            _ask_to_replace(_campaigns(present))
        # In one transaction, so that no server ever sees the old seeds.
        with replaced(url, version, backup.tables, backup.rows, say) as transaction:
            count = _reseed(transaction)
    say(f"Restored {_campaigns(count)}, with a new play session in each.")


def _campaigns(count: int) -> str:
    return f"{count:,} campaign{'' if count == 1 else 's'}"


def _reseed(transaction: "Executor") -> int:
    import asyncio

    from rollbook.operations.server.restoring import reseed_every_campaign
    from rollbook.runtime.service import Service

    return asyncio.run(reseed_every_campaign(Service.operator_within(transaction)))


def finish_old_restore(url: str) -> None:
    """Starts the new play sessions, if 1.0.0 was stopped in the middle of a restore."""
    from rollbook.embedded import dumps
    from rollbook.store.replacing import OLD_MARK, Blocking, existing

    with dumps.connected(url) as connection:
        if existing(connection, OLD_MARK):
            connection.execute(f"DROP VIEW {OLD_MARK}".encode())
            _reseed(Blocking(connection))


def _require_known(file: Path, version: str | None) -> str:
    from rollbook.store.migrating import known_versions

    if version is None:
        raise StartupError(
            f"Nothing was restored. {file} is the backup of a database that is not Rollbook's."
        )
    if version not in known_versions():
        raise StartupError(
            f"Nothing was restored. {file} is at version {version}, newer than this Rollbook. "
            "Upgrade Rollbook."
        )
    return version


def _ask_to_replace(data: str) -> None:
    holds = f"The database holds {data}, which restoring would erase."
    if not (sys.stdin.isatty() and typer.confirm(f"{holds} Go on?", err=True)):
        raise StartupError(f"Nothing was restored. {holds} To allow that, add --overwrite.")
