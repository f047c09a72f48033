"""axe-core finds nothing serious in any view, or in the dialogs that open from it."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.harness.node import install, needs_node
from tests.harness.server import OPERATOR, running
from tests.web.pages import PHONE, button

pytestmark = needs_node

LIVE_PART = "document.querySelector('dialog[open]') ?? document"
DIALOGS = {
    "timeline": ["Note", "Void", "Join", "Initiative"],
    "screen": ["Ask for a check", "Apply an effect"],
    "characters": ["+ New character", "Roster…", "Adjust"],
    "charts": [],
    "verify": [],
    "people": ["Settings", "The rules"],
    "recap&recap=1": [],
}


@pytest.fixture(scope="module")
def serious_faults(tmp_path_factory):
    folder = install(Path(__file__).with_name("axe"), tmp_path_factory.mktemp("axe") / "package")
    axe = (folder / "node_modules/axe-core/axe.min.js").read_text("utf-8")

    def find(page):
        page.wait_for_timeout(400)
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe)
        found = page.evaluate(f"axe.run({LIVE_PART}, {{ resultTypes: ['violations'] }})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        return [f"{each['id']}: {each['nodes'][0]['html']}" for each in serious]

    return find


@pytest.fixture(scope="module")
def demo(new_database):
    with running("--demo", database_url=new_database()) as server:
        yield server


@pytest.mark.parametrize("looks", [{}, {"color_scheme": "dark", **PHONE}], ids=["light", "dark phone"])
def test_every_view(demo, new_page, serious_faults, looks):
    page, faults = new_page(**looks), set()
    token = re.findall(r"\(GM\): \S+#token=(\S+)", demo.output)[-1]
    for address, part in (
        ("", "form"),
        ("panel", "form"),
        (f"#token={OPERATOR}", "li"),
        (f"#token={token}", ".entry"),
    ):
        page.goto(f"{demo.url}/{address}")
        expect(page.locator(part).first).to_be_visible()
        faults.update(serious_faults(page))
    for view, dialogs in DIALOGS.items():
        page.goto(f"{page.url.partition('&')[0]}&view={view}")
        expect(page.locator("main .card:visible").first).to_be_visible()
        faults.update(serious_faults(page))
        for name in dialogs:
            button(page, name).first.click()
            expect(page.locator("dialog")).to_be_visible()
            faults.update(serious_faults(page))
            page.keyboard.press("Escape")
    assert faults == set()
