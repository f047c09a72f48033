"""A client that asks either server, by either API, and asks again by its key until it is answered."""

import http.client
import json
import re
import threading
import time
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
        self.ports, self.database_url, self.requests = ports, database_url, 0
        self.keys = count()
        self.mine = threading.local()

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
            except (OSError, http.client.HTTPException):
                wire.close()
                time.sleep(0.01)
                continue
            self.requests += 1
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


def faces(entry):
    return [(each.sides, each.face) for each in entry.dice]


class Insistent(Client):
    heard = ""
    """The text of its latest answer."""
    key = None
    """That of its latest request."""

    def call(self, operation, sent, key):
        mine, self.key = self.server.mine, key or f"key-{next(self.server.keys)}"
        mine.repeated = False
        answer = self._ask(operation, sent, self.key)
        if answer.get("entries") and mine.random.random() < _SENT_TWICE:
            mine.repeated = True
            first, answer = answer, self._ask(operation, sent, self.key)
            for one, again in zip(first.entries, answer.entries, strict=True):
                assert (one.index, one.time) == (again.index, again.time), "a repeat was played again"
                assert "SEALED" in (one.kind, again.kind) or faces(one) == faces(again)
        return answer

    def _ask(self, operation, sent, key):
        wires, headers = self.server, self.headers | {"Content-Type": "application/json"}
        query = None if "first" in sent else _READS.get(operation) or _mutation(operation)
        if query and wires.mine.random.random() < 0.5:
            variables = {"c": self.campaign_id} | (sent if operation in _READS else {"in": sent, "key": key})
            _, self.heard = wires.send(
                "POST", "/graphql", json.dumps({"query": query, "variables": variables}).encode(), headers
            )
            answer = json.loads(self.heard, object_hook=Json)
            for error in answer.get("errors", ()):
                raise Refused(error.extensions.code, error.message)
            return answer.data.get("campaign", answer.data).answer
        method, path, route = routes()[operation]
        sent = {"campaignId": self.campaign_id} | sent if "{campaignId}" in path else dict(sent)
        address = re.sub(r"{(\w+)}", lambda name: str(sent.pop(name[1])), path)
        if "requestBody" in route:
            body = sent.get("file") or json.dumps(sent)
            status, self.heard = wires.send(
                method, address, body.encode(), headers | {"Idempotency-Key": key}
            )
        else:
            status, self.heard = wires.send(method, f"{address}?{urlencode(sent)}", None, headers)
        answer = json.loads(self.heard, object_hook=Json)
        if status >= 400:
            raise Refused(answer.code, answer.detail)
        return answer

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
