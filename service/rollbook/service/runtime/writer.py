"""A write in the making: it draws the dice and appends the entries."""

import secrets
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from rollbook.audit.seals import SALT_BYTES, Written, in_the_open, under_seal
from rollbook.audit.seeds import DiceStream, commitment, lane_seed
from rollbook.base.errors import Conflict
from rollbook.base.language import Phrase
from rollbook.base.shares import by_size, give_way
from rollbook.campaign.access import Audience
from rollbook.campaign.details.base import Detail
from rollbook.campaign.details.plays import Played
from rollbook.campaign.entry import Draw, Lane, LogEntry, log_time
from rollbook.dice.source import EntryDice
from rollbook.games.framework.sheets import Problem
from rollbook.referee.secrecy import begin
from rollbook.referee.situation import Prepared, Ruling, Situation
from rollbook.service.runtime.crowds import crowd
from rollbook.service.runtime.odds_pool import work_out_chance
from rollbook.service.runtime.reader import Reader
from rollbook.service.runtime.tokens import new_token, token_hash
from rollbook.store import members
from rollbook.store.columns import summaries_of
from rollbook.store.entries import EntryRow
from rollbook.store.ledger import Ledger

T = TypeVar("T")

_OTHER_COMMITMENT = Phrase(
    "That is not the open play session's commitment. Read it again.",
    "Это обязательство не от текущей игровой встречи. Прочитайте его заново.",
)


def _after(ruling: Ruling, entry: LogEntry) -> Prepared | None:
    """Returns the entry that a rule yields next, if any."""
    try:
        return ruling.send(entry)
    except StopIteration:
        return None


class Writer:
    """Plays rules and appends their entries. Nothing is stored or shown until `save` and the commit."""

    def __init__(self, reader: Reader, draws: dict[Lane, int]) -> None:
        self.reader = reader
        self.viewer = reader.viewer
        self.state = reader.state
        self.ledger = Ledger(reader.head, reader.state)
        self.rows: list[EntryRow] = []
        self.about = reader.size
        """The index of the entry that the write is about."""
        self.subject: str | None = None
        """The member or webhook that the write is about."""
        self.token: str | None = None
        self.warnings: list[Problem] = []
        self.draws = draws

    def end_phase(self) -> Awaitable[None]:
        """Goes straight on, since the campaign's lock is held."""
        return crowd.keep_in_step(False)

    async def _before_first_dice(self) -> None:
        """Does nothing, since a write under the lock has begun with the true counters."""

    async def _before_first_entry(self, draw: Draw | None) -> None:
        """Does nothing, since a write under the lock has begun at the true end of the log."""

    def require_commitment(self, seen: str | None) -> None:
        if seen is not None and seen.lower() != commitment(lane_seed(self.reader.head.master, Lane.PUBLIC)):
            raise Conflict(_OTHER_COMMITMENT, "commitment")

    async def play(
        self, rule: Callable[[Situation, T], Ruling], request: T, *, long: bool = False
    ) -> LogEntry:
        """Records all that a rule yields, and returns its last entry."""
        situation, (ruling, prepared) = await self.reader.ask(
            lambda situation: (situation, begin(situation, rule, request)), only_seen=False, long=long
        )
        await self.end_phase()
        if not self.rows:
            await self._before_first_dice()
        entry = await self._play(situation, prepared)
        while following := await self.reader.work_out(partial(_after, ruling, entry)):
            await give_way()
            entry = await self._play(situation, following)
        situation.faces.finish()
        self.warnings += situation.warnings
        return entry

    async def play_sequels(self, rule: Callable[[Situation, int], Ruling]) -> None:
        """Records what the latest entry sets off, if anything. The rule is given that entry's index."""
        index = self.reader.size - 1
        if await self.reader.ask(lambda situation: next(rule(situation, index), None), only_seen=False):
            await self.play(rule, index)

    async def _play(self, situation: Situation, prepared: Prepared) -> LogEntry:
        head, lane = self.reader.head, Lane.of(prepared.audience)
        draw = Draw(lane, head.entropy if situation.entropy is None else situation.entropy, self.draws[lane])
        dice = EntryDice(situation.faces, DiceStream(lane_seed(head.master, lane), draw).face)
        detail = await self.reader.work_out(partial(prepared.play, dice))
        if drew := len(dice.drawn) > dice.physical:
            self.draws[lane] += 1
        chance = await self.chance_of(detail)
        await self.end_phase()
        # Wording or recording a beat takes about as long as reading ten characters of notation.
        size = 10 * len(detail.beats) if isinstance(detail, Played) else 0
        summaries = await by_size(size, partial(summaries_of, detail))
        await self.end_phase()
        if not self.rows:
            await self._before_first_entry(draw if drew else None)
        if drew:
            self.ledger.count_draws(draw.entropy, self.draws)
        if prepared.main:
            self.about = self.reader.size
        thrown = {"dice": tuple(dice.drawn), "physical": dice.physical, "draw": draw if drew else None}
        entry, written = await by_size(size, partial(self._next_entry, detail, prepared.audience, **thrown))
        await self.end_phase()
        self.rows.append(await by_size(size, partial(self.ledger.add, entry, written, chance, summaries)))
        return entry

    async def chance_of(self, detail: Detail) -> Fraction | None:
        return await work_out_chance(partial(detail.chance, self.state.settings.setup))

    def record(self, detail: Detail, audience: Audience = None) -> LogEntry:
        """Appends an entry that has no dice, and applies it to the state."""
        entry, written = self._next_entry(detail, audience)
        self.rows.append(self.ledger.add(entry, written))
        return entry

    def _next_entry(self, detail: Detail, audience: Audience, **dice: Any) -> tuple[LogEntry, Written]:
        """Returns an entry and its bytes. The entries of one write share their time."""
        head = self.reader.head
        time = head.time if self.rows else max(log_time(datetime.now(UTC)), head.time)
        entry = LogEntry(
            head.tree.size,
            time,
            self.viewer.member_id,
            detail,
            audience=audience,
            via=self.viewer.via,
            **dice,
        )
        if audience is None:
            return entry, in_the_open(entry)
        return entry, under_seal(entry, secrets.token_bytes(SALT_BYTES))

    async def issue_token(self, member_id: str) -> None:
        self.subject, self.token = member_id, new_token(self.reader.campaign_id)
        await members.add_token(self.reader.db, self.reader.campaign_id, member_id, token_hash(self.token))

    async def save(self) -> None:
        await self.ledger.flush(self.reader.db)
