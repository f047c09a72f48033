"""Beside 1.0.0, where group commit cannot help: a lone roll, and two processes on the same campaigns."""

from statistics import median
from types import SimpleNamespace

from tests.bench.rig import report
from tests.bench.scale import Stopwatch
from tests.bench.throughput import CAMPAIGNS, compare
from tests.harness.apis import Rest
from tests.harness.server import OPERATOR
from tests.releases.first import first_program

CONNECTIONS = 4
"""For each campaign, so that both processes write to it."""


def new_table(server):
    """Without the harness's check of the answer, which 1.0.0's would not pass."""
    campaign = {"name": "A campaign", "system": "dsa5Lite"}
    created = server.http.post("/v1/campaigns", json=campaign, headers=Rest(server, OPERATOR).headers).json()
    return SimpleNamespace(id=created["campaign"]["id"], gm=Rest(server, created["token"]))


def servers(rig, name, *arguments):
    return (
        rig.server(rig.database(f"{name}_now"), *arguments),
        rig.server(rig.database(f"{name}_then"), *arguments, program=first_program()),
    )


def lone_rolls(rig):
    starting, earlier = servers(rig, "lone")
    with starting as now, earlier as then:
        sides = [(Stopwatch(each), new_table(each)) for each in (now, then)]
        waits = [
            [watch.milliseconds(table, "/rolls", {"expression": "2d6"}) for watch, table in sides]
            for _ in range(1000)
        ]
    mine, other = map(median, zip(*waits, strict=True))
    report("a lone roll, beside 1.0.0", f"{mine:.1f} ms against {other:.1f}", "no longer", mine <= other)


def two_processes(rig):
    def rolls(server):
        tables = [new_table(server) for _ in range(CAMPAIGNS // CONNECTIONS)] * CONNECTIONS
        return [
            ("POST", f"/v1/campaigns/{each.id}/rolls", each.gm.token, '{"expression": "2d6"}')
            for each in tables
        ]

    starting, earlier = servers(rig, "two", "--workers", 2)
    with starting as now, earlier as then:
        sides = [(each.url, rolls(each)) for each in (now, then)]
        compare(rig, "two processes on the same campaigns, beside 1.0.0", sides, 1.0)


def measure(rig):
    lone_rolls(rig)
    two_processes(rig)
