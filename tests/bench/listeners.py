"""How soon a roll reaches those who listen: from sending the request to reading the pushed entry."""

import asyncio
import json
import re
import resource
import time
from statistics import quantiles

import uvloop
from websockets.asyncio.client import connect

from tests.bench.rig import peak_megabytes, report
from tests.harness.table import Table

CAMPAIGNS = 200
LISTENERS = 5
"""For each campaign."""
ROLLS_A_SECOND = 100
SUBSCRIPTION = """subscription($c: ID!, $after: Int) { entries(campaignId: $c, after: $after) {
  entry { index kind label total dice { sides face } summary } receipt } }"""
SENT_AT = re.compile(r'"label":"([0-9.]+)"')


async def request(member, method, path, body=""):
    reader, writer = await asyncio.open_connection("127.0.0.1", member.server.port)
    writer.write(
        f"{method} /v1/campaigns/{member.campaign_id}{path} HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {member.token}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    assert (status := await reader.readline()).startswith(b"HTTP/1.1 20"), status
    return reader, writer


async def server_sent_events(member, after):
    reader, _writer = await request(member, "GET", f"/events?after={after}")
    async for line in reader:
        if line.startswith(b"data:"):
            yield line.decode()


async def subscription(member, after):
    address = f"ws://127.0.0.1:{member.server.port}/graphql"
    async with connect(address, subprotocols=["graphql-transport-ws"], proxy=None, open_timeout=60) as socket:
        payload = {"authorization": f"Bearer {member.token}"}
        await socket.send(json.dumps({"type": "connection_init", "payload": payload}))
        await socket.recv()
        payload = {"query": SUBSCRIPTION, "variables": {"c": member.campaign_id, "after": after}}
        await socket.send(json.dumps({"type": "subscribe", "id": "1", "payload": payload}))
        async for message in socket:
            yield message


async def listen(transport, member, ready, delays):
    """Asks for the newest entry too, whose arrival shows that the stream is open."""
    events = transport(member, member.newest - 1)
    await anext(events)
    ready.set()
    async for event in events:
        delays.append(time.monotonic() - float(SENT_AT.search(event)[1]))


async def roll(member):
    body = json.dumps({"expression": "3d6", "label": str(time.monotonic())})
    _, writer = await request(member, "POST", "/rolls", body)
    writer.close()


async def play(transport, tables, rolls):
    delays, listening = [], []
    for table in tables:
        for member in table.listeners:
            ready = asyncio.Event()
            listening.append(asyncio.create_task(listen(transport, member, ready, delays)))
            await asyncio.wait_for(ready.wait(), 60)
    start = time.monotonic()
    async with asyncio.TaskGroup() as rolling:
        for number in range(rolls):
            await asyncio.sleep(start + number / ROLLS_A_SECOND - time.monotonic())
            rolling.create_task(roll(tables[number % CAMPAIGNS].gm))
    await asyncio.sleep(3)
    for task in listening:
        task.cancel()
    return delays


def measure(rig):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    rolls = ROLLS_A_SECOND * (6 if rig.quick else 30)
    for transport in server_sent_events, subscription:
        with rig.server(rig.database(transport.__name__)) as server:
            tables = [Table(server) for _ in range(CAMPAIGNS)]
            for table in tables:
                table.listeners = [table.join(f"Player {number}") for number in range(LISTENERS)]
                newest = table.gm.getCampaign().headIndex
                for member in table.listeners:
                    member.newest = newest
            delays = uvloop.run(play(transport, tables, rolls))
            peak = peak_megabytes(server.process)
        slow, lost = quantiles(delays, n=100)[98] * 1000, rolls * LISTENERS - len(delays)
        report(
            f"{CAMPAIGNS * LISTENERS:,} listeners by {transport.__name__.replace('_', ' ')}",
            f"99% within {slow:.0f} ms, {lost} lost, {peak:.0f} MB",
            "250 ms, none, 300 MB",
            slow < 250 and not lost and peak < 300,
        )
