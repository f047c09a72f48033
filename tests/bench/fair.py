"""How long another campaign's roll waits beside each heavy request, in the server's processor time."""

import multiprocessing
import re
import socket
import time
from contextlib import ExitStack
from itertools import count

import graphql

from rollbook.games.registry import bundled_games
from rollbook.service.runtime.tokens import new_token
from tests.api.webhooks.receiver import Receiver
from tests.bench import fair_play
from tests.bench.rig import megabytes, peak_megabytes, post, processor_milliseconds, report, settle, several
from tests.bench.scale import Stopwatch
from tests.bench.verify import long_campaign
from tests.harness.apis import Rest
from tests.harness.table import ALRIK, Table

_numbers = count()


def aliases(field, times=30):
    return " ".join(f"a{each}: {field(each)}" for each in range(times))


def ask(client, query, **variables):
    """A query may be refused as too much, but for nothing else."""
    for error in client.graphql(query, **variables).get("errors", ()):
        assert re.search("at most|Too many|Ask for less", error.message), error.message


def in_campaign(table, fields):
    return ask(table.gm, f'{{ campaign(id: "{table.id}") {{ {fields} }} }}')


def long_weapons():
    damage = "+".join(["@strength"] + ["d6"] * 140)
    return [
        {"name": f"w{n}", "weaponClass": "LIGHT", "damage": f"{damage}+{next(_numbers)}"} for n in range(50)
    ]


def with_huge_rolls(server, rolls):
    table = Table(server)
    for _ in range(rolls // 20):
        post(table.gm, "/rolls", {"expression": "20#1000d6"})
    return table


def dice_pages(rig, server):
    table = with_huge_rolls(server, 200)

    def page(times):
        return in_campaign(
            table, f"log(last: 200) {{ nodes {{ {aliases(lambda _: 'dice { sides face }', times)} }} }}"
        )

    return lambda: (page(1), page(5), table.gm.get("/entries", last=200))


def previews(rig, server):
    asked = aliases(lambda _: "previewCharacter(input: $in) { stats { key } }")
    query = f"query ($in: PreviewCharacterInput!) {{ {asked} }}"

    def preview():
        ask(Rest(server), query, **{"in": {"sheet": {"dsa5Lite": {"weapons": long_weapons()}}}})

    return lambda: several(4, preview)


def introspection(rig, server):
    return lambda: several(
        4, lambda: [ask(Rest(server), graphql.get_introspection_query()) for _ in range(3)]
    )


def odds(rig, server):
    def weigh(expression, times):
        asked = aliases(
            lambda n: f'rollOdds(expression: "{expression(n)}") {{ outcomes {{ fraction }} }}', times
        )
        ask(Rest(server), f"{{ {asked} }}")

    return lambda: (
        weigh(lambda _: "10d100!", 30),
        several(2, lambda: weigh(lambda _: f"50d20kh25+{next(_numbers)}", 16)),
    )


def statistics(rig, server):
    table = long_campaign(server, 10_000 if rig.quick else 100_000)
    settle(server.database_url)
    return lambda: in_campaign(table, aliases(lambda _: "statistics { checks }"))


def unread_streams(rig, server):
    table = with_huge_rolls(server, 100)
    request = (
        f"GET /v1/campaigns/{table.id}/events?after=-1 HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer "
        f"{table.gm.token}\r\n\r\n"
    )

    def listen():
        before = megabytes(server.process)
        with ExitStack() as stack:
            for _ in range(40):
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(
                    request.encode()
                )
            time.sleep(10)
            more = megabytes(server.process) - before
        report("the memory that 40 unread streams hold", f"{more:.0f} MB", "100 MB", more < 100)

    return listen


def hanging_webhooks(rig, server):
    silent = socket.create_server(("127.0.0.1", 0), backlog=1000)
    tables = [Table(server) for _ in range(10)]
    for table in tables * 50:
        post(table.gm, "/webhooks", {"url": f"http://127.0.0.1:{silent.getsockname()[1]}/"})

    healthy = Table(server)
    post(healthy.gm, "/webhooks", {"url": (receiver := Receiver()).url})

    def deliver():
        """For long enough that they are all given up, and tried again."""
        with silent, receiver:
            for table in tables:
                post(table.gm, "/rolls", {"expression": "d6"})
            delays = []
            for number in range(1, 20):
                began = time.monotonic()
                post(healthy.gm, "/rolls", {"expression": "d6"})
                delays.append(receiver.received(number)[-1].at - began)
                time.sleep(1)
        report("a healthy webhook's longest delay beside them", f"{max(delays):.1f} s")

    return deliver


def made_up_tokens(rig, server):
    table = Table(server)

    def knock():
        for _ in range(300):
            assert Rest(server, new_token(table.id), table.id).get("/entries").status_code == 401

    return lambda: several(8, knock)


def many_rolls(rig, server):
    table = Table(server)

    def roll():
        watch = Stopwatch(server)
        for _ in range(3):
            watch.milliseconds(table, "/rolls", {"expression": "1000d6"})

    return lambda: several(100, roll)


def many_copies(rig, server):
    table = Table(server)
    path = f"/characters/{table.character('Alrik', ALRIK, by=table.player)}/copies"
    return lambda: [post(table.player, path, {"count": 50}) for _ in range(20 if rig.quick else 99)]


def dropping_a_skill(rig, server):
    skills = [{"name": "sailing", "attributes": ["courage"] * 3}]
    table = Table(server, options={"dsa5Lite": {"skills": skills}})

    def drop():
        for number in range(15 if rig.quick else 60):
            post(
                table.gm,
                "/characters",
                {"name": f"n{number}", "sheet": {"dsa5Lite": {"weapons": long_weapons()}}},
            )
        table.gm.updateCampaign(options={"dsa5Lite": {"skills": []}})

    return drop


def a_great_battle(rig, server):
    table = Table(server)
    ids = [table.character(f"n{number}", ALRIK) for number in range(100)]
    fight = table.gm.startEncounter(combatants=[{"characterId": each} for each in ids]).encounter.id
    orders = [{"attackerId": one, "targetIds": [other]} for one, other in zip(ids, ids[::-1], strict=True)]
    return lambda: post(table.gm, f"/encounters/{fight}/rounds", {"orders": orders})


def bestiary(count):
    """Monsters of about the size of a rulebook's: three attacks, a breath, and a page of text."""
    text = "It looms out of the reeds, and whoever it bites smells of mud until the next dawn. " * 4
    row = {
        "size": "Large",
        "type": "dragon",
        "CR": "1/2",
        "AC": "17 (hide)",
        "HP": "135 (18d10+36)",
        "attacks": 3,
    }
    row |= dict.fromkeys(("str", "dex", "con", "int", "wis", "cha"), "14 (+2)")
    row |= {"saves": "Dex +6, Con +9", "skills": "Stealth +6", "immunities": "acid", "lore": text}
    for n in 1, 2, 3:
        row |= {f"weapon {n}": f"claw {n}", f"to hit {n}": "+7", f"weapon text {n}": text}
        row |= {
            f"damage {n}": "2d6+4 slashing + 1d6 acid",
            f"ability {n}": f"trait {n}",
            f"ability text {n}": text,
        }
    row |= {"ability like 1": "breath", "ability inputs 1": "dc=14, damage=8d6, type=acid"}
    return [{"name": f"Drake {n}"} | row | {"dex": 8 + n % 11, "con": 8 + n % 13} for n in range(count)]


def great_rosters(count, rig, server):
    table = Table(server, "custom", options={"custom": {"game": "fifthEdition"}})
    monsters, most = bestiary(count), max(5, 5 * count / 334)

    def bring_in():
        began, before = processor_milliseconds(server.process), megabytes(server.process)
        address = f"/v1/campaigns/{table.id}/roster"
        server.http.post(address, json=monsters, headers=table.gm.headers).raise_for_status()
        taken = (processor_milliseconds(server.process) - began) / 1000
        more = peak_megabytes(server.process) - before
        report(
            f"a bestiary of {count:,}", f"{taken:.1f} s, {more:.0f} MB more", f"{most:.0f} s", taken < most
        )
        table.gm.get("/roster", format="xlsx").raise_for_status()

    return bring_in


def a_small_bestiary(rig, server):
    return great_rosters(100, rig, server)


def a_great_bestiary(rig, server):
    return great_rosters(1000, rig, server)


def heavy_game_files(rig, server):
    """Long chains of derived stats, and a check whose odds take many steps."""

    def play():
        number = next(_numbers)
        stats = [
            f'{{ key = "s{n}", formula = "@s{n - 1} + max({n}, {number}) - 1", check = "pool" }}'
            for n in range(1, 200)
        ]
        steps = [f'"r{n} = 10d10kh5"' for n in range(5)] + ['"total = @r0 + @r1 * @r2 - @r3 + @r4 + @stat"']
        source = f"""format = "rollbook-game/1"
name = "Heavy"
stats = [{{ key = "s0", default = 1 }}, {", ".join(stats)}]
[[checks]]
key = "pool"
steps = [{", ".join(steps)}]
outcomes = [{{ key = "yes", when = "@total > 1500", success = true }}, {{ key = "no", success = false }}]"""
        table = Table(server, "custom", options={"custom": {"source": source}})
        hero = table.character("Hero", {})
        table.gm.listMoves(characterId=hero)
        for stat in "s1", "s20", "s199":
            post(table.gm, "/checks", {"characterId": hero, "check": {"custom": {"stat": stat}}})

    return lambda: several(3, play)


def the_largest_game(rig, server):
    """Each copy differs by a comment, so that it is read and inspected anew."""
    source = max((each.source for each in bundled_games()), key=len)

    def save():
        table = Table(server, "custom", options={"custom": {"source": f"{source}# {next(_numbers)}\n"}})
        hero = table.character("Hero", {})
        table.gm.updateCampaign(options={"custom": {"source": f"{source}# {next(_numbers)}\n"}})
        table.gm.listMoves(characterId=hero)
        assert table.gm.reviewGame(source=source).faults == []

    return lambda: several(2, save)


CASES = {
    "the largest bundled game, saved, replaced and reviewed": the_largest_game,
    "a bestiary of 100, in and out": a_small_bestiary,
    "a bestiary of 1,000, in and out": a_great_bestiary,
    "three heavy game files, saved and played": heavy_game_files,
    "pages of 200 rolls of `1000d6`, in both APIs": dice_pages,
    "four clients, each with 30 previews of 50 long weapons": previews,
    "four clients' introspection": introspection,
    "30 aliases of long odds, and twice 16 heavy ones": odds,
    "30 aliases of a long log's statistics": statistics,
    "40 unread streams of huge rolls": unread_streams,
    "500 webhooks that hang": hanging_webhooks,
    "making characters with 50 long weapons, and dropping a skill": dropping_a_skill,
    "eight clients with made-up tokens": made_up_tokens,
    "100 clients of one campaign, which roll `1000d6` at once": many_rolls,
    "a player's 5,000 copies of a character": many_copies,
    "a round of 100 combatants": a_great_battle,
    **fair_play.CASES,
}


def longest_wait(server, bystander, heavy):
    """Rolls in a process of its own, since the heavy clients' threads would hold up one of this."""
    forks = multiprocessing.get_context("fork")
    done, longest = forks.Event(), forks.Value("d")

    def keep_rolling():
        watch = Stopwatch(server)
        while not (longest.value and done.wait(0.01)):
            before = processor_milliseconds(server.process)
            watch.milliseconds(bystander, "/rolls", {"expression": "2d6"})
            longest.value = max(longest.value, processor_milliseconds(server.process) - before)

    (roller := forks.Process(target=keep_rolling)).start()
    try:
        heavy()
    finally:
        done.set()
        roller.join()
    assert roller.exitcode == 0, "A roll failed."
    return longest.value


def measure(rig):
    for name in filter(rig.wants, CASES):
        prepare = CASES[name]
        with rig.server(rig.database(prepare.__name__)) as server:
            longest = longest_wait(server, Table(server), prepare(rig, server))
            peak = peak_megabytes(server.process)
        report(
            f"a roll beside {name}",
            f"{longest:.0f} ms, {peak:.0f} MB",
            "100 ms, 300 MB",
            longest < 100 and peak < 300,
        )
