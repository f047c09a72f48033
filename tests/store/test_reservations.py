"""Reservations, by which two servers take turns. They must spare work, and never stop any."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from rollbook.service.runtime.reservations import Reservations
from rollbook.store.database import Database
from rollbook.store.reservations import read_ends, reserve_logs
from tests.audit.evening import export
from tests.audit.forgery import verify
from tests.harness.server import running
from tests.harness.table import Table


def test_a_log_is_reserved_by_one_transaction_at_a_time(not_on_citus, server):
    first, second, third = (Table(server).id for _ in range(3))

    async def reserve(database, *ids):
        async with database.transaction() as theirs:
            return await reserve_logs(theirs, ids)

    async def take_turns():
        async with Database(server.database_url) as database:
            async with database.transaction() as ours:
                assert await reserve_logs(ours, [first, second])
                assert await reserve(database, third)
                assert not await reserve(database, second, third)
            assert await reserve(database, first, second, third)

    asyncio.run(take_turns())


def test_a_reservation_goes_on_without_its_locks_if_it_waits_in_vain(not_on_citus, server):
    ids = [Table(server).id for _ in range(2)]

    async def reserve():
        async with Database(server.database_url) as database, database.transaction() as frozen:
            assert await reserve_logs(frozen, ids[:1])
            reservations = Reservations(database, lambda _: asyncio.sleep(0))
            ends = await asyncio.gather(*(reservations.reserve(each, is_shared=True) for each in ids))
            return dict(zip(ids, ends, strict=True)), await read_ends(database, ids)

    told, stored = asyncio.run(reserve())
    assert told == stored


def test_two_servers_roll_in_the_same_campaigns_even_beside_a_third_that_froze_in_its_turn(server):
    tables = [Table(server) for _ in range(6)]

    def roll_everywhere(second):
        gms = [gm for each in tables for gm in (each.gm, each.gm.through(each.api, second))]
        with ThreadPoolExecutor(len(gms)) as pool:
            list(pool.map(lambda gm: gm.roll(expression="d20"), gms * 10))

    async def play(second):
        async with Database(server.database_url) as database, database.transaction() as frozen:
            assert await reserve_logs(frozen, [tables[0].id])
            await asyncio.to_thread(roll_everywhere, second)

    with running(database_url=server.database_url) as second:
        asyncio.run(play(second))
    for each in tables:
        each.gm.nextPlaySession()
        assert verify(export(each.gm)).rolls.verified == 20
