"""Summaries as messages in a Discord channel."""

import re
from collections.abc import Iterable
from http import HTTPStatus

import httpx
import orjson

from rollbook.operations.server.outbox import Outbox
from rollbook.views.entries import EntryEvent
from rollbook.webhooks.delays import growing_delay, seconds_in
from rollbook.webhooks.formats import Format, Message, Reply

LONGEST_MESSAGE = 2000
_GAP = " … "
_SHORTEST_DELAY = 0.05

_MARKUP = re.compile(
    r"""
      [\\*_~`|<]           # emphasis, code, spoilers, mentions
    | \](?=\() | (?<=\])\( # a masked link
    | :(?=\S)              # a bare link, or an emoji's name
    | ^[>#+-]              # a quotation, a heading or a list: a summary is one line
    | ^\d+\.(?=\s)
    """,
    re.VERBOSE,
)
_CHARACTER = re.compile(r"\\?.", re.DOTALL)
"""With its backslash, from which it must not be parted."""


def _length(text: str) -> int:
    """In UTF-16, the strictest way of counting characters."""
    return len(text.encode("utf-16-le")) // 2


def _fitting(characters: Iterable[str], room: int) -> list[str]:
    taken = []
    for character in characters:
        room -= _length(character)
        if room < 0:
            break
        taken.append(character)
    return taken


def content_of(summary: str) -> str:
    """A long one loses its middle: it begins with who acted, and ends with the result."""
    escaped = _MARKUP.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", summary)
    if _length(escaped) <= LONGEST_MESSAGE:
        return escaped
    characters, half = _CHARACTER.findall(escaped), (LONGEST_MESSAGE - len(_GAP)) // 2
    return "".join([*_fitting(characters, half), _GAP, *reversed(_fitting(reversed(characters), half))])


def _message(outbox: Outbox, event: EntryEvent) -> Message:
    # Without `wait`, Discord says yes even to a message that it then drops.
    url = httpx.URL(outbox.webhook.url).copy_set_param("wait", "true")
    body = {"content": content_of(event.entry.summary), "allowed_mentions": {"parse": []}}
    return Message(url, {}, orjson.dumps(body))


def _asked(reply: Reply) -> float | None:
    try:
        return seconds_in(orjson.loads(reply.body)["retry_after"])
    except (ValueError, LookupError, TypeError):
        return None


def _delay(reply: Reply | None, failures: int) -> float:
    asked = _asked(reply) if reply and reply.status == HTTPStatus.TOO_MANY_REQUESTS else None
    return growing_delay(reply, failures) if asked is None else max(asked, _SHORTEST_DELAY)


DISCORD = Format(_message, {HTTPStatus.NOT_FOUND, HTTPStatus.GONE}, _delay)
