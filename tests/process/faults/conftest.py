import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from psycopg.conninfo import conninfo_to_dict

from rollbook.process.embedded.account import account_for
from tests.harness.server import eventually
from tests.process.faults.relay import Relay

_PGBOUNCER = """
[databases]
rollbook = {target}
[pgbouncer]
unix_socket_dir = {folder}
listen_port = 6432
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


@pytest.fixture
def relay(new_database):
    with Relay(new_database()) as relay:
        yield relay


@pytest.fixture
def pgbouncer(relay):
    """The URL of `relay`'s database through PgBouncer, which may not reach the private Postgres's socket."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program and not os.environ.get("CI"):
        pytest.skip("PgBouncer is not installed.")
    parts = conninfo_to_dict(relay.url)
    target = " ".join(f"{key}='{value}'" for key, value in parts.items() if key != "sslmode")
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        (folder / "pgbouncer.ini").write_text(_PGBOUNCER.format(target=target, folder=folder))
        # Like Postgres, it refuses to be root.
        account = account_for(folder)
        account.take_over(folder)
        process = account.spawn([program, folder / "pgbouncer.ini"], subprocess.DEVNULL)
        try:
            eventually((folder / ".s.PGSQL.6432").exists)
            yield f"postgresql://gm@/rollbook?host={folder}&port=6432"
        finally:
            process.kill()
            process.wait()
