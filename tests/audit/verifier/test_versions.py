import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from rollbook.audit.verifier import Fault
from rollbook.campaign.details import ALL_DETAILS
from rollbook.games.registry import SYSTEMS
from tests.audit.forgery import Forgery, assert_fails, verify
from tests.harness.server import rollbook
from tests.releases import FOLDER

ZEROS = Path(__file__).with_name("zeros-referee-3.jsonl").read_bytes()
"""Referee 3 wrote it. Each condition was given with a value of 0, but for `wet`."""
MORE_ZEROS = Path(__file__).with_name("zeros")
"""Random play under referee 3, with values of 0, rounds, turns and voids. Each is named for what it met."""


@pytest.mark.parametrize("version", [99, 0, "2", None])
@pytest.mark.parametrize("where", ["referee", "rulesVersion"])
def test_a_false_check_of_an_unknown_version_is_counted_as_not_checked(log, at, where, version):
    check = log[at.check]
    (check if where == "referee" else check["data"])[where] = version
    check["data"]["result"]["success"] ^= True
    findings = verify(log.signed())
    assert (findings.not_checked, findings.rolls.not_replayed, findings.rolls.verified) == (1, 1, 14)


@pytest.mark.parametrize("instead", [{}, {"rulesVersion": 2}, {"rulesVersion": True}, {"rules_version": 1}])
def test_no_kind_of_entry_passes_with_another_rules_version_or_with_none(instead):
    seen = set()
    for system in "custom", "dsa5Lite":
        honest = (FOLDER / "2.0.0-referee-4" / f"{system}.jsonl").read_bytes()
        whole = Forgery(honest)
        entries = (whole[index] for index in range(len(whole.lines)))
        last = {each["kind"]: each["index"] for each in entries if "rulesVersion" in each["data"]}
        for kind, index in last.items():
            log = Forgery(honest)
            del log[index]["data"]["rulesVersion"], log.lines[index + 1 :]
            log[index]["data"] |= instead
            with suppress(Fault):
                assert "not checked: 1 of" in verify(log.signed()).warnings[0], kind
        seen |= last.keys()
    assert seen == {each.kind for each in ALL_DETAILS if "rules_version" in each.model_fields}


def test_the_verdict_says_first_that_entries_were_not_checked(log, at, tmp_path):
    log[at.note]["referee"] = 99
    (tmp_path / "log").write_bytes(log.signed())
    words, as_json = (rollbook("verify", tmp_path / "log", *more) for more in ([], ["--json"]))
    assert words.stdout.startswith("NOT CHECKED. Entries of an unknown version")
    verdict = json.loads(as_json.stdout)
    assert (words.returncode, as_json.returncode, verdict["ok"], verdict["notChecked"]) == (2, 2, False, 1)


def test_a_log_never_goes_back_to_an_older_referee(log, at):
    del log[at.check]["referee"]
    assert_fails(log.signed(), at.check, "goes back from version 4 of the referee's rules to 1")


def test_a_corrected_system_still_plays_its_earlier_version(log, at, monkeypatch):
    first = SYSTEMS["dsa5Lite"]

    def always_fails(given, dice):
        return first.checks.play(given, dice).but(success=None)

    corrected = SimpleNamespace(**vars(first.checks) | {"play": always_fails})
    monkeypatch.setitem(SYSTEMS, "dsa5Lite", replace(first, version=2, checks=corrected, earlier=(first,)))
    assert verify(log.signed()).not_checked == 0
    log[at.check]["data"]["rulesVersion"] = 2
    assert_fails(log.signed(), at.check, "data.result.success")


def test_a_value_of_0_that_referee_3_left_out_is_not_held_against_its_log():
    assert verify(ZEROS).warnings == ()


@pytest.mark.parametrize("path", sorted(MORE_ZEROS.iterdir()), ids=lambda path: path.stem)
def test_nor_is_one_that_lasted_through_turns_and_voids(path):
    assert verify(path.read_bytes()).not_checked == 0


def test_no_value_of_0_excuses_a_turn_from_what_a_value_of_1_sets_off():
    log = Forgery((MORE_ZEROS / "unnamed-combatant.jsonl").read_bytes())
    del log.lines[14:]
    assert_fails(log.signed(), 13, "which is missing")


def test_a_value_that_referee_3_left_out_is_0_or_none_and_no_other():
    log = Forgery(ZEROS)
    log[8]["data"]["given"]["bonuses"][0]["value"] = -2
    assert_fails(log.signed(), 8, "data.given.bonuses.0.value")


def test_a_later_referee_takes_no_value_for_0():
    log = Forgery(ZEROS)
    log[18]["referee"] = 4
    assert_fails(log.signed(), 18, "data.given.bonuses")
