"""Looking at the processes that a test has started."""

import os
import signal
import subprocess
from pathlib import Path


def _table():
    listed = subprocess.run(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], capture_output=True, check=True)
    rows = (line.split(None, 3) for line in listed.stdout.decode(errors="replace").splitlines())
    return [(int(pid), int(parent), command) for pid, parent, state, command in rows if "Z" not in state]


def children(pid, running=""):
    return [each for each, parent, command in _table() if parent == pid and running in command]


def alive(pids):
    return {each for each, _, _ in _table()} & set(pids)


def postgres_pid(data_dir):
    return int(Path(data_dir, "postgres", "postmaster.pid").read_text().split()[0])


def kill_postgres(data_dir):
    """All of its processes at once, so that none gets to tidy up."""
    first = postgres_pid(data_dir)
    os.kill(first, signal.SIGSTOP)
    for pid in (*children(first), first):
        os.kill(pid, signal.SIGKILL)
