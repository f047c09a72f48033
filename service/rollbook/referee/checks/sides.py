"""Preparing a check. Rolls and odds both start here, so that the two cannot disagree."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rollbook.base.errors import InvalidInput, RuleViolation, at
from rollbook.base.language import Phrase
from rollbook.base.shapes import Id, Input, Shape
from rollbook.campaign.access import Visibility
from rollbook.campaign.details.rolls import own_part
from rollbook.campaign.kinds import ROLLS, USES, EntryKind
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.checks import CheckRequest, Scene
from rollbook.games.framework.sheets import SecretSheet
from rollbook.referee.forms import read_input
from rollbook.referee.history import Latest, Past
from rollbook.referee.inputs import CheckInput
from rollbook.referee.situation import Situation

_NO_CHECK = Phrase("Say what to check.", "Укажите, что проверять.")
_EMPTY_SIDE = Phrase("A side needs a character, a check, or both.", "Стороне нужен персонаж или проверка.")
_CANNOT_RESIST = Phrase(
    "{name} cannot resist this check unless the GM says how. Ask the GM to roll it.",
    "{name}: как сопротивляться этой проверке, решает ведущий. Попросите его сделать бросок.",
)
_NOT_ALONE = Phrase(
    "Only one character's own, unopposed check can be carried over.",
    "Перенести можно только собственную проверку одного персонажа, и не во встречную.",
)
_NONE_TO_CARRY = Phrase(
    "{name} has no rolled check in this play session to carry over.",
    "{name}: в этой игровой встрече нет проверки с броском, которую можно перенести.",
)
_NOT_LATEST = Phrase(
    "Only the latest rolled check of {name} carries over: entry {index}.",
    "{name}: переносится только последняя проверка с броском, запись {index}.",
)


_FOLLOWS_ALONE = Phrase(
    "This check follows an earlier one, so one character makes it, unasked and unopposed.",
    "Эта проверка продолжает предыдущую: её делает один персонаж, не по просьбе и не во встречной.",
)
FOLLOWS_BLIND = Phrase("A blind check cannot be followed.", "Проверку вслепую нельзя продолжить.")
_ROLLED_SINCE = Phrase(
    "The latest roll with {name} in it is entry {index}, which this check cannot follow.",
    "{name}: последний бросок с участием персонажа — запись {index}, а её эта проверка продолжить не может.",
)
_FOUGHT = (*sorted(USES), EntryKind.OPPOSED_CHECK)
_BLIND_CHANGE = Phrase(
    "This check's outcome can change its character, which would give it away. It can be private, but "
    "not blind.",
    "Исход этой проверки может изменить персонажа и тем выдаст себя. Её можно бросить приватно, но "
    "не вслепую.",
)


class SideInput(Input):
    """A side has a character, or a check that carries its own numbers, or both."""

    character_id: Id | None = None
    """The character that makes the check."""
    check: CheckInput | None = None
    """What it checks. A passive side's can follow from the active side's."""


@dataclass(slots=True)
class Side:
    character: CharacterState | None
    request: CheckRequest | None
    against: CharacterState | None
    carried: Past | None
    followed: Past | None = None
    forced: bool = False

    @property
    def carries_unseen(self) -> bool:
        """Tells whether it carries over a check that is sealed to the verifier."""
        return bool(self.request and self.request.carries is not None and not self.carried)

    @property
    def characters(self) -> list[CharacterState]:
        own = [self.character] if self.character else []
        return [*own, self.against] if self.against else own

    @property
    def recorded(self) -> dict[str, Any]:
        """Returns the fields that an entry keeps of it."""
        return {
            "actor": self.character.named if self.character else None,
            "against": self.against.named if self.against else None,
            "request": self.request,
        }

    def prepare(self, situation: Situation, active: Shape | None = None) -> Shape:
        """Returns all that the rules need. `active` is that of the side which this one resists."""
        if self.carries_unseen:
            raise SecretSheet
        actor = situation.actor(self.character) if self.character else None
        scene = Scene(
            situation.setup,
            situation.actor(self.against) if self.against else None,
            self.carried.entry.data.facts().total if self.carried else None,
            own_part(self.followed.entry.data, actor.id if actor else None) if self.followed else None,
            self.forced,
        )
        if active is None and self.request is None:
            raise InvalidInput(_NO_CHECK, "check")
        if actor is None and self.request is None:
            raise InvalidInput(_EMPTY_SIDE)
        with at(f"check.{situation.game.id}" if self.request else "check"):
            if active is None:
                return situation.game.checks.prepare(actor, self.request, scene)
            return situation.game.checks.prepare_passive(active, actor, self.request, scene)


def read_side(
    situation: Situation, character_id: str | None, check: CheckInput | None, *, alone: bool = True
) -> Side:
    character = None if character_id is None else situation.character(character_id)
    return side_for(situation, character, check, alone=alone)


def side_for(
    situation: Situation, character: CharacterState | None, check: CheckInput | None, *, alone: bool = True
) -> Side:
    """Finds what a check names. Only one that is rolled `alone` can carry an earlier one over."""
    request: CheckRequest | None = read_input(situation, check, character, "check") if check else None
    against = carried = None
    if request and request.against is not None:
        against = situation.character(request.against, f"check.{situation.game.id}.againstId")
    if request and request.carries is not None:
        with at(f"check.{situation.game.id}.carryFrom"):
            if character is None or not alone:
                raise InvalidInput(_NOT_ALONE)
            carried = situation.unless_sealed(
                partial(_carried, situation, character, request.carries), lambda _: None
            )
    followed = None
    if request and situation.game.files.follows(request, situation.setup):
        if character is None or not alone:
            raise InvalidInput(_FOLLOWS_ALONE, f"check.{situation.game.id}")
        followed = _followed(situation, character)
    return Side(character, request, against, carried, followed)


def _followed(situation: Situation, character: CharacterState) -> Past | None:
    """Returns the character's latest roll, unless that is blind or has been followed already.

    An attack or an opposed check ends the time for following, on whichever side of it the character was.
    """
    latest = situation.history.latest(Latest(ROLLS, actor_id=character.id, this_session=True))
    if latest is None or any(each.entry.kind in ROLLS for each in situation.history.referring_to(latest)):
        return None
    fought = Latest(_FOUGHT, participant_id=character.id, rolled=True, this_session=True)
    if situation.version > 2 and (later := situation.history.latest(fought) or 0) > latest:
        raise RuleViolation(_ROLLED_SINCE, "check", name=character.name, index=later)
    past = situation.entry(latest)
    if past.audience == ():
        raise RuleViolation(FOLLOWS_BLIND, "check")
    return past


def _carried(situation: Situation, character: CharacterState, index: int) -> Past:
    situation.history.entry(index)  # A verifier stops here if it is sealed.
    latest = situation.history.latest(
        Latest((EntryKind.CHECK,), actor_id=character.id, rolled=True, this_session=True)
    )
    if latest != index:
        raise RuleViolation(
            _NONE_TO_CARRY if latest is None else _NOT_LATEST, name=character.name, index=latest
        )
    return situation.entry(index)


def _prepare_discreetly(situation: Situation, side: Side, active: Shape | None) -> Shape:
    """Prepares a side. A refusal that comes of a sheet which the member may not see tells nothing of it."""
    try:
        return side.prepare(situation, active)
    except InvalidInput:
        if side.character is None or situation.viewer.sees_sheet(side.character):
            raise
    with suppress(SecretSheet):
        side.prepare(replace(situation, only_seen=True), active)
    raise InvalidInput(_CANNOT_RESIST, "check", name=side.character.name)


def prepare_opposed(
    situation: Situation,
    active: SideInput,
    passive: SideInput,
    vet: Callable[[Side, bool], None] | None = None,
) -> list[tuple[Side, Shape]]:
    """Returns both sides with their givens. `vet(side, is_active)` is called before its sheet is read."""
    prepared: list[tuple[Side, Shape]] = []

    def prepare(name: str, asked: SideInput) -> None:
        side = read_side(situation, asked.character_id, asked.check, alone=False)
        if vet:
            vet(side, not prepared)
        resisted = prepared[0][1] if prepared else None
        given = situation.playable(
            lambda: _prepare_discreetly(situation, side, resisted), lambda told: getattr(told, name).given
        )
        prepared.append((side, given))

    for name, asked in ("active", active), ("passive", passive):
        with at(name):
            prepare(name, asked)
    return prepared


def require_not_blind(situation: Situation, given: Shape, visibility: Visibility) -> None:
    if visibility is Visibility.BLIND and situation.game.vitals.can_change(given):
        raise RuleViolation(_BLIND_CHANGE, "visibility")
