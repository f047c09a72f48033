"""Several workers on one socket, each replaced if it dies, and none outliving their parent.

uvicorn's own supervisor leaves orphans, takes SIGHUP for a restart, and cannot run a server that ends its
streams when it is told to stop.
"""

import logging
import multiprocessing
import os
import shutil
import signal
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from prometheus_client.multiprocess import mark_process_dead

from rollbook.api.http.logs import logging_as_json
from rollbook.base.errors import StartupError
from rollbook.base.signals import exit_when_told, when_parent_ends
from rollbook.process.cli.crew import Crew
from rollbook.process.cli.worker import GRACE_SECONDS, Worker
from rollbook.process.embedded.locks import temporary_folder
from rollbook.service.runtime.garbage import collect_seldom

_STOPPING_SECONDS = GRACE_SECONDS + 15
"""A write that waits for a lock, and a webhook's delivery, may outlast their requests."""
_PAUSE_SECONDS = 0.5
"""Before a replacement, so that workers that cannot start do not take all of the processor."""

logger = logging.getLogger(__name__)


def run_workers(worker: Worker, size: int, ready: Callable[[], object]) -> None:
    """Runs the workers until the process is told to stop. Calls `ready` once the first serves."""
    with temporary_folder("rollbook-metrics-") as folder:
        # prometheus-client reads this as each worker imports it.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(folder)
        processes: list[BaseProcess] = []
        crews = Crew.of(size)
        workers = [replace(worker, crew=each) for each in crews]
        hearing, telling = multiprocessing.Pipe(duplex=False)
        try:
            processes.append(_start(workers[0], folder, telling))
            telling.close()
            processes.extend(_start(each, folder) for each in workers[1:])
            _await_word(hearing)
            ready()
            while True:
                over = wait([process.sentinel for process in processes])
                ended = [place for place, each in enumerate(processes) if each.sentinel in over]
                for place in ended:
                    crews[place].leave()
                time.sleep(_PAUSE_SECONDS)
                for place in ended:
                    crews[place].hang_up()
                    logger.error("A worker ended with %s. Starting another.", processes[place].exitcode)
                    mark_process_dead(processes[place].pid, folder)  # type: ignore[no-untyped-call]
                    processes[place] = _start(workers[place], folder)
        finally:
            worker.listener.close()
            _stop(processes)


def _await_word(hearing: Connection) -> None:
    try:
        hearing.recv_bytes()
    except EOFError:
        raise StartupError("A worker ended before it could serve.") from None


def _start(worker: Worker, folder: Path, telling: Connection | None = None) -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_work, args=(worker, folder, telling))
    # Inherited, so that Ctrl-C gets no traceback out of a worker that is still loading.
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, usual)
    return process


def _stop(processes: list[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + _STOPPING_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()


def _work(worker: Worker, folder: Path, telling: Connection | None) -> None:
    exit_when_told()
    collect_seldom()
    when_parent_ends(partial(_end_as_orphan, folder))
    with logging_as_json(worker.settings.log_level):
        worker.run(lambda: telling.send_bytes(b"ready") if telling else None)


def _end_as_orphan(folder: Path) -> None:
    os.kill(os.getpid(), signal.SIGTERM)
    shutil.rmtree(folder, ignore_errors=True)
    time.sleep(_STOPPING_SECONDS)
    os._exit(1)
