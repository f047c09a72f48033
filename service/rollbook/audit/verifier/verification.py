"""Goes through an export, and hands each entry to every check in turn."""

from collections.abc import Collection, Generator, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from typing import IO, Any

import orjson

from rollbook.audit.canonical import read_json
from rollbook.audit.receipts import Receipt
from rollbook.audit.seals import Written
from rollbook.audit.verifier.faults import EntryFault, Fault, Unreadable
from rollbook.audit.verifier.files import CUT_OFF, NOT_UNICODE, export_records, first_lines
from rollbook.audit.verifier.findings import Findings, RollCounts
from rollbook.audit.verifier.format.amendments import Amendments
from rollbook.audit.verifier.format.draws import Draws
from rollbook.audit.verifier.format.envelopes import Body, Leaf, Opening
from rollbook.audit.verifier.format.leaves import read_leaf
from rollbook.audit.verifier.format.roles import Roles
from rollbook.audit.verifier.format.signatures import Signatures
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.phases import in_phases
from rollbook.audit.verifier.replay.reading import RUN_UP, Reading, Replay
from rollbook.audit.verifier.skimming import Skimmer
from rollbook.base.encodings import encoding_of
from rollbook.campaign.apply import is_plain
from rollbook.campaign.kinds import EntryKind

_BATCH = 32 * 1024
"""Characters of the file that go through each phase together, without a pause."""

_Line = tuple[int, int, dict[str, Any]]
"""The number of its batch, the index of its entry, and its JSON."""
_Read = tuple[Written, Leaf, Reading | None]


def _leaf_on(line: _Line) -> tuple[Written, Leaf]:
    _, index, record = line
    return read_leaf(record, index)


class Verification:
    """Run `steps` to its end. It pauses often, for a progress bar or for other requests to be served."""

    def __init__(
        self, scratch: IO[bytes], kept: Sequence[Receipt] = (), trusted_keys: Collection[str] = ()
    ) -> None:
        self._scratch = scratch
        self.kept = kept
        self._trusted_keys = trusted_keys
        self.handover = 0
        """Another verification answers for the entries before this index."""
        self._begin()

    def _begin(self) -> None:
        self.header: dict[str, Any] = {}
        self.last_receipt = ""
        self.first_shut: int | None = None
        self.spool = EntrySpool(self._scratch)
        self.roles = Roles()
        self.draws = Draws(self.spool)
        self._amendments = Amendments(self.spool)
        self.replay = Replay(self.spool)
        self._signatures = Signatures(self.kept, self._trusted_keys)
        self._time = ""
        self._is_skimming = False
        self._physical = self._external = 0

    def steps(self, file: IO[bytes], charset: str | None = None) -> Generator[None, None, None]:
        """Raises `Fault` or `Unreadable`.

        An entry can be judged only in its place, so a file that opens one later is read a second time.
        """
        encoding = encoding_of(first_lines(file), charset)
        try:
            file.seek(0)
            yield from self.read(file, encoding, {})
            if late := self._amendments.late_openings:
                file.seek(0)
                yield from self.read(file, encoding, late)
        except Fault:
            if encoding.startswith("utf"):
                raise
            raise Unreadable(NOT_UNICODE) from None

    @property
    def open_request(self) -> int | None:
        """The index of the first entry of the request that may owe the next one."""
        return self.replay.judge.open_request if self.replay.judge else None

    def read(self, file: IO[bytes], encoding: str, openings: Mapping[int, Opening]) -> Iterator[None]:
        """Goes through the file once, knowing the openings of entries that are revealed later."""
        self._begin()
        records = export_records(file, encoding, self._parse)
        _, self.header = next(records)
        lines = self._entry_lines(records, openings)
        yield from self._skim(lines)
        batches = (batch for _, batch in groupby(lines, itemgetter(0)))
        for batch in in_phases(batches, _leaf_on, self._check_format, self._read_entry):
            for are_plain, run in groupby(batch, self._is_plain):
                yield from (self._take_plain if are_plain else self._take_each)(run)
        self._signatures.finish(self.last_receipt)
        self.draws.finish()
        if self.replay.judge:
            self.replay.judge.require_nothing_owed()

    def _parse(self, line: str) -> Any:
        """Reads a line's JSON, strictly unless another verification answers for it."""
        return orjson.loads(line) if self._is_skimming else read_json(line)

    def _entry_lines(
        self, records: Iterator[tuple[int, dict[str, Any]]], openings: Mapping[int, Opening]
    ) -> Iterator[_Line]:
        """Yields the lines of the entries, and keeps the receipt that ends them."""
        count = characters = 0
        for length, record in records:
            if "entry" not in record:
                if next(records, None):
                    raise Fault(f"The file goes on after the receipt for its first {count} entries.")
                self.last_receipt = record["receipt"]
                return
            if opening := openings.get(count):
                record["opening"] = opening
            yield characters // _BATCH, count, record
            count, characters = count + 1, characters + length
        raise Fault(CUT_OFF.format(f"no receipt follows its {count} entries"))

    def _skim(self, lines: Iterator[_Line]) -> Iterator[None]:
        """Follows the entries before the run-up to the handover, which may be set as it goes."""
        skimmer = Skimmer(self.spool, self._signatures, self.draws, self.replay)
        self._is_skimming = self.handover > RUN_UP
        while self._is_skimming and (line := next(lines, None)):
            _, index, record = line
            if skimmer.passes_over(record["entry"], index):
                yield
            else:
                yield from self._take_each([self._read_entry(self._check_format(_leaf_on(line)))])
            self._is_skimming = index + 1 < self.handover - RUN_UP

    def _check_format(self, read: tuple[Written, Leaf]) -> tuple[Written, Leaf]:
        """Makes the checks that need neither the rules nor the bytes of an earlier entry."""
        written, leaf = read
        if leaf.time < self._time:
            raise EntryFault(leaf.index, f"has the time {leaf.time}, earlier than the {self._time} before it")
        self._time = leaf.time
        self._signatures.append(leaf, written.leaf)
        if not isinstance(leaf, Body):
            self.draws.follow(leaf, by_player=False)
            self.first_shut = self.first_shut or leaf.index
            return read
        by_player = self.roles.is_player(leaf.member)
        self.roles.follow(leaf, ours=self.replay.game is not None)
        self.draws.follow(leaf, by_player=by_player)
        if leaf.kind == EntryKind.ROLL_RECORDED:
            self._external += 1
        elif leaf.physical:
            self._physical += 1
        if leaf.index == 0:
            self.replay.begin(leaf)
        return read

    def _read_entry(self, read: tuple[Written, Leaf]) -> _Read:
        written, leaf = read
        return written, leaf, self.replay.read(leaf) if isinstance(leaf, Body) else None

    def _is_plain(self, read: _Read) -> bool:
        """Returns whether the entry that comes next is a roll or a note that changes nothing."""
        judge, reading = self.replay.judge, read[2]
        return bool(
            judge and reading and reading.facts and is_plain(judge.state, reading.entry, reading.facts)
        )

    def _take_plain(self, run: Iterator[_Read]) -> Iterator[None]:
        """Takes entries that all meet the same state, and so can be judged together."""
        judge = self.replay.judge
        assert judge
        plain = [(written, reading) for written, _, reading in run if reading]
        judge.judge_ahead([(entry, rules) for _, (entry, rules, _) in plain if rules])
        for written, (entry, rules, facts) in plain:
            self.spool.append(written)
            judge.follow_plain(entry, rules, facts, trusted=entry.index < self.handover)
            yield

    def _take_each(self, run: Iterable[_Read]) -> Iterator[None]:
        for written, leaf, reading in run:
            self._take(written, leaf, reading)
            yield
            yield from self.draws.check_dice(leaf.index, trusted=leaf.index + 1 < self.handover)

    def _take(self, written: Written, leaf: Leaf, reading: Reading | None) -> None:
        """Makes the checks that look back, for which the entry is the last in the spool."""
        self.spool.append(written)
        if not isinstance(leaf, Body):
            if self.replay.judge and leaf.index not in self.draws.hidden_seeds:
                self.replay.judge.miss_an_entry()
            return
        if leaf.kind == EntryKind.VOIDED:
            self._amendments.void(leaf)
        elif leaf.kind == EntryKind.REVEALED:
            self._amendments.reveal(leaf)
            if self._amendments.late_openings:
                self.replay.judge = None  # The second reading judges it all.
        self.replay.follow(leaf, reading, self.handover)

    def findings(self) -> Findings:
        sessions = self.draws.sessions
        return Findings(
            origin=self._signatures.origin,
            entries=len(self.spool),
            play_sessions=len(sessions) if self.draws.begun else 0,
            rolls=RollCounts(
                verified=self.draws.verified,
                awaiting_seed=sum(session.unchecked for session in sessions if not session.abandoned),
                abandoned=sum(session.unchecked for session in sessions if session.abandoned),
                sealed=self.draws.sealed,
                seeded=sum(session.rolls for session in sessions if session.chosen),
                physical=self._physical,
                external=self._external,
                voided=self._amendments.voided_rolls,
                not_replayed=self.replay.not_replayed,
            ),
            kept_receipts=len(self.kept),
            key_changes=tuple(self._signatures.key_changes),
            unread=self.replay.unread,
            not_checked=self.replay.not_checked,
        )
