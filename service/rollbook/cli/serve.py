"""`rollbook serve` and `rollbook migrate`."""

from typing import Annotated

import typer

from rollbook.cli.wiring import DataDir, data_folder, database_url, say, service_on
from rollbook.settings import load_settings


def migrate(data_dir: DataDir = None) -> None:
    """Bring the database up to date. `serve` does this too."""
    from rollbook.store import migrating

    with database_url(load_settings(), data_dir) as url:
        migrating.migrate(url)
    say("The database is up to date.")


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 takes any free one.")] = 8000,
    data_dir: DataDir = None,
    demo: Annotated[bool, typer.Option("--demo", help="Play a short campaign in each system.")] = False,
) -> None:
    """Serve the APIs and the page. Without ROLLBOOK_DATABASE_URL, run a private Postgres too."""
    import asyncio
    import gc
    import socket

    import uvicorn

    from rollbook.app import create_app
    from rollbook.cli.demo import play_demo
    from rollbook.embedded import operator_token
    from rollbook.http.bodies import MOST_BYTES
    from rollbook.store import migrating

    settings = load_settings()
    listener = socket.create_server((host, port))
    address = f"http://{host}:{listener.getsockname()[1]}"
    with database_url(settings, data_dir, share=False) as url:
        given = settings.operator_token
        token = given.get_secret_value() if given else operator_token(data_folder(settings, data_dir))
        migrating.migrate(url)

        async def play() -> None:
            async with service_on(url, settings, token) as service:
                await play_demo(service, lambda member: f"{address}/#token={member}", print)

        if demo:
            asyncio.run(play())
        service = service_on(url, settings, token)

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                service.end_streams()
                await super().shutdown(sockets)

        app = create_app(service, settings)
        print(f"Rollbook is listening on {address}", flush=True)
        if not given:
            print(f"The operator's token: {token}", flush=True)
        gc.freeze()
        gc.set_threshold(50_000, 20, 100)
        config = uvicorn.Config(
            app,
            access_log=False,
            log_level="warning",
            ws_max_size=MOST_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=5,
        )
        Server(config).run([listener])
