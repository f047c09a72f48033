import json

import pytest

from tests.faults.crowd import assert_log_verifies
from tests.harness.apis import Rest
from tests.harness.server import rollbook
from tests.operations.moving import import_
from tests.releases import RELEASES
from tests.releases.reading import KEYED_ROLL, assert_holds


def campaigns(release):
    return json.loads((release / "campaigns.json").read_bytes())


@pytest.mark.parametrize(
    ("release", "system"),
    [
        pytest.param(each, system, id=f"{each.name}-{system}")
        for each in RELEASES
        for system in campaigns(each)
    ],
)
def test_an_export_of_a_release_verifies_in_full_and_can_be_imported(server, release, system):
    export = release / f"{system}.jsonl"
    verdict = json.loads(rollbook("verify", export, "--json").stdout)
    assert verdict["ok"], verdict
    assert verdict["rolls"]["verified"] > 0
    assert verdict["rolls"]["notReplayed"] == 0
    assert_holds(import_(server, export.read_bytes()), campaigns(release)[system]["facts"])


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_a_database_of_a_release_opens_with_its_tokens_keys_and_receipts(
    start_server, new_database, release, tmp_path
):
    url = new_database()
    restored = rollbook("restore", release / "backup.dump", database_url=url, data_dir=tmp_path)
    assert restored.returncode == 0, restored.stderr
    server = start_server(database_url=url)
    for recorded in campaigns(release).values():
        gm = Rest(server, recorded["token"], recorded["id"])
        assert_holds(gm, recorded["facts"])
        assert gm.roll(**KEYED_ROLL).entry.index == recorded["keyed"]
        gm.roll(expression="d20")
        assert_log_verifies(gm, tmp_path, recorded["receipt"])
