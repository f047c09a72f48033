"""Whatever is added to an entry fails, unless it makes another honest request of it."""

import os
import random
import re
from pathlib import Path

import pytest

from rollbook.audit.verifier import Fault
from rollbook.campaign.details import read_detail
from rollbook.campaign.kinds import EntryKind
from tests.audit.additions import Additions
from tests.audit.evening import export
from tests.audit.forgery import Forgery, assert_fails, verify
from tests.harness.table import Table

RELEASE = Path(__file__).parents[2] / "releases" / "2.0.0-referee-4"
TRIES = int(os.environ.get("ROLLBOOK_TEST_SEEDS", "1")) * 25
ASKED_FOR = re.compile(
    r"""\w+\ (label|tags|(\w+\.)?request\b.*|use\.(inputs.*|bonus|forced)|forced)
    | CAMPAIGN_CREATED\ settings\.(physicalDice|lockSheets|options.*)
    | MEMBER_ADDED\ delegate
    | PLAY_SESSION_OPENED\ (title|chosen)
    | CHARACTER_CREATED\ after\.dossier.*
    | CHARACTER_ADJUSTED\ effects\.(lifeChange|intended.*|newResources|newTerms\.value)
    | EFFECT\ (actor|applied\.ignoresArmour)
    | ORDER_SKIPPED\ targets
    | ATTACK\ guards\.ready""",
    re.VERBOSE,
)
"""What a request may choose, or the log's format says is not checked."""


def export_of(name):
    return (RELEASE / f"{name}.jsonl").read_bytes()


def is_caught(name, index, data):
    """Returns whether the entry itself fails or is not checked."""
    log = Forgery(export_of(name))
    log[index]["data"] = data
    del log.lines[index + 1 :]
    try:
        return bool(verify(log.signed()).warnings)
    except Fault as fault:
        return "which is missing" not in str(fault)


@pytest.mark.parametrize("name", sorted(each.stem for each in RELEASE.glob("*.jsonl")))
def test_an_addition_fails_unless_it_could_have_been_asked_for(name):
    log = Forgery(export_of(name))
    bodies = [log[index] for index in range(len(log.lines))]
    details = [read_detail(EntryKind(each["kind"]), each["data"]) for each in bodies]
    additions = Additions(details)
    forgeries = [
        (index, each)
        for index, body in enumerate(bodies)
        for each in additions.to(details[index], body["data"])
        if not ASKED_FOR.fullmatch(
            f"{body['kind']} " + ".".join(step for step in each.path if isinstance(step, str))
        )
    ]
    for index, addition in random.Random(name).sample(forgeries, min(TRIES, len(forgeries))):
        forged = addition.made_to(bodies[index]["data"])
        if addition.value is not False and read_detail(details[index].kind, forged) != details[index]:
            assert is_caught(name, index, forged), (index, addition)


@pytest.mark.parametrize(
    ("index", "forge", "saying"),
    [
        (10, lambda data: data.update(continues=0), "has an empty member"),
        (21, lambda data: data.update(follows=0), "has an empty member"),
        (19, lambda data: data["joiners"][0].update(copied=True), "data.joiners.0.copied"),
        (0, lambda data: data["settings"].update(formulas=[{"name": "luck", "expression": "1"}]), "luck"),
    ],
)
def test_an_index_of_0_a_false_copy_and_an_unknown_formula_fail(index, forge, saying):
    log = Forgery(export_of("twoD6"))
    forge(log[index]["data"])
    assert_fails(log.signed(), index, saying)


@pytest.mark.parametrize("kind", ["CAMPAIGN_CREATED", "PLAY_SESSION_OPENED", "PLAY_SESSION_CLOSED"])
def test_dice_fail_in_an_entry_that_no_rule_writes(kind):
    log = Forgery(export_of("twoD6"))
    index = next(index for index, line in enumerate(log.lines) if line["entry"]["kind"] == kind)
    log[index].update(dice=[[20, 20]], physical=1)
    assert_fails(log.signed(), index, "has dice that nothing rolled")


@pytest.mark.parametrize(
    "forge",
    [
        list.clear,
        lambda warnings: warnings.append({"field": None, "message": "The GM has allowed it."}),
        lambda warnings: warnings[0].update(message="Only 21 of the 21 points are spent."),
        lambda warnings: warnings[0].update(field="name"),
        lambda warnings: warnings[0].update(phrase=["All is well.", "Всё хорошо."]),
    ],
)
def test_a_creation_has_the_warnings_that_its_sheet_calls_for_and_no_others(server, forge):
    table = Table(server, "twoD6")
    sheet = {"twoD6": {"features": [{"name": "Giant", "cost": -2}]}}
    index = table.gm.createCharacter(name="Ann", sheet=sheet).entry.index
    log = Forgery(export(table.gm))
    assert verify(log.signed()).not_checked == 0
    forge(log[index]["data"]["warnings"])
    assert_fails(log.signed(), index, "")


def test_the_warnings_that_1_0_0_wrote_still_verify():
    """It has each kind of warning, and copies, which have none. A new wording needs a new version of 2d6."""
    assert verify(Path(__file__).with_name("warnings-1.0.0.jsonl").read_bytes()).not_checked == 0
