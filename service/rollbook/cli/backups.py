"""`rollbook backup` and `rollbook restore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rollbook.cli.transfer import existing_database, own_service
from rollbook.cli.wiring import DataDir, data_folder, database_url, say
from rollbook.settings import Settings, StartupError, load_settings


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write it.")], data_dir: DataDir = None
) -> None:
    """Save the whole database as of one moment. The server may be running."""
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
    """With the server stopped, replace the database with a backup. Starts new play sessions."""
    from rollbook.embedded import dumps
    from rollbook.store.tables import campaign

    settings = load_settings()
    folder = data_folder(settings, data_dir)
    dumps.check_dump(file)
    with database_url(settings, data_dir, share=False) as url:
        _require_known(file, dumps.schema_version(url, file, say, folder))
        if not overwrite and (data := dumps.at_stake(url, {*campaign.metadata.tables, "alembic_version"})):
            _ask_to_replace(data)
        dumps.restore(url, file, say, folder)
        try:
            finish_restore(url, settings)
        except BaseException:
            say("The data is back. `rollbook serve` will start the new play sessions before it serves.")
            raise


def finish_restore(url: str, settings: Settings) -> None:
    """Starts the new play sessions. Doing so twice does no harm."""
    import asyncio

    from rollbook.embedded import dumps
    from rollbook.operations.server.restoring import reseed_every_campaign
    from rollbook.runtime.service import Caller, Service

    async def reseed(service: Service) -> int:
        async with service:
            return await reseed_every_campaign(Caller(service, service.operator_token))

    service = own_service(url, settings)
    with dumps.finishing(url):
        count = asyncio.run(reseed(service))
    say(f"Restored {count:,} campaign{'' if count == 1 else 's'}, with a new play session in each.")


def _require_known(file: Path, version: str | None) -> None:
    """Beforehand, since the data would otherwise be gone by the time that migrating refuses."""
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


def _ask_to_replace(data: str) -> None:
    holds = f"The database holds {data}, which restoring would erase."
    if not (sys.stdin.isatty() and typer.confirm(f"{holds} Go on?", err=True)):
        raise StartupError(f"Nothing was restored. {holds} To allow that, add --overwrite.")
