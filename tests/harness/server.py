"""A real `rollbook serve` process."""

import os
import re
import subprocess
import sys
import tempfile
import time

import httpx

OPERATOR = "the-operators-token"


def eventually(condition, seconds=60):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.05)
    return value


def environment(**settings):
    """`rate_limit=5` is ROLLBOOK_RATE_LIMIT=5, and None leaves a setting unset."""
    ours = {f"ROLLBOOK_{name.upper()}": str(value) for name, value in settings.items() if value is not None}
    return {name: value for name, value in os.environ.items() if not name.startswith("ROLLBOOK_")} | ours


def rollbook(*arguments, stdin=None, **settings):
    """Runs a command to its end."""
    return subprocess.run(
        [sys.executable, "-m", "rollbook", *map(str, arguments)],
        env=environment(**settings),
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=180,
    )


class Server:
    def __init__(self, *arguments, port=0, program=("-m", "rollbook"), **settings):
        self.database_url = settings.get("database_url")
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, *program, "serve", "--port", str(port), *map(str, arguments)],
            env=environment(**{"operator_token": OPERATOR, "rate_limit": 0} | settings),
            stdout=self._output,
            stderr=subprocess.STDOUT,
        )

    @property
    def output(self):
        """All that it has printed and logged."""
        with open(self._output.name, encoding="utf-8") as file:  # noqa: PTH123
            return file.read()

    def ready(self):
        self.url = eventually(self._address)
        self.port = int(self.url.rpartition(":")[2])
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        eventually(lambda: self.http.get("/healthz").status_code == 200)
        return self

    def _address(self):
        assert self.process.poll() is None, self.output
        announced = re.search(r"listening on (http://\S+:\d+)\s", self.output)
        return announced and announced[1]

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
