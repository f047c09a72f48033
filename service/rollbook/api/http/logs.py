"""The server's log: a line of JSON for each event, on standard error, with nothing secret in it."""

import logging
import os
import re
import select
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rollbook.api.http.bodies import encode

logger = logging.getLogger(__name__)

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_PACKAGE = Path(__file__).parents[2]
_PLAIN_WORDS = re.compile(r"""[^\n:(<\[{"']{0,200}""")
_PAUSE_SECONDS = 0.05
"""Waking for each line would take the interpreter's lock from the server as often."""

_MOST_FRAMES = 30

_unwritten: deque[bytes] = deque(maxlen=10_000)
"""A reader who stalls loses lines, and holds up no request."""


def _line(level: str, fields: dict[str, Any]) -> bytes:
    line = {"time": datetime.now(UTC).isoformat(timespec="milliseconds"), "level": level, **fields}
    if current := request_id.get():
        line["requestId"] = current
    return encode(line) + b"\n"


def log_request(fields: dict[str, Any]) -> None:
    """Makes no `LogRecord`, which would cost more than the line."""
    if logger.isEnabledFor(logging.INFO):
        _unwritten.append(_line("info", {"message": "request", **fields}))


def line_of(record: logging.LogRecord) -> bytes:
    if record.name.startswith("rollbook."):
        fields: dict[str, Any] = {"message": record.getMessage()}
    else:
        fields = {"message": _without_values(record.msg), "library": record.name}
    if record.exc_info and (fault := record.exc_info[1]):
        fields |= _described(fault)
    return _line(record.levelname.lower(), fields)


def _without_values(message: object) -> str:
    """A library may quote anything, so only the words that it begins with are kept."""
    words = _PLAIN_WORDS.match(message) if isinstance(message, str) else None
    return words[0].strip() if words else type(message).__name__


def _described(fault: BaseException) -> dict[str, Any]:
    """Returns a fault's type and frames. Never its text, which may hold SQL, a seed or a webhook's URL."""
    while isinstance(fault, BaseExceptionGroup):
        fault = fault.exceptions[0]
    fields, frames = {"fault": type(fault).__name__}, []
    for frame, number in traceback.walk_tb(fault.__traceback__):
        frames.append(f"{frame.f_globals.get('__name__')}:{number} {frame.f_code.co_name}")
        if (file := Path(frame.f_code.co_filename)).is_relative_to(_PACKAGE):
            fields["place"] = f"{file.relative_to(_PACKAGE)}:{number}"
    return {**fields, "frames": frames[-_MOST_FRAMES:]}


class _LineQueue(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # The usual report of a bad record would quote its values, and wait for a stalled reader.
        with suppress(Exception):
            _unwritten.append(line_of(record))


def _write_lines() -> None:
    """Writes whole lines, as many at once as a pipe keeps apart from those of other workers."""
    batches = [b""]
    for _ in range(len(_unwritten)):
        line = _unwritten.popleft()
        if len(batches[-1]) + len(line) > select.PIPE_BUF:
            batches.append(b"")
        batches[-1] += line
    for batch in filter(None, batches):
        with suppress(OSError):
            os.write(sys.stderr.fileno(), batch)


def _keep_writing(stopping: threading.Event) -> None:
    while not stopping.wait(_PAUSE_SECONDS):
        _write_lines()
    _write_lines()


@contextmanager
def logging_as_json(level: str) -> Iterator[None]:
    """Writes the log during the block. Libraries are heard from warnings up, since httpx names addresses."""
    # Not a QueueListener, which would wait for ever to stop if nothing read the log.
    stopping = threading.Event()
    writing = threading.Thread(target=_keep_writing, args=[stopping], daemon=True)
    writing.start()
    logging.basicConfig(handlers=[_LineQueue()], level=max(logging.WARNING, _number(level)), force=True)
    logging.getLogger("rollbook").setLevel(_number(level))
    logging.captureWarnings(True)
    try:
        yield
    finally:
        stopping.set()
        writing.join(1)


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]
