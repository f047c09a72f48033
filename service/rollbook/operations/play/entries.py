"""Rolls, checks and notes, and voiding and revealing entries."""

from rollbook.log.kinds import EntryKind
from rollbook.referee import checks, requests, rerolls, reveals, rolls, voids
from rollbook.runtime.runner import ruled
from rollbook.views.answers import recorded

roll = ruled(rolls.roll, EntryKind.ROLL, recorded)
roll_check = ruled(checks.roll_check, EntryKind.CHECK, recorded)
roll_group_check = ruled(checks.roll_group_check, EntryKind.CHECK, recorded)
roll_opposed_check = ruled(checks.roll_opposed_check, EntryKind.OPPOSED_CHECK, recorded)
add_note = ruled(rolls.add_note, EntryKind.NOTE, recorded)
void_entry = ruled(voids.void_entry, EntryKind.VOIDED, recorded, long=True)
reveal_entry = ruled(reveals.reveal_entry, EntryKind.REVEALED, recorded)

request_check = ruled(requests.request_check, EntryKind.CHECK_REQUESTED, recorded)
reroll = ruled(rerolls.reroll, EntryKind.CHECK, recorded)
