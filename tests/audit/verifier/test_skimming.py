"""Skimming, and judging plain entries together, change nothing but the time that is taken."""

import io
from pathlib import Path

from rollbook.audit.verifier import Verification
from rollbook.audit.verifier.skimming import Skimmer
from tests.audit.evening import export, many_rolls
from tests.audit.forgery import Forgery, assert_fails

RELEASES = Path(__file__).parents[2] / "releases"


def memory_after(file, handover):
    """Returns the findings, and all that a later entry would be judged by."""
    log = Verification(io.BytesIO())
    log.handover = handover
    list(log.steps(io.BytesIO(file)))
    history = log.replay.judge._history
    trails = [
        {key: marks for key, trail in each.items() if (marks := list(trail.backwards()))}
        for each in (history._marks, history._mentions, history._kinds)
    ]
    pasts = history._pasts._changes, history._pasts._last_shut
    entries = [log.spool[index] for index in range(len(log.spool))]
    return log.findings(), log.replay.judge.state, trails, history._referring, pasts, log.draws._next, entries


def test_skimming_leaves_behind_all_that_reading_does(server, monkeypatch):
    skimmed, passes_over = [], Skimmer.passes_over

    def noted(*arguments):
        skimmed.append(passes_over(*arguments))
        return skimmed[-1]

    monkeypatch.setattr(Skimmer, "passes_over", noted)
    table = many_rolls(server)
    for file in export(table.gm), export(table.player), *map(Path.read_bytes, RELEASES.glob("*/*.jsonl")):
        assert memory_after(file, handover=10**9) == memory_after(file, handover=0)
    assert sum(skimmed) > 40


def test_of_two_false_rolls_in_a_row_the_first_is_named_though_the_second_fails_sooner(server):
    log = Forgery(export(many_rolls(server).gm))
    *_, first, second = [each["entry"] for each in log.lines if each["entry"]["kind"] == "CHECK"][:5]
    first["data"]["result"]["total"] += 1
    second["data"]["request"]["stat"] = "nothing"
    assert_fails(log.signed(), first["index"], "data.result.total")
