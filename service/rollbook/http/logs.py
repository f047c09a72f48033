"""The server's log: a line of JSON for each event, on standard error, with nothing secret in it."""

import logging
import os
import re
import select
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from logging.handlers import QueueHandler, QueueListener
from pathlib import Path
from queue import Queue
from typing import Any, cast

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


class _Lines(QueueHandler):
    """Queues each record as its line. A reader who stalls loses lines, and holds up no request."""

    def prepare(self, record: logging.LogRecord) -> bytes:
        return line_of(record)

    def handleError(self, record: logging.LogRecord) -> None:
        pass


class _Output(QueueListener):
    """Writes whole lines, as many at once as a pipe keeps apart from those of other workers."""

    _gathered = b""

    def _flush(self) -> None:
        with suppress(OSError):
            os.write(sys.stderr.fileno(), self._gathered)
        self._gathered = b""

    def stop(self) -> None:
        super().stop()
        self._flush()

    def handle(self, record: Any) -> None:
        if len(self._gathered) + len(record) > select.PIPE_BUF:
            self._flush()
        self._gathered += record
        if cast("Queue[bytes]", self.queue).empty():
            self._flush()
            # Waking for each line would take the interpreter's lock from the server as often.
            time.sleep(_PAUSE_SECONDS)


@contextmanager
def logging_as_json(level: str) -> Iterator[None]:
    """Libraries are heard only from warnings up: below that, httpx names every webhook's address."""
    unwritten: Queue[Any] = Queue(_MOST_UNWRITTEN)
    output = _Output(unwritten)
    output.start()
    logging.basicConfig(handlers=[_Lines(unwritten)], level=max(logging.WARNING, _number(level)), force=True)
    logging.getLogger("rollbook").setLevel(_number(level))
    logging.captureWarnings(True)
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    try:
        yield
    finally:
        stopping = threading.Thread(target=output.stop, daemon=True)
        if not unwritten.full():
            stopping.start()
            stopping.join(1)


def _number(level: str) -> int:
    return logging.getLevelNamesMapping()[level.upper()]
