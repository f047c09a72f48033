"""A connection moves to the worker that keeps its campaign, and its client cannot tell."""

import http.client
import json
import os
import signal
import socket
import time
from contextlib import suppress
from pathlib import Path

import pytest

from rollbook.process.cli.crew import Crew
from rollbook.service.runtime.tokens import new_token
from tests.audit.evening import export
from tests.audit.forgery import verify
from tests.harness.processes import children
from tests.harness.server import eventually, running
from tests.harness.table import Table

pytestmark = pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="This looks into Linux's /proc.")


@pytest.fixture(scope="module")
def crew(server):
    with running("--workers", 2, database_url=server.database_url) as both:
        yield both


@pytest.fixture
def wire(crew):
    with socket.create_connection(("127.0.0.1", crew.port), timeout=60) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        yield connection


@pytest.fixture
def tables(server, crew, wire):
    """One for each worker, once both take connections."""
    by_worker = {}
    while len(by_worker) < 2:
        table = Table(server)
        by_worker[int(table.id, 16) % 2] = table
    eventually(lambda: len({keeper(crew, wire, each) for each in by_worker.values()}) == 2)
    return list(by_worker.values())


def note(table, text):
    body = json.dumps({"text": text}).encode()
    head = f"POST /v1/campaigns/{table.id}/notes HTTP/1.1\r\nHost: here\r\nContent-Length: {len(body)}\r\n"
    return f"{head}Authorization: Bearer {table.gm.token}\r\n\r\n".encode() + body


def noted(wire, count=1):
    """Reads so many answers, and returns their notes."""
    with wire.makefile("rb") as stream:
        texts = []
        for _ in range(count):
            assert stream.readline().split()[1] == b"201"
            size = int(http.client.parse_headers(stream)["content-length"])
            texts.append(json.loads(stream.read(size))["entry"]["label"])
        return texts


def keeper(crew, wire, table):
    """Writes a note, and returns the process that then holds the connection's other end."""
    wire.sendall(note(table, "Where am I?"))
    noted(wire)
    rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    ends = f":{crew.port:04X}", f":{wire.getsockname()[1]:04X}"
    [inode] = (row[9] for row in rows if (row[1][-5:], row[2][-5:]) == ends)
    for pid in children(crew.process.pid, "spawn_main"):
        for file in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(OSError):
                if file.readlink().name == f"socket:[{inode}]":
                    return pid
    raise AssertionError("No worker holds the connection.")


def test_all_connections_to_a_campaign_end_up_with_one_worker(crew, tables):
    for table in tables:
        keepers = set()
        for _ in range(8):
            with socket.create_connection(("127.0.0.1", crew.port)) as wire:
                keepers.add(keeper(crew, wire, table))
        assert len(keepers) == 1


def test_one_connection_serves_both_campaigns_however_its_requests_are_cut(wire, tables):
    for number, cut in enumerate((3, 40, -30, -20, -1) * 2):
        whole = note(tables[number % 2], f"cut {number}")
        wire.sendall(whole[:cut])
        time.sleep(0.02)
        wire.sendall(whole[cut:])
        assert noted(wire) == [f"cut {number}"]
    wire.sendall(b"".join(note(tables[number % 2], str(number)) for number in range(6)))
    assert noted(wire, 6) == list("012345")
    for table in tables:
        wire.sendall(note(table, "ж" * 10_000))
        assert noted(wire) == ["ж" * 10_000]
        assert verify(export(table.gm)).entries > 9


def test_a_request_that_arrives_during_another_does_not_take_the_connection_away(wire, tables, holding_lock):
    with holding_lock(tables[0]) as waiting:
        wire.sendall(note(tables[0], "first"))
        eventually(waiting)
        wire.sendall(note(tables[1], "second"))
        time.sleep(0.1)
    assert noted(wire, 2) == ["first", "second"]


def test_the_answer_to_a_head_is_not_lost_to_the_post_behind_it(wire, tables):
    with wire.makefile("rb") as stream:
        for number in range(40):
            wire.sendall(b"HEAD /openapi.json HTTP/1.1\r\nHost: here\r\n\r\n")
            time.sleep(number / 40_000)
            wire.sendall(note(tables[number % 2], "behind"))
            for status in b"200", b"201":
                assert stream.readline().split()[1] == status
                size = int(http.client.parse_headers(stream)["content-length"])
            stream.read(size)


def test_a_connection_that_a_dead_worker_had_not_taken_is_hung_up_on():
    sender, dead = Crew.of(2)
    dead.awake_until[dead.place] = time.monotonic() + 60
    client, served = socket.socketpair()
    with client:
        with served:
            begun = f"POST / HTTP/1.1\r\nAuthorization: Bearer {new_token('0' * 19 + '1')}".encode()
            assert sender.pass_on(served.fileno(), begun)
        with pytest.raises(BlockingIOError):
            client.recv(1, socket.MSG_DONTWAIT)
        dead.hang_up()
        assert client.recv(1, socket.MSG_DONTWAIT) == b""


def test_the_other_worker_plays_a_dead_ones_campaigns_until_it_is_replaced(crew, wire, tables):
    victim, survivor = (keeper(crew, wire, each) for each in tables)
    os.kill(victim, signal.SIGKILL)
    eventually(lambda: "Starting another" in crew.output)
    assert keeper(crew, wire, tables[0]) == survivor
    eventually(lambda: keeper(crew, wire, tables[0]) not in (victim, survivor))
