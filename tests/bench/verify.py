"""What it takes to verify a long log. ROLLBOOK_BENCH_EARLIER may name a checkout to hold this one against."""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from tests.bench.rig import GROUP, peak_megabytes, report, table_with_hero
from tests.harness.cast import COURAGE
from tests.harness.server import AS_A_USER, environment

CHECKOUT = Path(__file__).parents[2]
PLAY_SESSION = 1000
"""Entries in each."""


def long_campaign(server, size):
    """The hero acts, and notes are written, at the start alone: the worst place for a search from the end."""
    table = table_with_hero(server)
    crowd = [
        table.gm.copyCharacter(characterId=table.hero, name=f"Extra {n}").character.id for n in range(GROUP)
    ]
    for number in range(60):
        table.gm.rollCheck(characterId=table.hero, check=COURAGE)
        table.gm.addNote(text=f"Ёж number {number}")
    checks = """mutation($c: ID!, $in: RollGroupCheckInput!) {
        rollGroupCheck(campaignId: $c, input: $in) { entry { index } }
    }"""
    group = {"characterIds": crowd, "check": COURAGE, "label": "holding the line"}
    table.size = 0
    while table.size < size:
        for _ in range(PLAY_SESSION // GROUP):
            answer = table.gm.graphql(checks, c=table.id, **{"in": group})
            table.size = answer.data.rollGroupCheck.entry.index + GROUP
            if table.size >= size:
                return table
        table.gm.nextPlaySession()
    return table


def download(server, table, file):
    with (
        server.http.stream("GET", f"/v1/campaigns/{table.id}/export", headers=table.gm.headers) as answer,
        file.open("wb") as saved,
    ):
        saved.writelines(answer.raise_for_status().iter_raw())


def own_megabytes(pid):
    """What it does not share with the process that started it."""
    sizes = re.findall(r"Private_\w+:\s+(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
    return sum(map(int, sizes)) / 1024


def running_from(checkout):
    return environment() | {"PYTHONPATH": str(Path(checkout, "service").resolve())}


def seconds_to_verify(file, checkout):
    """Nothing watches it, since that would take a core's time from two processes and none from one."""
    start, command = time.perf_counter(), [sys.executable, *AS_A_USER, "verify", file]
    subprocess.run(command, stdout=subprocess.DEVNULL, env=running_from(checkout), check=True)
    return time.perf_counter() - start


def verified(file):
    """Returns the seconds taken, and the sum of the processes' peaks."""
    start, peaks = time.perf_counter(), {}
    command = [sys.executable, *AS_A_USER, "verify", file]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=running_from(CHECKOUT)) as first:
        children = Path(f"/proc/{first.pid}/task/{first.pid}/children")
        # Not wait4's figure, which starts from the size of this process.
        while first.poll() is None:
            with suppress(OSError):
                peaks[first.pid] = peak_megabytes(first) or peaks.get(first.pid, 0)
                for place, pid in enumerate(children.read_text().split()):
                    peaks[place] = max(peaks.get(place, 0), own_megabytes(pid))
            time.sleep(0.1)
    assert first.returncode == 0, "The export did not verify."
    return time.perf_counter() - start, sum(peaks.values())


def report_verifying(file, size):
    (seconds, peak), allowed = verified(file), size * 10 / 100_000
    met = seconds < allowed and peak < 200
    report(f"verifying {size:,} entries", f"{peak:.0f} MB, {seconds:.1f} s", f"200 MB, {allowed:.0f} s", met)


_EXPORTING = """
import sys
from pathlib import Path
from tests.bench.rig import Rig
from tests.bench.scale import long_campaign

url, size, file = sys.argv[1:]
with Rig(url, None, True).server(url) as server:
    Path(file).write_bytes(long_campaign(server, int(size)).gm.get("/export").content)
"""


def exported(rig, name, size, checkout):
    """Each release verifies a log of its own making, since an earlier one cannot judge a later one's."""
    file = rig.folder / f"{name}.jsonl"
    command = [sys.executable, "-c", _EXPORTING, rig.database(name), str(size), file]
    subprocess.run(command, cwd=checkout, env=running_from(checkout), check=True)
    return file


def measure(rig):
    size = 20_000 if rig.quick else 100_000
    file = exported(rig, "verify", size, CHECKOUT)
    report_verifying(file, size)
    if earlier := os.environ.get("ROLLBOOK_BENCH_EARLIER"):
        theirs = exported(rig, "earlier", size, earlier)
        ratios = [seconds_to_verify(file, CHECKOUT) / seconds_to_verify(theirs, earlier) for _ in range(5)]
        found = f"{median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})"
        report("its time, beside the earlier release's", found, "a third", median(ratios) <= 1 / 3)
