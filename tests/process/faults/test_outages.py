import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.harness.apis import GraphQL
from tests.harness.processes import children, postgres_pid
from tests.harness.server import eventually, running
from tests.harness.table import Table, refused
from tests.postgres import citus_nodes, run_sql
from tests.process.faults.crowd import Crowd, assert_log_verifies
from tests.process.faults.relay import Relay


@pytest.fixture(scope="module")
def relayed(new_database):
    with Relay(new_database()) as relay, running(database_url=relay.url) as server:
        yield server, relay


def test_while_postgres_is_away_requests_get_503_and_the_first_one_after_succeeds(relayed):
    server, relay = relayed
    gm = Table(server).gm
    relay.cut()
    try:
        answers = [
            server.http.get("/healthz"),
            gm.get("/entries"),
            gm.get("/events"),
            server.http.post(
                f"/v1/campaigns/{gm.campaign_id}/rolls", json={"expression": "d6"}, headers=gm.headers
            ),
            server.http.post("/graphql", json={"query": "{ me { id } }"}, headers=gm.headers),
        ]
        assert server.http.get("/v1/systems").status_code == 200
        assert server.metric("requests_total", status="503") == len(answers)
    finally:
        relay.mend()
    assert {(answer.status_code, answer.headers["retry-after"]) for answer in answers} == {(503, "1")}
    assert gm.roll(expression="d6").entry.kind == "ROLL"
    eventually(lambda: any(line["message"] == "The database answers again." for line in server.log))


def test_connections_that_died_while_idle_cost_no_request_anything(relayed):
    server, relay = relayed
    gms = [Table(server).gm for _ in range(8)]
    with ThreadPoolExecutor(len(gms)) as threads:

        def all_roll():
            return list(threads.map(lambda gm: gm.roll(expression="d6"), gms))

        eventually(lambda: all_roll() and server.metric("database_connections", state="idle") > 2)
        relay.cut()
        relay.mend()
        assert {each.entry.kind for each in all_roll()} == {"ROLL"}


@pytest.mark.parametrize("answer", [b"COMMIT\0", b"append_to_log\0"], ids=["under the lock", "in a group"])
def test_a_commit_whose_answer_was_lost_is_found_by_its_retry(relayed, answer):
    server, relay = relayed
    gm = Table(server).gm
    before = (gm.nextPlaySession() if b"COMMIT" in answer else gm.roll(expression="d6")).entries[-1].index
    relay.loses_answer = b"COMMIT\0" if citus_nodes(relay.url) else answer
    with refused("UNAVAILABLE", "same idempotency key"):
        gm.roll(expression="d20", key="once")
    [committed] = gm.listEntries(last=1).nodes
    assert committed.index == before + 1
    assert gm.roll(expression="d20", key="once").entry == committed


def test_the_health_check_does_not_wait_for_a_frozen_postgres(start_server, data_dir):
    server = start_server("--data-dir", data_dir, database_url=None)
    frozen = [postgres_pid(data_dir), *children(postgres_pid(data_dir))]
    try:
        for pid in frozen:
            os.kill(pid, signal.SIGSTOP)
        assert server.http.get("/healthz").status_code == 503
    finally:
        for pid in frozen:
            os.kill(pid, signal.SIGCONT)
    assert server.http.get("/healthz").status_code == 200


def test_an_exhausted_pool_and_a_stuck_lock_give_503_and_leave_no_trace(start_server, holding_lock, tmp_path):
    server = start_server(pool_size=1)
    stuck, other = Table(server), Table(server, api=GraphQL)
    before = stuck.gm.roll(expression="d6").entry.index
    with ThreadPoolExecutor() as threads, holding_lock(stuck) as waiting:
        write = threads.submit(stuck.gm.roll, expression="d6", key="stuck")
        eventually(waiting)
        with refused("UNAVAILABLE"):
            other.gm.roll(expression="d6")
        with refused("UNAVAILABLE"):
            write.result()
        assert other.gm.roll(expression="d6").entry.index == before
    assert stuck.gm.roll(expression="d6", key="stuck").entry.index == before + 1
    assert_log_verifies(stuck.gm, tmp_path)
    assert "every connection is in use" in server.output
    assert "LockNotAvailable" in server.output


def start_a_roll(gm, key, short_by=0):
    body = json.dumps({"expression": "d20", "label": key})
    client = socket.create_connection(("127.0.0.1", gm.server.port))
    client.sendall(
        f"POST /v1/campaigns/{gm.campaign_id}/rolls HTTP/1.1\r\nHost: test\r\nIdempotency-Key: {key}\r\n"
        f"Authorization: Bearer {gm.token}\r\nContent-Length: {len(body) + short_by}\r\n\r\n{body}".encode()
    )
    return client


def test_hanging_up_takes_no_roll_back_and_half_a_request_is_none(server, holding_lock, tmp_path):
    table = Table(server)
    start_a_roll(table.gm, "half", short_by=1).close()
    with holding_lock(table) as waiting, start_a_roll(table.gm, "whole"):
        eventually(waiting)
        start_a_roll(table.gm, "gone").close()
    rolls = eventually(
        lambda: (found := table.gm.listEntries(filter={"kinds": ["ROLL"]}).nodes)[1:] and found
    )
    assert [entry.label for entry in rolls] == ["whole", "gone"]
    assert table.gm.roll(expression="d20", label="whole", key="whole").entry == rolls[0]
    assert_log_verifies(table.gm, tmp_path)


def test_play_goes_on_through_pgbouncer_in_transaction_mode(start_server, pgbouncer, relay, tmp_path):
    table = Table(start_server(database_url=pgbouncer))
    with Crowd(table) as crowd:
        crowd.plays_on()
        relay.cut()
        relay.mend()
        crowd.plays_on()
    crowd.assert_nothing_lost_or_doubled(tmp_path)


def test_two_servers_take_turns_on_a_campaign_through_pgbouncer(start_server, pgbouncer, tmp_path):
    table = Table(start_server(database_url=pgbouncer))
    gms = [table.gm, table.gm.through(table.api, start_server(database_url=pgbouncer))]
    with ThreadPoolExecutor(8) as threads:
        indexes = sorted(threads.map(lambda gm: gm.roll(expression="d20").entry.index, gms * 60))
    assert indexes == list(range(indexes[0], indexes[0] + 120))
    assert_log_verifies(table.gm, tmp_path)


def test_a_write_without_a_key_whose_commit_is_in_doubt_is_not_played_again(relayed):
    server, relay = relayed
    gm = Table(server).gm
    before = gm.roll(expression="d6").entry.index
    relay.loses_answer = b"COMMIT\0" if citus_nodes(relay.url) else b"append_to_log\0"
    with refused("UNAVAILABLE"):
        gm.roll(expression="d20")
    assert gm.roll(expression="d6").entry.index == before + 2


@pytest.mark.usefixtures("not_on_citus")
def test_a_full_disk_shows_in_health_and_metrics_until_a_write_succeeds(start_server):
    table = Table(server := start_server())
    run_sql(
        server.database_url,
        "CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$",
        "CREATE TRIGGER full_disk BEFORE INSERT ON entry EXECUTE FUNCTION full_disk()",
    )
    with refused("UNAVAILABLE"):
        table.gm.roll(expression="d6")
    assert "disk is full" in server.http.get("/healthz").json()["detail"]
    assert server.metric("database_disk_full") == 1
    run_sql(server.database_url, "DROP FUNCTION full_disk CASCADE")
    table.gm.roll(expression="d6")
    assert server.http.get("/healthz").status_code == 200
