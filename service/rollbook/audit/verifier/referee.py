"""The checks that need the rules. A log from another program or another version of them goes without."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from rollbook.audit.verifier.amendments import Amendments
from rollbook.audit.verifier.conduct import check_conduct
from rollbook.audit.verifier.consequences import Consequences
from rollbook.audit.verifier.envelopes import Body, malformed
from rollbook.audit.verifier.faults import EntryFault, Fault
from rollbook.audit.verifier.givens import Givens, Precedents
from rollbook.audit.verifier.knowledge import Knowledge
from rollbook.audit.verifier.outcomes import check_outcome
from rollbook.audit.verifier.shelf import Shelf
from rollbook.errors import InvalidInput, Refusal
from rollbook.log.details import DETAILS, read_detail
from rollbook.log.details.amendments import VoidedDetail
from rollbook.log.details.base import Facts, OfSystem, Ruled
from rollbook.log.details.campaign import CampaignCreatedDetail
from rollbook.log.details.combat import AttackResolvedDetail, Deed
from rollbook.log.details.encounters import EncounterDetail
from rollbook.log.details.rolls import NOTATION_VERSION
from rollbook.log.entry import Draw, LogEntry
from rollbook.log.kinds import ALWAYS_PUBLIC, KNOWN_KINDS, ROLLS, EntryKind
from rollbook.rules.system import GameSystem
from rollbook.systems import SYSTEMS

_PLAYED = frozenset(kind for kind, shape in DETAILS.items() if "rules_version" in shape.model_fields)
_WITHOUT_CONSEQUENCE = ROLLS | ALWAYS_PUBLIC | {EntryKind.NOTE, EntryKind.HIDDEN_SEED}


def typed(body: Body) -> LogEntry:
    """Of a known kind. Raises `ValidationError` or `InvalidInput` if its data is not as we write it."""
    draw = Draw(body.draw.lane, body.draw.entropy, body.draw.n) if body.draw else None
    data = read_detail(EntryKind(body.kind), body.data)
    return LogEntry(body.index, body.time, body.member, data, body.dice, body.physical, draw, body.audience)


class Referee:
    def __init__(self, shelf: Shelf, amendments: Amendments) -> None:
        self.game: GameSystem | None = None
        """None for a campaign that is not in one of our systems."""
        self.not_replayed = 0
        self.unread = 0
        self.first_foreign: Body | None = None
        """The first entry that no version of Rollbook up to this one could have written."""
        self._shelf = shelf
        self._amendments = amendments
        self._knowledge: Knowledge | None = None
        """None once an entry that could not be read may have changed the state."""
        self._pending: set[int] = set()
        self._precedents = Precedents()

    def miss_an_entry(self) -> None:
        if self._knowledge:
            self._knowledge.miss_an_entry()

    def follow(self, body: Body, *, by_player: bool) -> None:
        entry = self._replay(body)
        if entry and self._knowledge:
            with _blaming(body.index):
                self._judge(self._knowledge, entry, body, by_player)
        elif body.kind in KNOWN_KINDS and body.kind not in _WITHOUT_CONSEQUENCE:
            self._knowledge = None

    def _replay(self, body: Body) -> LogEntry | None:
        """All that needs no state. None if the entry cannot be read."""
        entry = self._read(body)
        if entry and isinstance(entry.data, CampaignCreatedDetail):
            self._begin(entry.data)
        self.unread += entry is None
        behind = self._versions_behind(body) if entry else None
        if behind is None:
            self.first_foreign = self.first_foreign or body
        if entry and behind == 0:
            with _blaming(body.index):
                check_outcome(entry)
        elif body.dice or body.kind in ROLLS:
            self.not_replayed += 1
        return entry

    def _begin(self, created: CampaignCreatedDetail) -> None:
        if created.settings.system != created.system:
            raise EntryFault(0, "names two game systems")
        self.game, self._knowledge = SYSTEMS[created.system], Knowledge(created.settings)

    def _is_current(self, body: Body) -> bool:
        return self._versions_behind(body) == 0

    def _versions_behind(self, body: Body) -> int | None:
        """Of the rules that played it, if any did. None for a version that we do not know."""
        if body.kind not in _PLAYED:
            return 0
        if self.game is None or not isinstance(body.data, dict):
            return None
        ours = self.game.version if issubclass(DETAILS[EntryKind(body.kind)], Ruled) else NOTATION_VERSION
        version = body.data.get("rulesVersion")
        return ours - version if isinstance(version, int) and 1 <= version <= ours else None

    def _read(self, body: Body) -> LogEntry | None:
        if body.kind not in KNOWN_KINDS or (self.game is None and body.index > 0):
            return None
        try:
            entry = typed(body)
        except (ValidationError, InvalidInput) as error:
            if body.kind not in _PLAYED or not self._is_current(body):
                return None
            if isinstance(error, ValidationError):
                raise malformed(body.index, error, "data") from None
            raise EntryFault(body.index, "is of another game system than its campaign") from None
        if self.game and isinstance(entry.data, OfSystem) and entry.data.system != self.game.id:
            raise EntryFault(body.index, "is of another game system than its campaign")
        return entry

    def _judge(self, knowledge: Knowledge, entry: LogEntry, body: Body, by_player: bool) -> None:
        data, facts = entry.data, entry.data.facts()
        if entry.audience is not None and isinstance(data, Deed | EncounterDetail):
            raise EntryFault(entry.index, f"is sealed, which a {entry.kind} entry never is")
        knowledge.require_known(entry, facts)
        self._follow_pending(entry, facts)
        referent = self._referent(entry, facts)
        if by_player:
            check_conduct(knowledge, entry, facts, referent)
        if self._is_current(body):
            played = entry.kind in _PLAYED
            if played and (referent or self._precedents.is_new(body, knowledge.grounds(facts))):
                Givens(knowledge, entry, referent).check()
            Consequences(knowledge, entry).check(referent)
        knowledge.follow(entry, facts)

    def _follow_pending(self, entry: LogEntry, facts: Facts) -> None:
        if facts.awaiting:
            self._pending.add(entry.index)
        elif isinstance(entry.data, AttackResolvedDetail):
            if entry.data.index not in self._pending:
                raise EntryFault(entry.index, f"resolves entry {entry.data.index}, which is not pending")
            self._pending.remove(entry.data.index)
        elif isinstance(entry.data, VoidedDetail):
            self._pending.discard(entry.data.index)
            if entry.data.reopens is not None:
                self._pending.add(entry.data.reopens)

    def _referent(self, entry: LogEntry, facts: Facts) -> LogEntry | None:
        index = facts.refers_to
        if index is None or entry.kind is EntryKind.REVEALED:
            return None
        if not 0 <= index < entry.index or (
            entry.kind is not EntryKind.VOIDED and index in self._amendments.voided
        ):
            raise EntryFault(entry.index, f"rests on entry {index}, which is void or does not come before it")
        body = self._shelf.body(index)
        return self._read(body) if body else None


@contextmanager
def _blaming(index: int) -> Iterator[None]:
    """The rules trust what they are given, so a forged entry can make them fail in any way at all."""
    try:
        yield
    except Fault:
        raise
    except Refusal as refusal:
        raise EntryFault(index, f"is against the rules: {refusal.message.rstrip('.')}") from None
    except Exception as error:
        raise EntryFault(
            index, f"holds values that the rules cannot play ({type(error).__name__})"
        ) from error
