import os
import shutil
import signal
import time

import httpx

from rollbook.process.cli.crew import SILENT_SECONDS
from rollbook.process.embedded.locks import opened, try_lock
from tests.harness.listeners import Events
from tests.harness.processes import alive, children
from tests.harness.server import OPERATOR, eventually
from tests.harness.table import Table

ROLLS = {"method": "POST", "route": "/v1/campaigns/{campaignId}/rolls"}


def test_only_the_operator_reads_the_metrics(server):
    callers = [{}, {"Authorization": "Bearer wrong"}, Table(server).gm.headers]
    assert [server.http.get("/metrics", headers=each).status_code for each in callers] == [401, 401, 403]


def test_requests_writes_and_open_streams_are_counted(server):
    gm = Table(server).gm

    def counts():
        return [
            server.metric("requests_total", **ROLLS, status="201"),
            server.metric("request_duration_seconds_count", **ROLLS),
            server.metric("writes_total"),
        ]

    before = counts()
    with Events(gm):
        gm.roll(expression="d6")
        assert server.metric("open_requests") >= 2
    assert counts() == [each + 1 for each in before]


def test_no_text_of_a_caller_becomes_a_label(server):
    server.http.get("/made-up")
    server.http.get("/static/made-up")
    server.http.request("PURGE", "/v1/campaigns/made-up")
    text = server.http.get("/metrics", headers={"Authorization": f"Bearer {OPERATOR}"}).text
    assert 'route="other"' in text
    assert "made-up" not in text
    assert "PURGE" not in text


def test_the_counts_are_those_of_all_workers_even_dead_ones_in_a_folder_that_ends_with_them(start_workers):
    server, folder = start_workers()
    with opened(folder) as descriptor:
        assert not try_lock(descriptor), "systemd would clean it away."
    workers = eventually(lambda: (found := children(server.process.pid, "spawn_main"))[1:] and found)
    # A new connection for each request, which only the worker that is awake can take.
    server.http = httpx.Client(
        base_url=server.url, trust_env=False, timeout=60, headers={"Connection": "close"}
    )
    gm = Table(server).gm
    for asleep in workers:
        os.kill(asleep, signal.SIGSTOP)
        try:
            time.sleep(SILENT_SECONDS)
            gm.roll(expression="d6")
        finally:
            os.kill(asleep, signal.SIGCONT)
    assert server.metric("requests_total", **ROLLS) == 2
    os.kill(workers[0], signal.SIGKILL)
    eventually(lambda: not alive(workers[:1]))
    assert server.metric("requests_total", **ROLLS) == 2
    server.stop()
    assert not folder.exists()


def test_without_their_folder_workers_play_on_and_only_the_metrics_are_unavailable(start_workers):
    server, folder = start_workers()
    eventually(lambda: len(list(folder.glob("histogram_*"))) == 2)
    shutil.rmtree(folder)
    assert Table(server).gm.roll(expression="d6").entry.kind == "ROLL"
    assert server.http.get("/metrics", headers={"Authorization": f"Bearer {OPERATOR}"}).status_code == 503
