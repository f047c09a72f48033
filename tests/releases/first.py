"""Rollbook 1.0.0 itself, from the repository's history."""

import os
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
        ["git", "archive", COMMIT, "service"], cwd=FOLDER.parents[1], capture_output=True
    )
    if archive.returncode:
        pytest.skip("This copy of the repository lacks the history of release 1.0.0.")
    subprocess.run(["tar", "-x", "-C", folder.name], input=archive.stdout, check=True)
    return folder


def first_verdict(export):
    """What the verifier of 1.0.0 prints of an export."""
    return subprocess.run(
        [sys.executable, "-m", "rollbook", "verify", "-"],
        env=os.environ | {"PYTHONPATH": str(Path(_checkout().name, "service"))},
        input=export,
        capture_output=True,
    ).stdout.decode()


def assert_not_called_false(export):
    verdict = first_verdict(export)
    is_first_format = export.startswith(b'{"format":"rollbook-log/1"')
    assert verdict.startswith("OK." if is_first_format else "NOT CHECKED."), verdict
