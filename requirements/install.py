"""Brings a virtual environment up to date for the Makefile: `install.py ENVIRONMENT REQUIREMENTS`."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent


def main(environment: Path, requirements: Path) -> None:
    # Two `make run` at once take turns.
    fcntl.flock(os.open(CHECKOUT, os.O_RDONLY), fcntl.LOCK_EX)
    python = environment / "bin" / "python"
    create_if_unfit(environment, python)

    stamp = environment / f".installed-{requirements.stem}"
    wanted = hashlib.sha256(
        requirements.read_bytes() + (CHECKOUT / "pyproject.toml").read_bytes()
    ).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {requirements} into {environment} ...", file=sys.stderr)
    if not succeeds(python, "-m", "pip", "--version"):
        add_pip(python)
    # Python compiles only what is used, and keeps it, unless it has been told to keep nothing.
    compiling = "--compile" if sys.dont_write_bytecode else "--no-compile"
    if subprocess.call([python, "-m", "pip", "install", "-q", compiling, "-r", requirements, "-e", CHECKOUT]):
        sys.exit(f"Could not install {requirements}; pip gives the reason above.")
    stamp.write_text(wanted)


def create_if_unfit(environment: Path, python: Path) -> None:
    """One made here is made again after a move or a change of Python. Anybody else's is never emptied."""
    origin = environment / ".origin"
    wanted = ascii((sys.version_info[:2], str(environment.resolve()), str(CHECKOUT)))
    ours = origin.exists()
    if succeeds(python, "-c", "") and (not ours or origin.read_text() == wanted):
        return
    venv.create(environment, clear=ours, symlinks=True)
    origin.write_text(wanted)


def add_pip(python: Path) -> None:
    """Debian and Ubuntu ship Python without ensurepip, so there pip has to come from somewhere else."""
    if succeeds(python, "-m", "ensurepip"):
        return
    if succeeds(sys.executable, "-m", "pip", "--python", python, "install", "pip"):
        return
    if succeeds("uv", "pip", "install", "--python", python, "pip"):
        return
    if shutil.which("apt-get"):
        # This needs no root, and installs nothing on the system.
        with tempfile.TemporaryDirectory() as folder:
            succeeds("sh", "-c", "apt-get download python3-pip-whl && dpkg-deb -x ./*.deb .", cwd=folder)
            for wheel in Path(folder).rglob("pip-*.whl"):
                if succeeds(python, wheel / "pip", "install", "--no-index", wheel):
                    return
    sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt update && sudo apt install python3-venv")


def succeeds(*command: str | Path, cwd: str | None = None) -> bool:
    try:
        return subprocess.run(command, capture_output=True, cwd=cwd).returncode == 0
    except OSError:
        return False


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Rollbook needs Python 3.11 or later. Name one with PYTHON=.")
    try:
        main(Path(sys.argv[1]), Path(sys.argv[2]))
    except OSError as error:
        sys.exit(f"Cannot make a virtual environment: {error}. Name another folder for it with VENV=.")
