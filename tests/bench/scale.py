"""Whether a long log is as quick as a short one, and what it takes to search, export and verify one."""

import http.client
import json
import time
from statistics import median

from tests.bench.rig import peak_megabytes, report, settle
from tests.bench.verify import PLAY_SESSION, download, long_campaign, report_verifying


class Stopwatch:
    """On a bare connection, so that the client's own time hides little."""

    def __init__(self, server):
        self._connection = http.client.HTTPConnection("127.0.0.1", server.port)

    def milliseconds(self, table, path, body=None):
        start = time.perf_counter()
        address = f"/v1/campaigns/{table.id}{path}"
        self._connection.request(
            "POST" if body else "GET", address, body and json.dumps(body), table.gm.headers
        )
        response = self._connection.getresponse()
        answer = response.read()
        assert response.status < 300, answer
        return (time.perf_counter() - start) * 1000

    def after_a_write(self, table, *request):
        """Keeps the server from answering with what it found the last time."""
        self.milliseconds(table, "/rolls", {"expression": "d6"})
        return self.milliseconds(table, *request)


def requests(table):
    middle = table.size // 2
    return {
        "a roll": ("/checks", {"check": {"dsa5Lite": {"value": 3}}}),
        "a page": (f"/entries?after={middle}",),
        "a page by character": (f"/entries?last=50&characterId={table.hero}",),
        "a page by kind": ("/entries?last=50&kinds=NOTE",),
        "a page by play session": (f"/entries?last=50&playSession={1 + middle // PLAY_SESSION}",),
        "a proof": (f"/inclusion-proof?index={middle}&size={table.size}",),
        "`asOf`": (f"/characters/{table.hero}?asOf={middle}",),
    }


def compare(watch, short, long):
    for name in requests(short):
        pairs = [
            [watch.after_a_write(each, *requests(each)[name]) for each in (short, long)] for _ in range(200)
        ]
        before, after = map(median, zip(*pairs, strict=True))
        figure = f"{after / before:.2f} times ({after:.1f} ms against {before:.1f})"
        report(f"{name}, in {long.size:,} entries against {short.size:,}", figure, 1.5, after <= 1.5 * before)


def search(watch, table):
    for name, path, target in (
        ("a search that finds nothing", "/entries?text=dragon", 300),
        ("a search, with its count", "/entries?last=50&count=true&text=%D0%B5%D0%B6", 300),
        ("one play session's statistics", "/statistics?playSession=2", 300),
        ("all the statistics", "/statistics", None),
    ):
        taken = median(watch.after_a_write(table, path) for _ in range(9))
        limit = (f"{target} ms", taken < target) if target else ()
        report(f"{name}, in {table.size:,} entries", f"{taken:.0f} ms", *limit)


def export_and_verify(rig, database_url, table):
    file = rig.folder / "export.jsonl"
    with rig.server(database_url) as server:
        start = time.perf_counter()
        download(server, table, file)
        seconds, peak = time.perf_counter() - start, peak_megabytes(server.process)
    report(f"exporting {table.size:,} entries", f"{peak:.0f} MB, {seconds:.0f} s", "300 MB", peak < 300)
    report_verifying(file, table.size)


def measure(rig):
    url = rig.database("scale")
    with rig.server(url) as server:
        sizes = 1000, *((20_000, 50_000) if rig.quick else (100_000, 1_000_000))
        short, middling, long = (long_campaign(server, size) for size in sizes)
        settle(url)
        watch = Stopwatch(server)
        compare(watch, short, long)
        search(watch, middling)
    for table in middling, long:
        export_and_verify(rig, url, table)
