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

from rollbook.http.bodies import encode

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_PACKAGE = Path(__file__).parents[1]
_PLAIN_WORDS = re.compile(r"""[^\n:(<\[{"']{0,200}""")
_MOST_UNWRITTEN = 10_000
_PAUSE_SECONDS = 0.05


def line_of(record: logging.LogRecord) -> bytes:
    """A record's `extra={"fields": ...}` become members of the line."""
    line: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
    }
    if record.name.startswith("rollbook."):
        line |= {"message": record.getMessage(), **getattr(record, "fields", {})}
    else:
        line |= {"message": _without_values(record.msg), "library": record.name}
    if current := request_id.get():
        line["requestId"] = current
    if record.exc_info and (fault := record.exc_info[1]):
        line |= _kind_and_place(fault)
    return encode(line) + b"\n"


def _without_values(message: object) -> str:
    """A library may quote anything, so only the words that it begins with are kept."""
    words = _PLAIN_WORDS.match(message) if isinstance(message, str) else None
    return words[0].strip() if words else type(message).__name__


def _kind_and_place(fault: BaseException) -> dict[str, str]:
    """Never its text, which may hold SQL, a seed or a webhook's address."""
    while isinstance(fault, BaseExceptionGroup):
        fault = fault.exceptions[0]
    found = {"fault": type(fault).__name__}
    for frame, number in traceback.walk_tb(fault.__traceback__):
        if (file := Path(frame.f_code.co_filename)).is_relative_to(_PACKAGE):
            found["place"] = f"{file.relative_to(_PACKAGE)}:{number}"
    return found


class _Writer(logging.Handler):
    """Writes from a thread, so that a reader who stalls loses old lines and holds up no request."""

    def __init__(self) -> None:
        super().__init__()
        self._unwritten: deque[bytes] = deque(maxlen=_MOST_UNWRITTEN)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self._keep_writing, name="log", daemon=True)
        self._thread.start()

    def emit(self, record: logging.LogRecord) -> None:
        self._unwritten.append(line_of(record))

    def finish(self) -> None:
        self._ending.set()
        self._thread.join(1)

    def _keep_writing(self) -> None:
        while not self._ending.wait(_PAUSE_SECONDS):
            self._write()
        self._write()

    def _write(self) -> None:
        while self._unwritten:
            # No other process's lines can get into a write of this size.
            lines = self._unwritten.popleft()
            while self._unwritten and len(lines) + len(self._unwritten[0]) <= select.PIPE_BUF:
                lines += self._unwritten.popleft()
            with suppress(OSError):
                os.write(sys.stderr.fileno(), lines)


@contextmanager
def logging_as_json(level: str) -> Iterator[None]:
    """Libraries are heard only from warnings up: below that, httpx names every webhook's address."""
    writer = _Writer()
    logging.basicConfig(handlers=[writer], level=max(logging.WARNING, _number(level)), force=True)
    logging.getLogger("rollbook").setLevel(_number(level))
    logging.captureWarnings(True)
    try:
        yield
    finally:
        writer.finish()


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]
