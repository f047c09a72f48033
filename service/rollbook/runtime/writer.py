"""A write under the campaign's lock: it draws the dice and appends the entries."""

import secrets
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from rollbook.audit.seals import SALT_BYTES, in_the_open, under_seal
from rollbook.audit.seeds import DiceStream, commitment, lane_seed
from rollbook.dice.source import TableDice, TypedFaces
from rollbook.errors import Conflict, Forbidden, RuleViolation
from rollbook.log.access import Audience
from rollbook.log.details.base import Detail
from rollbook.log.entry import Draw, Lane, LogEntry, log_time
from rollbook.log.state import CharacterState, Exposure
from rollbook.referee.inputs import Rolling
from rollbook.runtime.reader import Reader
from rollbook.runtime.tokens import new_token, token_hash
from rollbook.store import members
from rollbook.store.entries import EntryRow
from rollbook.store.ledger import Ledger


class Writer:
    """Once `dice` has given a face, nothing may be refused: an error would show a future roll for free."""

    def __init__(self, reader: Reader, draws: dict[Lane, int]) -> None:
        self.reader = reader
        self.viewer = reader.viewer
        self.state = reader.state
        self.ledger = Ledger(reader.head, reader.state)
        self.rows: list[EntryRow] = []
        self.subject: str | None = None
        """The member or webhook that the write is about."""
        self.token: str | None = None
        self._draws = draws
        self._entropy = reader.head.entropy
        self._typed = TypedFaces((), first_roll_only=False)

    @cached_property
    def ruled(self) -> dict[str, Any]:
        """What every entry that the system's rules played begins with."""
        return {"system": self.reader.game.id, "rules_version": self.reader.game.version}

    async def own_character(self, character_id: str, field: str = "characterId") -> CharacterState:
        character = await self.reader.character(character_id, field)
        self.require_control(character, field)
        return character

    def require_control(self, character: CharacterState, field: str) -> None:
        if not self.viewer.controls(character):
            raise Forbidden(f"{character.name} is not your character. Its owner or a GM may do that.", field)

    def bring_into_play(self, character: CharacterState, audience: Audience, field: str) -> None:
        if character.archived:
            raise RuleViolation(f"{character.name} is archived. Bring it back first.", field)
        self.name_in_entry(character, audience, field)

    def name_in_entry(self, character: CharacterState, audience: Audience, field: str) -> None:
        if audience is None and character.exposure is Exposure.HIDDEN and not self.viewer.is_gm:
            raise Forbidden(f"{character.name} is hidden, and only a GM may name it in public.", field)

    def require_commitment(self, seen: str | None) -> None:
        if seen is not None and seen.lower() != commitment(lane_seed(self.reader.head.master, Lane.PUBLIC)):
            raise Conflict("That is not the open play session's commitment. Read it again.", "commitment")

    def take_dice_from(self, request: Rolling) -> None:
        self.require_commitment(request.commitment)
        if request.entropy is not None:
            if self.viewer.is_gm:
                raise Forbidden("A GM may know the seed, and so may not choose the entropy.", "entropy")
            self._entropy = request.entropy
        if request.faces:
            if not self.viewer.is_gm and not self.reader.settings.physical_dice:
                raise Forbidden("This campaign does not let players type in physical dice.", "faces")
            self._typed = TypedFaces(request.faces, first_roll_only=not self.viewer.is_gm)

    def dice(self, audience: Audience = None) -> TableDice:
        """For the next entry, which must be recorded with the same audience."""
        draw = self._next_draw(audience)
        return TableDice(self._typed, DiceStream(lane_seed(self.reader.head.master, draw.lane), draw).face)

    def record(self, detail: Detail, audience: Audience = None, dice: TableDice | None = None) -> int:
        """Appends an entry and applies it to the state. Returns its index."""
        head, draw = self.reader.head, None
        if dice and len(dice.drawn) > dice.physical:
            draw = self._next_draw(audience)
            self._draws[draw.lane] += 1
            self.ledger.count_draws(self._entropy, self._draws)
        entry = LogEntry(
            index=head.tree.size,
            time=max(log_time(datetime.now(UTC)), head.time),
            member=self.viewer.member_id,
            data=detail,
            dice=tuple(dice.drawn) if dice else (),
            physical=dice.physical if dice else 0,
            draw=draw,
            audience=audience,
        )
        written = (
            in_the_open(entry) if audience is None else under_seal(entry, secrets.token_bytes(SALT_BYTES))
        )
        self.rows.append(self.ledger.add(entry, written))
        return entry.index

    async def issue_token(self, member_id: str) -> None:
        self.subject, self.token = member_id, new_token(self.reader.campaign_id)
        await members.add_token(self.reader.db, self.reader.campaign_id, member_id, token_hash(self.token))

    async def save(self) -> None:
        """Saves all that was recorded."""
        self._typed.finish()
        await self.ledger.flush(self.reader.db)

    def _next_draw(self, audience: Audience) -> Draw:
        lane = Lane.of(audience)
        return Draw(lane, self._entropy, self._draws[lane])
