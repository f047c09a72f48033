"""Two processes give the verdict of one."""

import io
import multiprocessing
import os
import signal
from contextlib import closing

import pytest

from rollbook.audit.verifier import Fault, Verification, verification
from rollbook.audit.verifier.replay import reading
from rollbook.process import two_cores
from rollbook.process.two_cores import VerificationOnTwoCores
from tests.audit.evening import evening, export, many_rolls
from tests.audit.forgery import Forgery


@pytest.fixture(autouse=True)
def an_evening_is_long(monkeypatch):
    monkeypatch.setattr(two_cores, "_is_long", lambda _size: True)
    monkeypatch.setattr(verification, "_BATCH", 3000)
    monkeypatch.setattr(two_cores, "_BLOCK", 1000)
    monkeypatch.setattr(two_cores, "_LATER_BLOCK", 3000)
    monkeypatch.setattr(two_cores, "_SECONDS_BETWEEN_LOOKS", 0)
    for module in two_cores, reading, verification:
        monkeypatch.setattr(module, "RUN_UP", 4)


def verdict(log, file):
    try:
        for _ in log.steps(io.BytesIO(file)):
            pass
    except Fault as fault:
        return fault.index, str(fault)
    return log.findings()


def assert_agree(file, *, shared=True, handover=None):
    two = HandingOverAt(handover) if handover else VerificationOnTwoCores(io.BytesIO())
    expected = verdict(Verification(io.BytesIO()), file)
    assert verdict(two, file) == expected
    assert not shared or two.handover, "It was read again by one."
    assert not [each for each in multiprocessing.active_children() if each.name == two_cores.NAME]
    return expected


@pytest.mark.parametrize("who", ["gm", "player"])
def test_an_honest_log_gets_the_same_findings(server, who):
    assert assert_agree(evening(server).exports[who]).entries


def test_a_process_that_is_spawned_does_as_well(server, monkeypatch):
    monkeypatch.setattr(two_cores, "multiprocessing", multiprocessing.get_context("spawn"))
    assert assert_agree(evening(server).exports["gm"]).entries


def test_the_first_fault_is_named_wherever_it_lies(server):
    log = Forgery(evening(server).exports["gm"])
    rolls = [index for index in range(len(log.lines)) if log[index].get("dice")]
    for index in reversed(rolls):  # Each forgery keeps the later ones.
        sides, face = log[index]["dice"][0]
        log[index]["dice"][0] = [sides + 1, face]
        assert assert_agree(log.signed(), shared=False)[0] == index


def test_a_download_that_was_cut_off_is_called_so(server):
    assert "cut off" in assert_agree(evening(server).exports["gm"][:-2000], shared=False)[1]


def test_nothing_stays_trusted_if_the_second_process_is_lost(server):
    log = Forgery(evening(server).exports["gm"])
    index = evening(server).at.check
    log[index]["data"]["result"]["total"] += 1
    steps = VerificationOnTwoCores(io.BytesIO()).steps(io.BytesIO(log.signed()))
    with closing(steps), pytest.raises(Fault) as caught:
        next(steps)
        [second] = [each for each in multiprocessing.active_children() if each.name == two_cores.NAME]
        os.kill(second.pid, signal.SIGKILL)
        list(steps)
    assert caught.value.index == index


class HandingOverAt(VerificationOnTwoCores):
    def __init__(self, index):
        self._index = index
        super().__init__(io.BytesIO())

    @property
    def handover(self):
        return self._handover and self._index

    @handover.setter
    def handover(self, index):
        self._handover = index


def one_more(entry):
    entry["data"].get("result", entry["data"].get("rolled"))["total"] += 1


def other_die(entry):
    entry["dice"][0][1] = entry["dice"][0][1] % 6 + 1


def no_version(entry):
    entry["data"]["rulesVersion"] = True


def skipped_draw(entry):
    entry["draw"]["n"] += 1


def no_actor(entry):
    del entry["data"]["actor"]


@pytest.mark.parametrize("forge", [one_more, other_die, no_version, skipped_draw, no_actor])
def test_a_false_roll_gets_the_same_verdict_on_either_side_of_the_handover(server, forge):
    honest = export(many_rolls(server).gm)
    rolls = [each["entry"]["index"] for each in Forgery(honest).lines if each["entry"].get("draw")]
    handover = rolls[9]
    for index in rolls[2:12]:
        log = Forgery(honest)
        forge(log[index])
        found = assert_agree(log.signed(), handover=handover)
        assert found.not_checked == 1 if forge is no_version else found[0] == index
