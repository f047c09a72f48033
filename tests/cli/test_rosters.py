import pytest

from tests.harness.server import rollbook
from tests.harness.table import Table
from tests.operations.spreadsheets import SAVED


@pytest.fixture
def roster(server):
    """Runs `rollbook roster` as a new campaign's GM."""
    token = Table(server).gm.token
    return lambda *arguments, url=server.url: rollbook("roster", *arguments, "--token", token, "--url", url)


def test_a_spreadsheet_is_tried_made_and_fetched_back(roster, tmp_path):
    (saved := tmp_path / "foes.csv").write_bytes(SAVED["1251"])
    assert roster("import", saved, "--dry-run").stdout.split() == ["Орк", "Волк"]
    assert "Орк" not in roster("export").stdout
    assert "Made 2 in all." in roster("import", saved).stderr
    roster("export", "-o", tmp_path / "foes.xlsx")
    assert roster("import", tmp_path / "foes.xlsx", "--dry-run").stdout.split() == ["Орк", "Волк"]


def test_a_mistake_gets_one_line(roster, tmp_path):
    (saved := tmp_path / "foes.csv").write_text("name,life\nOrc,many\n")
    for saying, done in {
        "many": roster("import", saved),
        "Cannot reach": roster("export", url="nowhere"),
    }.items():
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert saying in done.stderr
