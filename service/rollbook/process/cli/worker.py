"""One process that serves requests."""

import asyncio
import resource
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from rollbook.process.cli.crew import Crew
from rollbook.process.cli.wiring import service_on
from rollbook.process.settings import Settings
from rollbook.service.runtime.garbage import keep_collecting

GRACE_SECONDS = 5
"""For the requests under way when the server is told to stop."""

# Longer than the minute after which proxies drop an idle connection, so that they never reuse a closing one.
_KEEP_ALIVE_SECONDS = 75
_MOST_FILES = 65_536
_THREAD_SECONDS = 0.0005
"""How long work in a thread may keep the event loop waiting, each time that the loop wakes."""


@dataclass(frozen=True)
class Worker:
    listener: socket.socket
    settings: Settings
    database_url: str = field(repr=False)
    operator_token: str = field(repr=False)
    crew: Crew | None = None

    def run(self, ready: Callable[[], object]) -> None:
        """Serves a migrated database until it is told to stop. Calls `ready` once all is loaded."""
        import uvicorn

        from rollbook.api.graphql.schema import build_schema
        from rollbook.api.graphql.validation import for_validation
        from rollbook.api.http.bodies import MOST_BYTES
        from rollbook.api.http.protocol import HttpProtocol, MovingProtocol
        from rollbook.process.app import create_app

        service = service_on(self.database_url, self.settings, self.operator_token)
        crew = self.crew
        protocol: Any = partial(MovingProtocol, crew.pass_on) if crew else HttpProtocol

        class Server(uvicorn.Server):
            async def serve(self, sockets: list[socket.socket] | None = None) -> None:
                collecting = asyncio.create_task(keep_collecting())
                await super().serve(sockets)
                collecting.cancel()

            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                if crew:
                    state = {"server_state": self.server_state, "app_state": self.lifespan.state}
                    self.taking_part = asyncio.create_task(
                        crew.take_part(partial(protocol, config=config, **state))
                    )

            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                if crew:
                    self.taking_part.cancel()
                service.end_streams()
                await super().shutdown(sockets)

        config = uvicorn.Config(
            create_app(service, self.settings),
            http=protocol,
            lifespan="on",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(self.settings.trusted_proxies),
            forwarded_allow_ips=list(self._proxies()),
            ws_max_size=MOST_BYTES,
            # zlib would take some 300 KB for each socket.
            ws_per_message_deflate=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        config.load()
        for_validation(build_schema())  # Or the first GraphQL request would hold up all others.
        _allow_many_connections()
        sys.setswitchinterval(_THREAD_SECONDS)
        ready()
        Server(config).run([self.listener])

    def _proxies(self) -> Iterator[str]:
        for network in self.settings.trusted_proxies:
            yield str(network)
            if network.version == 4:
                # As a listener on `::` sees them.
                yield f"::ffff:{network.network_address}/{96 + network.prefixlen}"


def _allow_many_connections() -> None:
    """Raises the limit on open files, whose usual 1,024 is less than one server's listeners."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
    if 0 < soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
