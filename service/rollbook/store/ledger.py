"""Appending to a log: for live play and for imports alike."""

from collections import defaultdict
from fractions import Fraction
from operator import itemgetter
from typing import Any

from psycopg import DataError, IntegrityError
from sqlalchemy import Update, delete, or_, update

from rollbook.audit.seals import Written
from rollbook.base.errors import InvalidInput
from rollbook.base.language import Phrase
from rollbook.campaign.apply import Changes, apply, is_plain
from rollbook.campaign.details.amendments import RevealedDetail, VoidedDetail
from rollbook.campaign.details.base import Facts, Rerollable
from rollbook.campaign.details.campaign import CampaignImportedDetail, CampaignUpdatedDetail
from rollbook.campaign.details.play_sessions import (
    DiceCutDetail,
    PlaySessionClosedDetail,
    PlaySessionOpenedDetail,
    PlaySessionRenamedDetail,
)
from rollbook.campaign.details.plays import FollowUpDetail, Played
from rollbook.campaign.details.rolls import CheckDetail
from rollbook.campaign.entry import Lane, LogEntry
from rollbook.campaign.kinds import PLAIN_KINDS, EntryKind
from rollbook.campaign.state import Exposure, State
from rollbook.store import tables
from rollbook.store.appending import (
    PLAIN_ROWS,
    Columns,
    Preconditions,
    UnsavedWrite,
    append,
)
from rollbook.store.campaigns import save_settings
from rollbook.store.columns import DiceSource, character_columns, entry_columns, mention_columns, summaries_of
from rollbook.store.entries import EntryRow, NewRow
from rollbook.store.heads import Head
from rollbook.store.namesakes import update_namesakes
from rollbook.store.requests import StoredResult
from rollbook.store.settling import settle_requests
from rollbook.store.statement import (
    Executor,
    Statement,
    as_json,
    in_campaign,
    insert_rows,
    patch_rows,
)
from rollbook.store.things import save_things

MARKS = ("voided", "voided_by", "void_audience", "rerolled_by", "pending", "audience")
"""The columns of an entry that later ones change."""

_OF_ROW = itemgetter(*EntryRow._fields)
_NAMING = {EntryKind.CHARACTER_CREATED, EntryKind.CHARACTER_UPDATED, EntryKind.VOIDED, EntryKind.REVEALED}

_UNSTORABLE = Phrase(
    "An entry before entry {index} holds a text or number that cannot be stored.",
    "В одной из записей до {index} есть текст или число, которые нельзя сохранить.",
)


def _abandoning() -> Update:
    """Marks the dice of each play session that ended with its seed unrevealed."""
    entry, session = tables.entry, tables.play_session
    from_a_seed = (entry.c.dice_source == each.value for each in (DiceSource.FAIR, DiceSource.SEEDED))
    return (
        update(entry)
        .where(in_campaign(entry), in_campaign(session), session.c.closed_at.is_not(None))
        .where(session.c.public_seed.is_(None), entry.c.play_session == session.c.number)
        .where(entry.c.index >= session.c.first_index, or_(*from_a_seed))
        .values(dice_source=DiceSource.ABANDONED.value)
    )


_FORGET_DRAWS = Statement(delete(tables.draw_count).where(in_campaign(tables.draw_count)))
_AFTERWARDS = {
    "marks": Statement(patch_rows(tables.entry, MARKS)),
    "opened": Statement(insert_rows(tables.play_session)),
    "amended": Statement(patch_rows(tables.play_session, ("closed_at", "public_seed", "title"))),
    "abandoned": Statement(_abandoning()),
}


class Ledger:
    """Takes entries in order, applies each to the head and the state, and keeps the rows until `flush`."""

    def __init__(self, head: Head, state: State) -> None:
        self.start_at(head)
        self.state = state
        self._rows: defaultdict[str, dict[Any, Columns]] = defaultdict(dict)
        """For each statement, by whatever makes a row the same as an earlier one."""
        self._settings_changed = False
        self._names_changed = False
        self._things_changed = False
        self._has_only_plain_kinds = True

    def start_at(self, head: Head) -> None:
        """Names the head that the first entry will follow."""
        self.head, self._taken_through = head, head.tree.copy()

    def add(
        self,
        entry: LogEntry,
        written: Written,
        chance: Fraction | None = None,
        summaries: Phrase | None = None,
    ) -> EntryRow:
        """The state must hold the characters, the encounter and the things that the entry changes."""
        facts = entry.data.facts()
        self._has_only_plain_kinds &= entry.kind in PLAIN_KINDS
        self._follow(entry)
        felled = 0 if is_plain(self.state, entry, facts) else self._apply(entry, facts)
        self.head.time = entry.time
        nodes = self.head.tree.append(written.leaf)
        summaries = summaries or summaries_of(entry.data)
        columns = entry_columns(entry, facts, summaries, written, nodes, self.head, self.state, chance)
        columns["felled"] = felled
        self._rows["entries"][entry.index] = columns
        for mention in mention_columns(entry, facts, self.head):
            self._rows["mentions"][entry.index, mention["character_id"]] = mention
        row = NewRow._make(_OF_ROW(columns))
        row.data, row.summaries = entry.data, summaries
        return row

    def count_draws(self, entropy: str, draws: dict[Lane, int]) -> None:
        self._keep("draws", entropy, entropy=entropy, public=draws[Lane.PUBLIC], hidden=draws[Lane.HIDDEN])

    def remember(self, caller: str, key: str, done: StoredResult) -> None:
        self._rows["requests"][key] = {"caller": caller, "key": key, **done._asdict()}

    def take_rows(self) -> dict[str, list[Columns]]:
        """Returns the rows that are kept, by their statement, and forgets them."""
        for row in self._rows.get("encounters", {}).values():
            row["state"] = row["state"].model_dump_json()  # Once, however many entries changed it.
        rows = {name: list(kept.values()) for name, kept in self._rows.items()}
        self._rows.clear()
        return rows

    def take_write(self, preconditions: Preconditions | None = None) -> UnsavedWrite:
        """Returns all that was added since the last call, for `append`."""
        before, self._taken_through = self._taken_through, self.head.tree.copy()
        return UnsavedWrite(before, self.head, self.take_rows(), preconditions)

    def only_grew(self) -> bool:
        """Returns whether the entries have done nothing but grow the log."""
        return self._has_only_plain_kinds and not self._things_changed and self._rows.keys() <= PLAIN_ROWS

    async def flush(self, db: Executor) -> None:
        """The campaign's lock must be held. The number of statements does not grow with that of entries."""
        if not self.only_grew():
            self.head.last_change = self.head.tree.root()
        write = self.take_write()
        head, rows = write.after, write.rows
        if "opened" in rows:
            await db.run(_FORGET_DRAWS, campaign=head.campaign_id)
        await append(db, write)
        for name, statement in _AFTERWARDS.items():
            if name in rows:
                await db.run(statement, campaign=head.campaign_id, rows=as_json(rows[name]))
        if "settled" in rows:
            await settle_requests(db, head.campaign_id, head.play_session)
        if self._names_changed and "characters" in rows:
            self._names_changed = False
            self.head.namesakes = await update_namesakes(db, head.campaign_id, head.namesakes)
        if self._things_changed:
            self._things_changed = False
            await save_things(db, head.campaign_id, self.state.things)
        if self._settings_changed:
            self._settings_changed = False
            await save_settings(db, head.campaign_id, self.state.settings)

    async def flush_imported(self, db: Executor) -> None:
        """A log can verify and still hold what no request could have put there, such as a NUL."""
        try:
            await self.flush(db)
        except (DataError, IntegrityError):
            raise InvalidInput(_UNSTORABLE, index=self.head.tree.size) from None

    def _keep(self, statement: str, identity: Any, /, **columns: Any) -> None:
        self._rows[statement].setdefault(identity, {"campaign_id": self.head.campaign_id}).update(columns)

    def _mark(self, index: int, **marks: Any) -> None:
        self._keep("marks", index, index=index, **marks)

    def _follow(self, entry: LogEntry) -> None:
        """What the entry means for the head, for play sessions and for earlier entries."""
        head = self.head
        match entry.data:
            case CheckDetail(answers=int()):
                self._keep("settled", None)
            case Rerollable(rerolls=first) | FollowUpDetail(rerolls=first):
                if first is not None:
                    self._mark(first, rerolled_by=entry.index)
            case PlaySessionOpenedDetail() as opened:
                head.play_session, head.chosen, head.entropy = opened.number, opened.chosen, ""
                first_index = 0 if opened.number == 1 else entry.index
                columns = dict(opened, first_index=first_index, opened_at=entry.time)
                self._keep("opened", opened.number, **columns)
                self._keep("settled", None)
            case PlaySessionClosedDetail(number=number, public_seed=seed):
                self._keep("amended", number, number=number, closed_at=entry.time, public_seed=seed)
            case CampaignImportedDetail():
                self._keep("amended", head.play_session, number=head.play_session, closed_at=entry.time)
                self._keep("abandoned", None)
            case PlaySessionRenamedDetail(number=number, title=title):
                self._keep("amended", number, number=number, title=title)
            case DiceCutDetail(entropy=entropy):
                head.entropy = entropy
            case CampaignUpdatedDetail():
                self._settings_changed = True
            case VoidedDetail(index=target):
                self._mark(target, voided=True, voided_by=entry.index, void_audience=entry.audience)
                self._keep("settled", None)
            case RevealedDetail(index=target, body=body):
                self._mark(target, audience=None)
                if body["kind"] == EntryKind.VOIDED:
                    self._mark(body["data"]["index"], void_audience=None)

    def _apply(self, entry: LogEntry, facts: Facts) -> int:
        """Applies an entry to the state, and returns how many it felled."""
        standing = self._note_effects(entry, facts)
        self._names_changed |= self._may_change_names(entry, facts)
        self._things_changed |= bool(facts.things)
        self._project(apply(self.state, entry, facts), entry.index)
        return len(standing - self._standing(standing))

    def _note_effects(self, entry: LogEntry, facts: Facts) -> set[str]:
        """Returns those whom an entry, not yet applied, could fell."""
        if any(each.removed_conditions for each in facts.effects):
            self._keep("settled", None)
        struck = {each.character.id for each in facts.effects} if facts.dealt else set()
        return self._standing(struck - {facts.actor_id} if isinstance(entry.data, Played) else struck)

    def _may_change_names(self, entry: LogEntry, facts: Facts) -> bool:
        """Returns whether an entry, not yet applied, could change who has which name or who is hidden."""
        for named in facts.named if entry.audience is None else ():
            if (each := self.state.characters.get(named.id)) and each.exposure is Exposure.HIDDEN:
                return True
        return entry.kind in _NAMING

    def _standing(self, ids: set[str]) -> set[str]:
        return {each for each in ids if not self.state.characters[each].is_down(self.state.settings)}

    def _project(self, changes: Changes, index: int) -> None:
        for earlier, waits in changes.pending.items():
            self._mark(earlier, pending=waits)
        for character_id in changes.characters:
            columns = character_columns(self.state.characters[character_id])
            self._keep("pasts", (character_id, index), id=character_id, index=index, state=columns["state"])
            self._keep("characters", character_id, **columns)
        for encounter_id in changes.encounters:
            encounter = self.state.encounters[encounter_id]
            created = self._rows["encounters"].get(encounter_id, {}).get("created", index)
            columns = {"created": created, "ended": encounter.ended, "state": encounter}
            self._keep("encounters", encounter_id, id=encounter_id, **columns)
