import json
import subprocess

import pytest

from rollbook.process.embedded.account import Account
from rollbook.process.embedded.programs import find_programs
from tests.commands.rosters.test_rosters import made
from tests.harness.apis import Rest
from tests.harness.moving import import_
from tests.harness.server import rollbook
from tests.process.faults.crowd import assert_log_verifies
from tests.releases import FOLDER, RELEASES
from tests.releases.reading import KEYED_ROLL, assert_holds, sheets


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
    gm, recorded = import_(server, export.read_bytes()), campaigns(release)[system]
    assert_holds(gm, recorded["facts"])
    if "sheets" in recorded:
        assert sheets(made(gm, export.with_suffix(".csv").read_bytes())) == recorded["sheets"]


def by_restoring(dump, url, folder):
    return rollbook("restore", dump, database_url=url, data_dir=folder)


def in_place(dump, url, folder):
    """The database as the release left it, and then `rollbook migrate`. 1.1.0's triggers fail to load."""
    programs = find_programs(["pg_restore"], None, Account(), folder, print)
    subprocess.run([programs / "pg_restore", "--no-owner", "--dbname", url, dump], check=False)
    return rollbook("migrate", database_url=url)


def derived(gm, size):
    """All that rests on the columns beside an entry's bytes, which an upgrade has to fill in."""

    def found(**asked):
        return [each.index for each in gm.listEntries(first=200, **asked).nodes if each.index < size]

    characters = gm.listCharacters().nodes
    stats = {stat.key for each in characters for stat in each.stats}
    known = {
        "names": [[each.id for each in gm.listCharacters(name=one.name).nodes] for one in characters],
        "words": [found(text=each) for each in ("rolled", "выпало")],
        "stats": {each: found(stat=each) for each in stats},
        "voids": [each.voidedBy for each in gm.listEntries(first=200).nodes[:size]],
    }
    assert all(known["names"]) and any(known["words"])
    for each in characters:
        healing = gm.adjustCharacter(characterId=each.id, lifeChange=1, removeConditions=["dead"]).entry
        gm.voidEntry(index=healing.index, reason="a slip")
        assert gm.getCharacter(characterId=each.id).life == each.life
    return known


@pytest.mark.parametrize(
    ("release", "opened"),
    [
        *(pytest.param(each, by_restoring, id=f"{each.name}-restored") for each in RELEASES),
        *(pytest.param(FOLDER / each, in_place, id=f"{each}-in-place") for each in ("1.0.0", "1.1.0")),
    ],
)
def test_a_database_of_a_release_opens_whole_with_its_tokens_keys_and_receipts(
    start_server, new_database, release, opened, tmp_path
):
    url = new_database()
    done = opened(release / "backup.dump", url, tmp_path)
    assert done.returncode == 0, done.stderr
    assert ("Upgrading the database: " in done.stderr) == (release.name == "1.0.0")
    server = start_server(database_url=url)
    by_stat = []
    for system, recorded in campaigns(release).items():
        gm, size = Rest(server, recorded["token"], recorded["id"]), len(recorded["facts"]["entries"])
        assert_holds(gm, recorded["facts"])
        known = derived(gm, size)
        assert known == derived(import_(server, (release / f"{system}.jsonl").read_bytes()), size)
        by_stat += known["stats"].values()
        assert gm.roll(**KEYED_ROLL).entry.index == recorded["keyed"]
        gm.roll(expression="d20")
        assert_log_verifies(gm, tmp_path, recorded["receipt"])
    assert any(by_stat)


def test_an_upgrade_marks_the_dice_that_a_move_abandoned_and_keeps_a_rosters_key(
    start_server, new_database, tmp_path
):
    url, folder = new_database(), FOLDER / "1.1.0-moved"
    by_restoring(folder / "moved.dump", url, tmp_path).check_returncode()
    recorded = json.loads((folder / "moved.json").read_bytes())
    gm = Rest(start_server(database_url=url), recorded["token"], recorded["id"])
    for source in set(recorded["diceSources"].values()):
        found = {str(each.index): each.diceSource for each in gm.listEntries(diceSource=source).nodes}
        assert found == {index: each for index, each in recorded["diceSources"].items() if each == source}
    roster = recorded["roster"]  # It has a doubtful weapon, which a new roster may not.
    assert [each.id for each in made(gm, roster["content"].encode(), key=roster["key"])] == roster["ids"]
