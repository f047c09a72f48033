"""Rolls and pages a second, beside PostGraphile over plpgsql on the same Postgres."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from tests.bench.rig import post, processor_milliseconds, report, settle, table_with_hero
from tests.harness.cast import COURAGE
from tests.harness.server import eventually
from tests.harness.table import Table
from tests.postgres import run_sql

HERE = Path(__file__).parent
CAMPAIGNS = 32
ENTRIES = 500
COSTS = "a check's cost in fifthEdition, beside DSA5 Light"
ROLL = "roll", "REST", 1.8

THEIR_FIELDS = "{ seq kind actorId skill total success hash createdAt dice { sides value kept } }"
THEIR_ROLL = f"""mutation($c: Int!, $key: String!) {{
  roll(input: {{campaign: $c, pc: $c, skill: "s3", idem: $key}}) {{ item {THEIR_FIELDS} }} }}"""
THEIR_PAGE = f"query($c: Int!, $since: Int!) {{ pageList(campaign: $c, since: $since) {THEIR_FIELDS} }}"
OUR_FIELDS = "{ index kind time playSession label total targetNumber success dice { sides face } }"
OUR_ROLL = f"""mutation($c: ID!, $input: RollCheckInput!, $key: String!) {{
  rollCheck(campaignId: $c, input: $input, idempotencyKey: $key) {{ entry {OUR_FIELDS} }} }}"""
OUR_PAGE = f"""query($c: ID!, $after: String) {{
  campaign(id: $c) {{ log(first: 50, after: $after) {{ nodes {OUR_FIELDS} }} }} }}"""

OUR_FILTERED_PAGE = OUR_PAGE.replace("first: 50", "first: 50, filter: {playSession: 1}")


def graphql(token, query, **variables):
    return "POST", "/graphql", token, json.dumps({"query": query, "variables": variables})


def their_requests(number):
    *page, body = graphql(f"tok{number}", THEIR_PAGE, c=number, since="$AFTER")
    return {
        "roll": graphql(f"tok{number}", THEIR_ROLL, c=number, key="$KEY"),
        "page": (*page, body.replace('"$AFTER"', "$AFTER")),
    }


def our_requests(table):
    token, path = table.gm.token, f"/v1/campaigns/{table.id}"
    check = {"characterId": table.hero, "check": COURAGE}
    page = f"{path}/entries?first=50&after=$AFTER"
    return {
        ("roll", "GraphQL", 1.5): graphql(token, OUR_ROLL, c=table.id, input=check, key="$KEY"),
        ROLL: ("POST", f"{path}/checks", token, json.dumps(check)),
        ("page", "GraphQL", 1.5): graphql(token, OUR_PAGE, c=table.id, after="$AFTER"),
        ("page", "REST", 3.0): ("GET", page, token, ""),
        ("page", "GraphQL, filtered", 1.2): graphql(token, OUR_FILTERED_PAGE, c=table.id, after="$AFTER"),
        ("page", "REST, filtered", None): ("GET", f"{page}&playSession=1", token, ""),
    }


@contextmanager
def baseline(rig):
    url = rig.database("baseline")
    script, filling = (HERE / "baseline/schema.sql").read_text().split("\ndo $$")
    run_sql(url, script, "do $$" + filling.removesuffix("vacuum analyze;\n"))
    settle(url)
    packages = rig.folder / "packages"
    subprocess.run(["npm", "install", "--silent", "--prefix", packages, "postgraphile@4.14.1"], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = os.environ | {"NODE_PATH": str(packages / "node_modules"), "NODE_ENV": "production"}
    with subprocess.Popen(["node", HERE / "baseline/server.cjs", url, str(port)], env=variables) as server:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def per_second(rig, urls, requests, seconds):
    """Holds a connection for each request to each address, all at once."""
    file = rig.folder / "requests.tsv"
    file.write_text("".join("\t".join(request) + "\n" for request in requests))
    load = [
        f"-t{len(requests)}",
        f"-c{len(requests)}",
        f"-d{seconds}s",
        "--timeout=30s",
        "-s",
        HERE / "load.lua",
    ]

    def rate_at(url):
        output = subprocess.check_output(["wrk", *load, url, "--", file, secrets.token_hex(4)], text=True)
        rate, failures = output.rpartition("RESULT")[2].split()
        assert failures == "0", f"{failures} requests failed: {requests[0]}"
        return float(rate)

    with ThreadPoolExecutor(len(urls)) as pool:
        return sum(pool.map(rate_at, urls))


def fill(server):
    tables = [table_with_hero(server) for _ in range(CAMPAIGNS)]
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda table: post(table.gm, "/checks", {"characterId": table.hero, "check": COURAGE}),
                tables * ENTRIES,
            )
        )
    settle(server.database_url)
    return tables


def measure(rig):
    if missing := [program for program in ("wrk", "node", "npm") if not shutil.which(program)]:
        sys.exit(f"The comparison needs {', '.join(missing)}. On Debian: apt install wrk nodejs npm")
    with baseline(rig) as their_url, rig.server(rig.database("throughput")) as server:
        theirs = [their_requests(number + 1) for number in range(CAMPAIGNS)]
        ours = list(map(our_requests, fill(server)))
        us, them = [server.url], [their_url]
        for case in ours[0]:
            work, api, target = case
            sides = (us, [each[case] for each in ours]), (them, [each[work] for each in theirs])
            compare(rig, f"a {work} through {api}", sides, target)
        crowded = (us, [ours[0][ROLL]] * CAMPAIGNS), (them, [theirs[0]["roll"]] * CAMPAIGNS)
        compare(rig, "rolls through REST, all on one campaign", crowded, 3.0)
        shared = [each[ROLL] for each in ours[: CAMPAIGNS // 4]]
        one = us, shared * 4
        with rig.server(server.database_url, "--workers", 2) as both:
            compare(
                rig, "two workers on the same campaigns, beside one", (([both.url], shared * 4), one), 1.0
            )
        with rig.server(server.database_url) as second:
            racing = [server.url, second.url], shared * 2
            compare(rig, "two servers on the same campaigns, beside one", (racing, one), 1.0)
        if rig.wants(COSTS):
            report_costs(server)


def compare(rig, what, sides, target):
    if not rig.wants(what):
        return
    turns, seconds = (3, 3) if rig.quick else (5, 6)
    _warm_up, *rates = [
        [per_second(rig, *side, seconds) for side in sides] for _ in range(1 + (rig.turns or turns))
    ]
    ratio = median(mine / other for mine, other in rates)
    mine, other = map(median, zip(*rates, strict=True))
    report(
        what,
        f"{ratio:.2f} times ({mine:,.0f} a second against {other:,.0f})",
        *((target, ratio >= target) if target else ()),
    )


def report_costs(server):
    """Lone checks in a built-in game and in a game file, by turns."""
    fifth = Table(server, "custom", options={"custom": {"game": "fifthEdition"}})
    fifth.hero = fifth.character("Maren", {}, exposure="OPEN")
    stealth = {"custom": {"stat": "stealth", "inputs": [{"name": "difficulty", "value": 12}]}}
    games = {table_with_hero(server): COURAGE, fifth: stealth}
    costs = {table: [] for table in games}
    for _ in range(7):
        for table, check in games.items():
            before = processor_milliseconds(server.process)
            for _ in range(200):
                post(table.gm, "/checks", {"characterId": table.hero, "check": check})
            costs[table].append((processor_milliseconds(server.process) - before) / 200)
    built_in, from_file = map(median, costs.values())
    figure = f"{from_file / built_in:.2f} times ({from_file:.2f} ms against {built_in:.2f})"
    report(COSTS, figure, 1.5, from_file <= 1.5 * built_in)
