"""Passing over the rolls that another verification answers for, with next to no reading.

Most of a long log is *bare* rolls: public and plain, with dice from a seed, about one character at most, and
resting on no other entry. All that later entries need of one is its bytes, its draw and its place in the
history. Whatever is wrong with it, the other verification finds.
"""

from typing import Any

from rollbook.audit.canonical import canonical
from rollbook.audit.seals import Written
from rollbook.audit.verifier.format.draws import Draws
from rollbook.audit.verifier.format.signatures import Signatures
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.replay.history import shared_mark
from rollbook.audit.verifier.replay.reading import Replay
from rollbook.campaign.apply import is_free_to_name
from rollbook.campaign.entry import Lane
from rollbook.campaign.kinds import EntryKind

_KINDS: dict[str, EntryKind] = {kind: kind for kind in (EntryKind.ROLL, EntryKind.CHECK)}
_ENVELOPE = {"index", "time", "kind", "member", "via", "referee", "data", "dice", "draw"}
_DATA = {
    *("actor", "label", "tags", "encounterId", "round", "rulesVersion"),
    *("roll", "rolled"),
    *("system", "against", "request", "given", "result"),
}
"""The members that a bare roll may have. One with any other is read in full."""


class Skimmer:
    def __init__(self, spool: EntrySpool, signatures: Signatures, draws: Draws, replay: Replay) -> None:
        self._spool = spool
        self._signatures = signatures
        self._draws = draws
        self._replay = replay
        self._versions: dict[EntryKind, str] = {}
        """Those of the latest roll of each kind."""

    def passes_over(self, entry: dict[str, Any], index: int) -> bool:
        """Takes the next entry if it is a bare roll, and returns whether it did."""
        judge = self._replay.judge
        if not (judge and (kind := _KINDS.get(entry["kind"])) and _is_bare(entry)):
            return False
        if not self._repeats_versions(kind, entry):
            return False
        data, draw = entry["data"], entry["draw"]
        actor_id = data["actor"] and data["actor"]["id"]
        if actor_id is not None and not is_free_to_name(judge.state, actor_id, None):
            return False
        leaf = canonical(entry)
        self._spool.append(Written(leaf))
        self._signatures.grow(leaf)
        self._draws.note(index, Lane.PUBLIC, draw["entropy"], draw["n"], 0, entry["dice"])
        judge.pass_over(index, shared_mark(kind, True, None, data.get("encounterId")), actor_id)
        return True

    def _repeats_versions(self, kind: EntryKind, entry: dict[str, Any]) -> bool:
        """Returns whether they are those of the roll before, and known. Any others must be taken note of."""
        versions = f"{entry.get('referee')!r} {entry['data'].get('rulesVersion')!r}"
        before, self._versions[kind] = self._versions.get(kind), versions
        return versions == before and not self._replay.not_checked


def _is_bare(entry: dict[str, Any]) -> bool:
    data = entry.get("data")
    return bool(
        entry.get("draw")
        and _ENVELOPE.issuperset(entry)
        and isinstance(data, dict)
        and _DATA.issuperset(data)
        and data.get("against") is None
        and data.get("request", {}).get("carryFrom") is None
    )
