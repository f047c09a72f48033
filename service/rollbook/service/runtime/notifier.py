"""Tells those who follow a log that it has grown, in this process and in the others.

A notification is only a wake-up, and may be lost. Whoever gets one reads the log by index, and polls too.
"""

import asyncio
import secrets
from collections.abc import Callable

from rollbook.service.runtime.background import surviving
from rollbook.store import listening
from rollbook.store.database import Database

_GATHERING_SECONDS = 0.05
"""Between two announcements, so that their cost does not grow with the number of writes."""


class Notifier:
    def __init__(self, database: Database) -> None:
        self.listeners: list[Callable[[str], None]] = []
        """Each is called with the campaign's id, after a commit of this process."""
        self.announces = True
        """Whether the other processes are told."""
        self._database = database
        self._name = secrets.token_hex(8)
        self._unannounced: set[str] = set()
        self._announcing: asyncio.Task[None] | None = None

    def notify(self, campaign_id: str) -> None:
        """Announces that the log has grown. Call it after the commit; it waits for nothing."""
        for listener in self.listeners:
            listener(campaign_id)
        self._unannounced.add(campaign_id)
        if self.announces and (self._announcing is None or self._announcing.done()):
            self._announcing = asyncio.create_task(self._announce())

    async def listen_to_others(self, listener: Callable[[str], None]) -> None:
        """Passes on the notifications of other processes, until the connection is lost.

        Through a pooler it does nothing: the `LISTEN` would stay on a session that others get.
        """

        def unless_ours(message: str) -> None:
            name, _, campaign_id = message.partition(" ")
            if name != self._name:
                listener(campaign_id)

        if not self._database.pooled:
            await listening.listen(self._database.url, unless_ours)

    async def close(self) -> None:
        if self._announcing:
            await self._announcing

    async def _announce(self) -> None:
        while self._unannounced:
            grown, self._unannounced = self._unannounced, set()
            with surviving("Announcing new entries"):
                await listening.notify(self._database, [f"{self._name} {each}" for each in grown])
            await asyncio.sleep(_GATHERING_SECONDS)
