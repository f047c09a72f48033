"""Summaries as messages in a Discord channel."""

import re
from collections.abc import Iterable
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import httpx
import orjson

from rollbook.operations.server.outbox import Outbox
from rollbook.shapes import UNSTORABLE
from rollbook.views.entries import EntryEvent
from rollbook.webhooks.delays import seconds_in, usual_verdict
from rollbook.webhooks.formats import Format, Message, Reply, Step, Verdict

LONGEST_MESSAGE = 2000
_GAP = " … "
_SHORTEST_DELAY = 0.05
_VERSION = re.compile(r"^/api(/v\d+)?/webhooks/")
"""An address that is copied from Discord names no version, which there means the outdated sixth."""
_USER_AGENT = f"DiscordBot (rollbook, {version('rollbook')})"
_ABOUT_THE_CONTENT = (50006, 50035, 200000, 200001, 240000)
"""Discord's codes for a message that is empty, malformed, or blocked by moderation or for a harmful link."""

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
    url = httpx.URL(outbox.webhook.url)
    # Without `wait`, Discord says yes even to a message that it then drops.
    url = url.copy_with(path=_VERSION.sub("/api/v10/webhooks/", url.path)).copy_set_param("wait", "true")
    writer = outbox.members.get(event.entry.member_id or "")
    content = content_of(event.entry.signed_summary(writer.name if writer else None))
    body = {"content": content, "allowed_mentions": {"parse": []}}
    return Message(url, {"user-agent": _USER_AGENT}, orjson.dumps(body))


def _said(reply: Reply) -> dict[str, Any]:
    try:
        said = orjson.loads(reply.body)
    except ValueError:
        return {}
    return said if isinstance(said, dict) else {}


def _judge(reply: Reply, failures: int) -> Verdict:
    said, verdict = _said(reply), usual_verdict(reply, failures)
    if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        verdict = Verdict(Step.DISABLE)
    elif reply.status == HTTPStatus.BAD_REQUEST and said.get("code") in _ABOUT_THE_CONTENT:
        verdict = Verdict(Step.SKIP)
    elif (
        reply.status == HTTPStatus.TOO_MANY_REQUESTS
        and (asked := seconds_in(said.get("retry_after"))) is not None
    ):
        verdict = Verdict(Step.RETRY, max(asked, _SHORTEST_DELAY))
    if reply.headers.get("x-ratelimit-remaining") == "0":
        renewal = seconds_in(reply.headers.get("x-ratelimit-reset-after")) or 0
        verdict = verdict._replace(wait=max(verdict.wait, renewal))
    if isinstance(message := said.get("message"), str):
        reason = f"Discord says: {message[:200]} (code {said.get('code')})"[:300]
        verdict = verdict._replace(reason=UNSTORABLE.sub("", reason))
    return verdict


DISCORD = Format(_message, _judge)
