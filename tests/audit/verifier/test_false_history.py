"""False openings, and logs that contradict a receipt."""

import json

import pytest

from tests.audit.forgery import as_file, assert_fails, verify
from tests.harness.table import Table


def test_a_false_opening_is_caught(log, at):
    log[at.private]["data"]["label"] = "it was for something else"
    assert_fails(log.signed(seal_again=False), at.private, "has a false opening: its salt and body give")


def test_another_entrys_opening_is_caught_though_the_seal_fits(log, at):
    log.lines[at.private]["opening"] = log.lines[at.blind]["opening"]
    log.lines[at.private]["entry"]["seal"] = log.lines[at.blind]["entry"]["seal"]
    assert_fails(log.signed(seal_again=False), at.private, f"the body is of entry {at.blind}")


def test_a_false_reveal_is_caught(players_log, at):
    players_log[at.reveal]["data"]["body"]["data"]["label"] = "it was for something else"
    assert_fails(players_log.signed(), at.reveal, f"gives a false opening of entry {at.revealed}")


def test_a_public_entry_has_no_opening(log, at):
    log.lines[at.roll]["opening"] = log.lines[at.blind]["opening"]
    assert_fails(log.signed(seal_again=False), at.roll, "which is not sealed")


@pytest.mark.parametrize(("name", "saying"), [("cut", "entry never is"), ("action", "has [] for audience")])
def test_what_everybody_must_see_cannot_be_sealed(log, at, name, saying):
    index = getattr(at, name)
    log.lines[index]["opening"] = {"salt": "00" * 32, "body": log[index] | {"audience": []}}
    assert_fails(log.signed(), index, saying)


def drop_a_note(log, at):
    log.append(at.last)
    del log.lines[at.second_note]
    log[at.void - 1]["data"]["index"] -= 1
    log[at.resolution - 1]["data"]["index"] -= 1


def reorder(log, at):
    log.lines[at.note], log.lines[at.second_note] = log.lines[at.second_note], log.lines[at.note]


def fork(log, at):
    del log.lines[at.unverified :]
    for _ in range(5):
        log.append(at.note)


@pytest.mark.parametrize("rewrite", [drop_a_note, reorder, fork])
def test_a_rewritten_log_holds_by_itself_but_not_against_a_kept_receipt(log, at, rewrite):
    older, kept = log.receipt(at.note), log.receipt()
    rewrite(log, at)
    log.renumber()
    assert verify(log.signed(), older).kept_receipts == 1
    assert_fails(
        log.signed(), None, f"Your receipt for {at.last + 1} entries contradicts the log", older, kept
    )


def test_a_truncated_log_holds_by_itself_but_not_against_a_kept_receipt(log, at):
    kept = log.receipt()
    del log.lines[at.unverified :]
    assert verify(log.signed()).entries == at.unverified
    assert_fails(log.signed(), None, f"shorter than your receipt: it has {at.unverified} entries", kept)


def test_a_log_under_another_key_is_caught_by_a_kept_receipt(log, honest):
    assert_fails(log.signed(), None, "bears no good signature", honest.table.gm.getCampaign().receipt)


def test_another_campaigns_receipt_is_named_as_such(honest, server):
    assert_fails(honest.exports["gm"], None, "for another campaign", Table(server).gm.getCampaign().receipt)


def test_a_dropped_entry_leaves_a_gap(log, at):
    del log.lines[at.note]
    assert_fails(
        log.signed(), at.note, f"is missing or out of order: entry {at.note + 1} stands in its place"
    )


def test_time_never_runs_backwards(log, at):
    log[at.note]["time"] = "2001-01-01T00:00:00.000Z"
    assert_fails(log.signed(), at.note, "earlier than")


def test_a_change_that_is_not_signed_again_contradicts_the_last_receipt(honest):
    assert_fails(honest.exports["gm"].replace(b"It rains", b"It snows"), None, "last receipt contradicts")


def test_the_last_receipt_must_cover_the_whole_log(log):
    assert_fails(as_file([log.header, *log.lines, {"receipt": log.receipt(9)}]), None, "is for 9 entries")


def test_nothing_may_follow_the_last_receipt(log):
    assert_fails(log.signed() + as_file(log.lines[-1:]), None, "goes on after the receipt")


def test_a_witness_may_add_its_signature_to_a_receipt(honest):
    text, signature = json.loads(honest.exports["gm"].splitlines()[-1])["receipt"].split("\n\n")
    witnessed = f"{text}\n\n— witness.example {'A' * 91}=\n{signature}"
    assert verify(honest.exports["gm"], witnessed).kept_receipts == 1
