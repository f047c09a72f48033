"""A client that asks either server, by either API, and asks again by its key until it is answered."""

import http.client
import json
import re
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from functools import cache
from itertools import count, takewhile
from random import Random
from urllib.parse import urlencode

from graphql import get_named_type

from tests.harness.apis import Client, Json, Refused, routes, schema

PATIENCE_SECONDS = 120
_SENT_TWICE = 0.1
"""The share of writes that are sent again although they were answered, as if the answer had been lost."""


class Wires:
    """Stands in for a server. It uses `http.client`: httpx takes more processor time than the servers."""

    def __init__(self, ports, database_url):
        self.ports, self.database_url, self.totals = ports, database_url, Counter()
        self.demotable = set()
        """The ids of the members whose role changes during play."""
        self.keys = count()
        self.mine = threading.local()

    def fail(self, why):
        """A long run goes on past it."""
        print(why, flush=True)
        self.totals["failures"] += 1

    def seat(self, name, home=None):
        """Seeds this thread's choices. It tries the port `home` first, if it has one."""
        self.mine.random, self.mine.home, self.mine.repeated = Random(name), home, False
        return self.mine.random

    def any_port(self):
        return self.mine.random.choice(self.ports)

    def send(self, method, address, body, headers):
        """Returns the status and the text of the first answer that settles the matter."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        connections = vars(self.mine).setdefault("connections", {})
        for attempt in takewhile(lambda _: time.monotonic() < deadline, count()):
            self.mine.repeated |= attempt > 0
            port = self.mine.home if self.mine.home and not attempt else self.any_port()
            wire = connections.setdefault(port, http.client.HTTPConnection("127.0.0.1", port, timeout=60))
            try:
                wire.request(method.upper(), address, body, headers)
                answer = wire.getresponse()
                text = answer.read().decode()
            except (OSError, http.client.HTTPException) as error:
                if isinstance(error, TimeoutError):
                    self.fail(f"A server hung on {address}.")
                wire.close()
                time.sleep(0.01)
                continue
            self.totals["requests"] += 1
            assert (answer.status < 500 or answer.status == 503) and '"code":"INTERNAL"' not in text, (
                address,
                body,
            )
            if '"code":"UNAVAILABLE"' not in text:
                return answer.status, text
            time.sleep(0.2)
        raise AssertionError(f"No server answered {address}.")


_ENTRY = "{ index kind time label summary encounterId dice { sides face } }"
_IN_CAMPAIGN = "query($c: ID!, %s) { campaign(id: $c) { answer: %s } }"
_READS = {
    "listEntries": _IN_CAMPAIGN % ("$last: Int", f"log(last: $last) {{ nodes {_ENTRY} }}"),
    "getEntry": _IN_CAMPAIGN % ("$index: Int!", f"entry(index: $index) {_ENTRY}"),
}


@cache
def _mutation(operation):
    """None for an operation that does not give entries."""
    field = schema().mutation_type.fields.get(operation)
    answers = (
        get_named_type(field.type).fields if field and {"campaignId", "input"} <= field.args.keys() else {}
    )
    if "entries" in answers and "token" not in answers:
        return (
            f"mutation($c: ID!, $in: {field.args['input'].type}, $key: String) "
            f"{{ answer: {operation}(campaignId: $c, "
            "input: $in, idempotencyKey: $key) "
            f"{{ receipt entries {_ENTRY} }} }}"
        )
    return None


def is_the_same(one, other):
    """Whether two answers show one entry with the same dice, though either may show it sealed."""
    dice = [[(die.sides, die.face) for die in each.dice] for each in (one, other) if each.kind != "SEALED"]
    return (one.index, one.time) == (other.index, other.time) and dice[:1] == dice[-1:]


class Insistent(Client):
    heard = ""
    """The text of all its answers."""
    doubted = None
    """The key of a write that was refused, but whose earlier sending may stand."""

    def call(self, operation, sent, key):
        mine, key = self.server.mine, key or f"key-{next(self.server.keys)}"
        mine.repeated = False
        try:
            answer = self._ask(operation, sent, key)
        except Refused as refusal:
            self.doubted = key if mine.repeated and self._lost_the_right(operation, refusal) else None
            raise
        if answer.get("entries") and mine.random.random() < _SENT_TWICE:
            self._repeat(operation, sent, key, answer.entries)
        return answer

    def _lost_the_right(self, operation, refusal):
        """A repeat is authorised as of now: its member may have been demoted, or its character voided."""
        if refusal.code == "FORBIDDEN":
            return self.id in self.server.demotable
        return refusal.code == "NOT_FOUND" and operation.endswith("Character")

    def _repeat(self, operation, sent, key, first):
        try:
            again = self._ask(operation, sent, key).entries
        except Refused as refusal:
            self.server.totals["repeats refused"] += 1
            if not self._lost_the_right(operation, refusal):
                self.server.fail(f"A repeat of {operation} {sent} was refused: {refusal}")
        else:
            if len(first) != len(again) or not all(map(is_the_same, first, again)):
                self.server.fail(f"A repeat of {first} gave {again}")

    def _ask(self, operation, sent, key):
        wires, headers = self.server, self.headers | {"Content-Type": "application/json"}
        query = None if "first" in sent else _READS.get(operation) or _mutation(operation)
        if query and wires.mine.random.random() < 0.5:
            variables = {"c": self.campaign_id} | (sent if operation in _READS else {"in": sent, "key": key})
            _, text = wires.send(
                "POST", "/graphql", json.dumps({"query": query, "variables": variables}).encode(), headers
            )
            answer = self._hear(text)
            for error in answer.get("errors", ()):
                raise Refused(error.extensions.code, error.message)
            return answer.data.get("campaign", answer.data).answer
        method, path, route = routes()[operation]
        sent = {"campaignId": self.campaign_id} | sent if "{campaignId}" in path else dict(sent)
        address = re.sub(r"{(\w+)}", lambda name: str(sent.pop(name[1])), path)
        if "requestBody" in route:
            body = sent.get("file") or json.dumps(sent)
            status, text = wires.send(method, address, body.encode(), headers | {"Idempotency-Key": key})
        else:
            status, text = wires.send(method, f"{address}?{urlencode(sent)}", None, headers)
        answer = self._hear(text)
        if status >= 400:
            raise Refused(answer.code, answer.detail)
        return answer

    def _hear(self, text):
        self.heard += text
        return json.loads(text, object_hook=Json)

    def export(self):
        return self.server.send("GET", f"/v1/campaigns/{self.campaign_id}/export", None, self.headers)[1]

    def follow(self):
        """Yields each event's text. Whenever a stream breaks, it goes on from there at either server."""
        latest, deadline = -1, time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            wire = http.client.HTTPConnection("127.0.0.1", self.server.any_port(), timeout=PATIENCE_SECONDS)
            with suppress(OSError, http.client.HTTPException), closing(wire):
                wire.request(
                    "GET", f"/v1/campaigns/{self.campaign_id}/events?after={latest}", None, self.headers
                )
                answer = wire.getresponse()
                assert answer.status in (200, 503)
                for line in answer:
                    if line.startswith(b"data: ") and line.endswith(b"\n"):
                        latest, deadline = latest + 1, time.monotonic() + PATIENCE_SECONDS
                        yield line.removeprefix(b"data: ").decode()
            time.sleep(0.05)
        raise AssertionError("The stream did not go on.")
