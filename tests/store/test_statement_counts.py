"""The number of SQL statements in a request does not grow with the size of its answer."""

import re
import socket
from contextvars import ContextVar
from threading import Thread
from types import SimpleNamespace

import httpx
import pytest
import uvicorn

from rollbook.process.app import create_app
from rollbook.process.settings import Settings
from rollbook.service.runtime.service import Service
from rollbook.store.database import Database
from rollbook.store.migrating import migrate
from rollbook.store.statement import Statement
from tests.harness.cast import COURAGE
from tests.harness.server import OPERATOR
from tests.harness.table import ALRIK, Table

CHARACTER = "{ name life owner { name } stats { key value } }"
ENTRY = f"""{{ summary member {{ name }} character {CHARACTER} targets {CHARACTER} awaiting {{ name }}
  effects {{ character {{ name }} }} }}"""


@pytest.fixture(scope="module")
def counted(new_database):
    """A server in this process, whose `statements` are those of the last request."""
    url = new_database()
    migrate(url)
    app = create_app(Service(Database(url), OPERATOR), Settings(rate_limit=0))
    server, in_request = SimpleNamespace(statements=[], output=""), ContextVar("in_request", default=False)
    arguments = Statement.arguments

    def counting(statement, values):
        # Other servers and webhooks are woken after the answer, and once for many writes.
        if in_request.get() and not re.search(b"pg_notify|webhook", statement.sql):
            server.statements.append(statement.sql)
        return arguments(statement, values)

    async def watched(scope, receive, send):
        in_request.set(scope["type"] == "http")
        server.statements = []
        await app(scope, receive, send)

    listener = socket.create_server(("127.0.0.1", 0))
    serving = uvicorn.Server(uvicorn.Config(watched, log_config=None, loop="asyncio"))
    thread = Thread(target=serving.run, args=[[listener]], daemon=True)
    thread.start()
    server.http = httpx.Client(
        base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", trust_env=False, timeout=60
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Statement, "arguments", counting)
        yield server
    serving.should_exit = True
    thread.join()


def evening(server, size):
    """Plays and reads with `size` players, and yields after each request whose answer grows with them."""
    table = Table(server, seed="counted")
    gm = table.gm
    ids = [table.character(f"Hero {n}", ALRIK, ownerId=table.join(f"Player {n}").id) for n in range(size)]

    def read(selection):
        assert "errors" not in gm.graphql(
            f"query($c: ID!) {{ campaign(id: $c) {{ {selection} }} }}", c=table.id
        )

    yield "a group check", gm.rollGroupCheck(characterIds=ids, check=COURAGE)
    fight = gm.startEncounter(combatants=[{"characterId": each} for each in ids])
    yield "an encounter's start", fight
    sure = {"dsa5Lite": {"defence": "NONE", "modifiers": [{"value": 6}]}}
    orders = [{"attackerId": each, "targetIds": [ids[n - 1]], "attack": sure} for n, each in enumerate(ids)]
    yield "a round", gm.resolveRound(encounterId=fight.encounter.id, orders=orders)
    for operation in "listEntries", "listCharacters", "listEncounters", "getStatistics", "getCampaign":
        yield operation, gm.call(operation, {}, None)
    yield "a proof", gm.inclusionProof(index=1, size=size * 3)
    yield "a note, after which the log is read anew", gm.addNote(text="Dawn")
    yield "the log", read(f"log(first: 200) {{ totalCount nodes {ENTRY} }}")
    yield "characters", read(f"characters {{ nodes {CHARACTER} }}")
    yield "encounters", read(f"encounters {{ nodes {{ combatants {{ character {CHARACTER} }} }} }}")


def test_twenty_players_take_no_more_statements_than_two(counted):
    few, many = ({name: len(counted.statements) for name, _ in evening(counted, size)} for size in (2, 20))
    assert many == few


@pytest.mark.usefixtures("not_on_citus")
def test_a_check_takes_two_statements_at_first_a_page_three_and_then_each_takes_one(counted):
    table = Table(counted)
    alrik = table.character("Alrik", ALRIK, by=table.player)
    for statements in 2, 1:
        table.gm.rollCheck(characterId=alrik, check=COURAGE, key=f"in {statements}")
        assert len(counted.statements) == statements
    for statements in 3, 1:
        table.gm.get("/entries")
        assert len(counted.statements) == statements
    table.gm.get("/entries", kinds="CHECK")
    assert len(counted.statements) == 2, "Entries that are kept are not read again."
