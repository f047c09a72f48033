"""Preparing a check. Rolls and odds both start here, so that the two cannot disagree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from rollbook.errors import InvalidInput, RuleViolation, at
from rollbook.log.kinds import EntryKind
from rollbook.log.state import CharacterState
from rollbook.referee.inputs import CheckInput
from rollbook.rules.checks import CheckRequest, Scene
from rollbook.rules.sheets import Actor
from rollbook.runtime.reader import Reader
from rollbook.shapes import Id, Input, Shape
from rollbook.store.entries import EntryRow
from rollbook.store.searches import Criteria

AsActor = Callable[[CharacterState], Actor[Any]]
"""A roll may use any sheet, since its entry shows what it used; odds only those that the caller may see."""


class SideInput(Input):
    """A side has a character, or a check that carries its own numbers, or both."""

    character_id: Id | None = None
    """The character."""
    check: CheckInput | None = None
    """What it checks. A passive side's can follow from the active side's."""


@dataclass(frozen=True, slots=True)
class Side:
    character: CharacterState | None
    request: CheckRequest | None
    against: CharacterState | None
    carried: EntryRow | None

    @property
    def characters(self) -> list[CharacterState]:
        return [each for each in (self.character, self.against) if each]

    @property
    def recorded(self) -> dict[str, Any]:
        """What an entry keeps of it."""
        return {
            "actor": self.character.named if self.character else None,
            "against": self.against.named if self.against else None,
            "request": self.request,
        }

    def prepare(self, reader: Reader, as_actor: AsActor, active: Shape | None = None) -> Shape:
        """`active` is the given of the side that this one resists."""
        actor = as_actor(self.character) if self.character else None
        scene = Scene(
            reader.settings.house,
            as_actor(self.against) if self.against else None,
            self.carried.total if self.carried else None,
        )
        if active is None and self.request is None:
            raise InvalidInput("Say what to check.", "check")
        if actor is None and self.request is None:
            raise InvalidInput("A side needs a character, a check, or both.")
        with at(f"check.{reader.game.id}" if self.request else "check"):
            if active is None:
                return reader.game.checks.prepare(actor, self.request, scene)
            return reader.game.checks.prepare_passive(active, actor, self.request, scene)


async def load_side(
    reader: Reader, character_id: str | None, check: CheckInput | None, *, alone: bool = True
) -> Side:
    """Only a check that is rolled `alone` can carry an earlier one over."""
    request: CheckRequest | None = check.of(reader.game, "check") if check else None
    character = None if character_id is None else await reader.character(character_id)
    against = carried = None
    if request and request.against is not None:
        against = await reader.character(request.against, f"check.{reader.game.id}.againstId")
    if request and request.carries is not None:
        with at(f"check.{reader.game.id}.carryFrom"):
            if character is None or not alone:
                raise InvalidInput("Only one character's own, unopposed check can be carried over.")
            carried = await _carried(reader, character, request.carries)
    return Side(character, request, against, carried)


async def _carried(reader: Reader, character: CharacterState, index: int) -> EntryRow:
    rolled_checks = Criteria(
        kinds=(EntryKind.CHECK,),
        actor_id=character.id,
        play_session=reader.head.play_session,
        rolled=True,
        voided=False,
    )
    latest = await reader.search(rolled_checks).newest(reader.db)
    if latest is None:
        raise RuleViolation(f"{character.name} has no rolled check in this play session to carry over.")
    if latest.index != index:
        raise RuleViolation(
            f"Only the latest rolled check of {character.name} carries over: entry {latest.index}."
        )
    return latest


async def prepare_opposed(
    reader: Reader,
    active: SideInput,
    passive: SideInput,
    as_actor: AsActor,
    vet: Callable[[Side, bool], None] | None = None,
) -> list[tuple[Side, Shape]]:
    """Both sides with their givens. `vet(side, is_active)` is called before that side's sheet is read."""
    prepared: list[tuple[Side, Shape]] = []
    for name, asked in ("active", active), ("passive", passive):
        with at(name):
            side = await load_side(reader, asked.character_id, asked.check, alone=False)
            if vet:
                vet(side, not prepared)
            prepared.append((side, side.prepare(reader, as_actor, prepared[0][1] if prepared else None)))
    return prepared
