"""Play sessions, their seeds, and the dice that were drawn from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rollbook.audit.seeds import DiceStream, commitment
from rollbook.audit.verifier.faults import EntryFault, Fault
from rollbook.audit.verifier.format.envelopes import (
    Body,
    ClosedData,
    CutData,
    Drawn,
    HiddenSeedData,
    Leaf,
    OpenedData,
    data_of,
)
from rollbook.audit.verifier.format.spool import EntrySpool
from rollbook.audit.verifier.format.waiting import WaitingRolls
from rollbook.campaign.entry import Draw, Lane
from rollbook.campaign.kinds import EntryKind

_OF_SEEDS = {
    EntryKind.PLAY_SESSION_OPENED,
    EntryKind.PLAY_SESSION_CLOSED,
    EntryKind.HIDDEN_SEED,
    EntryKind.CAMPAIGN_IMPORTED,
    EntryKind.DICE_CUT,
}


@dataclass
class _Seed:
    """One lane of one play session."""

    waiting: WaitingRolls
    commitment: str | None = None


@dataclass
class SessionSeeds:
    number: int
    seeds: dict[Lane, _Seed]
    chosen: bool = False
    abandoned: bool = False
    rolls: int = 0

    @property
    def unchecked(self) -> int:
        return sum(seed.waiting.count for seed in self.seeds.values())


class Draws:
    def __init__(self, spool: EntrySpool) -> None:
        self.sessions: list[SessionSeeds] = []
        self.verified = 0
        self.sealed = 0
        """Entries that are left shut, other than hidden seeds."""
        self.hidden_seeds: set[int] = set()
        """The indexes of their entries."""
        self._spool = spool
        self._commitments: set[str] = set()
        self._due: EntryKind | None = None
        """The kind that the next entry must have."""
        self._ready: dict[int, tuple[Lane, bytes, WaitingRolls]] = {}
        """By the entry that reveals it, a seed with its lane and the rolls that drew from it."""
        self._start_session(1)

    def _start_session(self, number: int) -> None:
        self.sessions.append(SessionSeeds(number, {lane: _Seed(WaitingRolls(self._spool)) for lane in Lane}))
        self._cut = ""
        unopened = self.sealed
        self._next: defaultdict[tuple[Lane, str], tuple[int, int]] = defaultdict(lambda: (0, unopened))
        """For each lane and entropy, the next `n`, and how many entries had been left shut by its last."""

    @property
    def begun(self) -> bool:
        return bool(self._commitments)

    def follow(self, leaf: Leaf, *, by_player: bool) -> None:
        due, self._due = self._due, None
        if due:
            self._require_due(leaf, due)
        elif not isinstance(leaf, Body):
            self.sealed += 1
        if not isinstance(leaf, Body):
            return
        if draw := leaf.draw:
            self._require_next(leaf.index, draw, by_player)
            self.note(leaf.index, draw.lane, draw.entropy, draw.n, leaf.physical, leaf.dice)
        if due or leaf.kind in _OF_SEEDS:
            self._follow_seeds(leaf, is_due=due is not None)

    def _require_due(self, leaf: Leaf, due: EntryKind) -> None:
        if due is EntryKind.HIDDEN_SEED and leaf.kind in (due, EntryKind.SEALED):
            self.hidden_seeds.add(leaf.index)
            self._due = EntryKind.PLAY_SESSION_OPENED
        elif leaf.kind != due:
            raise EntryFault(leaf.index, f"should be a {due}, but is a {leaf.kind}")

    def _follow_seeds(self, body: Body, *, is_due: bool) -> None:
        session = self.sessions[-1]
        if (body.kind == EntryKind.HIDDEN_SEED) != (body.index in self.hidden_seeds):
            raise EntryFault(body.index, "is out of place: HIDDEN_SEED follows each closing, and only that")
        match body.kind:
            case EntryKind.PLAY_SESSION_OPENED:
                self._open(body, is_due=is_due)
            case EntryKind.PLAY_SESSION_CLOSED:
                closed = data_of(body, ClosedData)
                self._reveal(body.index, session, closed.number, Lane.PUBLIC, closed.public_seed)
                self._due = EntryKind.HIDDEN_SEED
            case EntryKind.HIDDEN_SEED:
                hidden = data_of(body, HiddenSeedData)
                self._reveal(body.index, session, hidden.number, Lane.HIDDEN, hidden.hidden_seed)
            case EntryKind.CAMPAIGN_IMPORTED:
                session.abandoned, self._due = True, EntryKind.PLAY_SESSION_OPENED
            case EntryKind.DICE_CUT:
                self._cut = data_of(body, CutData).entropy

    def check_dice(self, revealer: int, *, trusted: bool) -> Iterator[None]:
        """Recomputes each roll whose seed an entry reveals, unless it is `trusted`, and pauses often."""
        if not (ready := self._ready.pop(revealer, None)) or trusted:
            return
        lane, seed, rolls = ready
        for page in rolls.pages():
            for index, entropy, n, physical, dice in page:
                stream = DiceStream(seed, Draw(lane, entropy, n))
                for place, (sides, face) in enumerate(dice[physical:], start=physical + 1):
                    if face != (fair := stream.face(sides)):
                        raise EntryFault(
                            index, f"shows {face} on die {place}, a d{sides}, but its seed gives {fair}"
                        )
            yield

    def finish(self) -> None:
        if self._due:
            raise Fault(f"The log ends where a {self._due} entry should follow.")
        if self.sessions[0].rolls and not self.begun:
            raise Fault("The log has dice, but no play session that commits to their seed.")

    def _open(self, body: Body, *, is_due: bool) -> None:
        opened = data_of(body, OpenedData)
        if self.begun:
            number = self.sessions[-1].number
            if not is_due:
                raise EntryFault(body.index, f"opens a play session while play session {number} is open")
            self._start_session(number + 1)
        session = self.sessions[-1]
        if opened.number != session.number:
            raise EntryFault(body.index, f"opens play session {opened.number}, not {session.number}")
        session.chosen = opened.chosen
        for lane, promised in zip(Lane, (opened.public_commitment, opened.hidden_commitment), strict=True):
            if promised in self._commitments:
                raise EntryFault(body.index, f"uses the commitment {promised} again, whose seed may be known")
            self._commitments.add(promised)
            session.seeds[lane].commitment = promised

    def _reveal(self, index: int, session: SessionSeeds, number: int, lane: Lane, value: str) -> None:
        seed = session.seeds[lane]
        if number != session.number or seed.commitment is None:
            raise EntryFault(index, f"closes play session {number}, which is not the open one")
        revealed = bytes.fromhex(value)
        if (found := commitment(revealed)) != seed.commitment:
            raise EntryFault(
                index,
                f"reveals a {lane} seed whose commitment is {found}, not the {seed.commitment} promised",
            )
        self.verified += seed.waiting.count
        self._ready[index], seed.waiting = (lane, revealed, seed.waiting), WaitingRolls(self._spool)

    def _require_next(self, index: int, draw: Drawn, by_player: bool) -> None:
        if not by_player and draw.entropy != self._cut:
            raise EntryFault(
                index,
                f'draws with the entropy "{draw.entropy}", not the cut "{self._cut}". '
                "Only a player may choose the entropy",
            )
        least, unopened_then = self._next[draw.lane, draw.entropy]
        most = least + (self.sealed - unopened_then if draw.lane is Lane.HIDDEN else 0)
        if not least <= draw.n <= most:
            expected = least if least == most else f"from {least} to {most}"
            what = "repeats" if draw.n < least else "skips"
            raise EntryFault(index, f"{what} a {draw.lane} draw: its n is {draw.n}, and should be {expected}")

    def note(
        self, index: int, lane: Lane, entropy: str, n: int, physical: int, dice: Sequence[Sequence[int]]
    ) -> None:
        """Counts an entry's draw, whose dice then wait for their seed."""
        self._next[lane, entropy] = n + 1, self.sealed
        session = self.sessions[-1]
        session.rolls += 1
        session.seeds[lane].waiting.add(index, entropy, n, physical, dice)
