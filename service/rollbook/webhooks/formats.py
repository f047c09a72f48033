"""What a format of webhook decides: the request that carries an entry, and the meaning of the reply."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import httpx

from rollbook.operations.server.outbox import Outbox
from rollbook.views.entries import EntryEvent


class Message(NamedTuple):
    url: httpx.URL
    headers: Mapping[str, str]
    body: bytes


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    """Only its beginning."""


class Format(NamedTuple):
    message: Callable[[Outbox, EntryEvent], Message]
    gone: Collection[int]
    """The statuses that disable the webhook."""
    delay: Callable[[Reply | None, int], float]
    """The seconds before the next attempt, after so many failures in a row."""
