"""Verifying a long export in two processes, with the very verdict of one.

A second process checks the log from its start, in the usual way. This one only follows those entries, which
is much quicker, until as much is left as the other has still to do. There is the handover, from which it
checks. So the other's fault comes first, and without one, all that this process took on trust is true.
"""

import io
import multiprocessing
import signal
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import IO, Any, NamedTuple

from rollbook.audit.receipts import Receipt
from rollbook.audit.verifier import Fault, Unreadable, Verification
from rollbook.audit.verifier.format.envelopes import Opening
from rollbook.audit.verifier.replay.reading import RUN_UP

NAME = "verifier"
_BLOCK = 256 * 1024
"""Until the handover is set, since the blocks tell how far the second process is."""
_LATER_BLOCK = 2 * 1024**2
"""From then on, since it stands idle while it waits for one."""
_SECONDS_BETWEEN_LOOKS = 0.003
_NEVER = sys.maxsize
_NOT_REACHED = -1


def scratch_file() -> "tempfile.SpooledTemporaryFile[bytes]":
    return tempfile.SpooledTemporaryFile(4 * 1024**2)


def _is_long(size: int) -> bool:
    """Returns whether a second process would pay. One that is not forked has first to load the referee."""
    least = 1024**2 if multiprocessing.get_start_method() == "fork" else 8 * 1024**2
    return size >= least and multiprocessing.cpu_count() > 1


class _Job(NamedTuple):
    kept: Sequence[Receipt]
    encoding: str
    openings: Mapping[int, Opening]


class _Held(NamedTuple):
    """The second process found no fault."""

    open_request: int | None
    """`Verification.open_request` at the handover."""


class _Download(io.RawIOBase):
    """The export, asked of the first process block by block, since it may be a pipe's and have no name."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._block = io.BytesIO()
        self.handover = _NEVER

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not (count := self._block.readinto(buffer)):
            self._pipe.send(None)
            self.handover, block = self._pipe.recv()
            self._block = io.BytesIO(block)
            count = self._block.readinto(buffer)
        return count


def _check_the_start(job: _Job, pipe: Connection, other_end: Connection) -> None:
    """Runs in the second process. Once the first is gone, even by `kill -9`, the next block fails to come."""
    other_end.close()
    download = _Download(pipe)
    open_request: int | None = _NOT_REACHED
    with suppress(Exception), scratch_file() as scratch:
        log = Verification(scratch, job.kept)
        try:
            for _ in log.read(io.BufferedReader(download), job.encoding, job.openings):
                if (taken := len(log.spool)) == download.handover:
                    open_request = log.open_request
                elif taken > download.handover:
                    break
        except Fault as fault:
            pipe.send(Fault(str(fault), fault.index))
        except Unreadable as error:
            pipe.send(error)
        else:
            pipe.send(_Held(open_request))


class _Second:
    """The second process, as the first sees it."""

    def __init__(self, job: _Job, file: IO[bytes]) -> None:
        self.sent = 0
        self.ended = False
        self.verdict: _Held | Fault | Unreadable | None = None
        """Stays None if the process is lost."""
        self._file = file
        self._pipe, its_end = multiprocessing.Pipe()
        self._process = multiprocessing.Process(None, _check_the_start, NAME, (job, its_end, self._pipe))
        # It inherits this, and so leaves Ctrl-C to us.
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            self._process.start()
        finally:
            signal.signal(signal.SIGINT, usual)
            its_end.close()

    def serve(self, handover: int, patience: float) -> None:
        """Takes its next message, if there is one: a request for a block, or its verdict."""
        try:
            if not self._pipe.poll(patience):
                return
            if (message := self._pipe.recv()) is None:
                self._pipe.send((handover, self._next_block(_BLOCK if handover == _NEVER else _LATER_BLOCK)))
                return
            self.verdict = message
        except (EOFError, OSError):
            pass
        self.ended = True

    def _next_block(self, size: int) -> bytes:
        ours = self._file.tell()
        self._file.seek(self.sent)
        self.sent += len(block := self._file.read(size))
        self._file.seek(ours)
        return block

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class VerificationOnTwoCores(Verification):
    checked = 0
    """How many bytes of the file, for a progress bar."""

    def read(self, file: IO[bytes], encoding: str, openings: Mapping[int, Opening]) -> Iterator[None]:
        """Reads alone if the file is short, or the second process is lost or disagrees at the handover."""
        size, second = file.seek(0, io.SEEK_END), None
        with suppress(OSError):
            second = _Second(_Job(self.kept, encoding, openings), file) if _is_long(size) else None
        if second:
            with closing(second):
                file.seek(0)
                if (yield from self._beside(second, super().read(file, encoding, openings), file, size)):
                    return
        self.handover = 0
        file.seek(0)
        for _ in super().read(file, encoding, openings):
            self.checked = file.tell()
            yield

    def _beside(
        self, second: _Second, steps: Iterator[None], file: IO[bytes], size: int
    ) -> Generator[None, None, bool]:
        """Returns whether the two have together checked it all."""
        self.handover, own_start, due, failure = _NEVER, size, 0.0, None
        open_request: int | None = _NOT_REACHED
        try:
            for _ in steps:
                if len(self.spool) == self.handover:
                    open_request = self.open_request
                if (now := time.perf_counter()) < due:
                    continue
                place, due = file.tell(), now + _SECONDS_BETWEEN_LOOKS
                if self.handover == _NEVER and size - place <= place - second.sent + _BLOCK // 2:
                    self.handover, own_start = len(self.spool) + RUN_UP, place
                if not second.ended:
                    second.serve(self.handover, 0)
                elif not isinstance(second.verdict, _Held):
                    break
                self.checked = second.sent + max(0, place - own_start)
                yield
        except Exception as error:
            failure = error
        while not second.ended:
            second.serve(self.handover, 0.1)
            self.checked = second.sent + size - own_start
            yield
        if isinstance(second.verdict, Exception):
            raise second.verdict
        if second.verdict != _Held(open_request) or (failure and open_request == _NOT_REACHED):
            return False
        if failure:
            raise failure
        return True
