"""Rollbook 1.0.0 itself, from the repository's history."""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest

from tests.releases import FOLDER

COMMIT = "8848931"


@cache
def _checkout():
    folder = tempfile.TemporaryDirectory()
    archive = subprocess.run(
        ["git", "archive", COMMIT, "service", "migrations"], cwd=FOLDER.parents[1], capture_output=True
    )
    if archive.returncode:
        pytest.skip("This copy of the repository lacks the history of release 1.0.0.")
    subprocess.run(["tar", "-x", "-C", folder.name], input=archive.stdout, check=True)
    return folder


def first_program():
    """What to tell Python, for it to run 1.0.0's `rollbook`."""
    source = str(Path(_checkout().name, "service"))
    return "-c", f"import sys; sys.path.insert(0, {source!r}); from rollbook.cli import main; main()"


def first_verdict(export):
    """What the verifier of 1.0.0 prints of an export."""
    command = [sys.executable, *first_program(), "verify", "-"]
    return subprocess.run(command, input=export, capture_output=True).stdout.decode()


def assert_not_called_false(export):
    verdict = first_verdict(export)
    is_first_format = export.startswith(b'{"format":"rollbook-log/1"')
    assert verdict.startswith("OK." if is_first_format else "NOT CHECKED."), verdict
