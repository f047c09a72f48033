"""Reading each entry as Rollbook writes it, for the judge. Another program's log goes without the rules."""

from typing import NamedTuple

from pydantic import ValidationError

from rollbook.audit.verifier.faults import EntryFault
from rollbook.audit.verifier.format.envelopes import Body, malformed, typed
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.replay.judge import Judge
from rollbook.audit.verifier.replay.versions import EntryVersions, Versions
from rollbook.base.errors import InvalidInput
from rollbook.campaign.details.base import Facts, OfSystem
from rollbook.campaign.details.campaign import CampaignCreatedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import KNOWN_KINDS, PLAIN_KINDS, ROLLS, EntryKind
from rollbook.games.framework.system import System

_CREATED = EntryKind.CHARACTER_CREATED
RUN_UP = 128
"""The entries before a handover that are played again, to learn which request is open there."""


class Reading(NamedTuple):
    entry: LogEntry
    rules: EntryVersions | None
    """None if this Rollbook does not know them."""
    facts: Facts | None
    """None if they cannot be worked out, which the judge blames on the entry in its turn."""


class Replay:
    def __init__(self, spool: EntrySpool) -> None:
        self.game: System | None = None
        """None for a campaign that is not in one of our systems."""
        self.not_replayed = 0
        """Rolls whose outcome was not played again."""
        self.unread = 0
        self.not_checked = 0
        """Entries of a kind, a system or a version of the rules that this Rollbook does not know."""
        self.first_foreign: Body | None = None
        """The first entry that no version of Rollbook up to this one could have written."""
        self.judge: Judge | None = None
        """None once the state cannot be followed."""
        self._spool = spool

    def read(self, body: Body) -> Reading | None:
        """Returns None for an entry whose kind or data this Rollbook does not know."""
        rules = self._versions.versions_of(body) if self.game else None
        entry = self._typed(body, must=rules is not None) if self.game and body.kind in KNOWN_KINDS else None
        self.unread += entry is None
        if not (entry and rules):
            self.not_checked += 1
            self.first_foreign = self.first_foreign or body
            self.not_replayed += bool(body.dice or body.kind in ROLLS)
        return Reading(entry, rules, _facts_of(entry)) if entry else None

    def follow(self, body: Body, reading: Reading | None, handover: int) -> None:
        """An entry before the handover is taken on trust."""
        if reading and self.judge:
            entry, rules, facts = reading
            # Judging a copy of version 1 can add to what is known.
            is_needed = body.index >= handover - RUN_UP or (entry.referee == 1 and entry.kind is _CREATED)
            self.judge.follow(entry, rules if is_needed else None, facts, trusted=body.index < handover)
        elif body.kind in KNOWN_KINDS and body.kind not in PLAIN_KINDS:
            self.judge = None

    def begin(self, body: Body) -> None:
        """Learns the game from the first entry."""
        try:
            created = typed(body).data
        except (ValueError, InvalidInput):
            return
        if isinstance(created, CampaignCreatedDetail):
            if created.settings.system != created.system:
                raise EntryFault(0, "names two game systems")
            self.game, self._versions = created.game, Versions(created.game)
            self.judge = Judge(created.settings, self._spool)

    def _typed(self, body: Body, *, must: bool) -> LogEntry | None:
        try:
            entry = typed(body)
        except ValidationError as error:
            if must:
                raise malformed(body.index, error, "data") from None
            return None
        except InvalidInput:
            entry = None
        if entry is None or (isinstance(entry.data, OfSystem) and entry.data.game is not self.game):
            raise EntryFault(body.index, "is of another game system than its campaign")
        return entry


def _facts_of(entry: LogEntry) -> Facts | None:
    try:
        return entry.data.facts()
    except Exception:
        return None
