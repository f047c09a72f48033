"""Who sees a roll, and refusing to name a hidden character in public unless the request says so."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rollbook.base.errors import Forbidden, WouldReveal
from rollbook.base.language import AND, Phrase
from rollbook.campaign.access import Audience, Visibility
from rollbook.campaign.state import CharacterState
from rollbook.referee.inputs import Revealing
from rollbook.referee.situation import Prepared, Ruling, Situation

T = TypeVar("T")

_ONLY_A_GM = Phrase(
    "{name} is hidden, and only a GM may name it in public.",
    "{name}: персонаж скрыт, и назвать его открыто может только ведущий.",
)
_WOULD_REVEAL = Phrase(
    'This would tell everybody of {names}, for good. If you mean that, confirm with "reveal".',
    "Так все узнают скрытое, и это не отменить: {names}. Подтвердите словом «раскрыть» (reveal).",
)


def begin(
    situation: Situation, rule: Callable[[Situation, T], Ruling], request: T
) -> tuple[Ruling, Prepared]:
    """Starts a write's rule, and returns it with its first entry, or refuses what would reveal unasked.

    That refusal comes after all others, so it names everybody, and `reveal` is all that the request lacks.
    """
    situation.reveal = isinstance(request, Revealing) and request.reveal
    ruling = rule(situation, request)
    first = next(ruling)
    if situation.hidden_names and not situation.reveal:
        raise WouldReveal(_WOULD_REVEAL, "reveal", names=AND.join(dict.fromkeys(situation.hidden_names)))
    return ruling, first


def name_in_entry(situation: Situation, character: CharacterState, audience: Audience, field: str) -> None:
    """Notes a hidden character that a public entry names. A rule calls it before its first entry."""
    if audience is None and character.has_no_public_name:
        if not situation.viewer.is_gm:
            raise Forbidden(_ONLY_A_GM, field, name=character.name)
        situation.hidden_names.append(character.name)


def visibility_for(
    situation: Situation, asked: Visibility | None, named: Iterable[CharacterState]
) -> Visibility:
    """Returns what was asked. By default a roll is public, unless that would reveal a character unasked."""
    if asked:
        return asked
    sealed = not situation.reveal and any(each.has_no_public_name for each in named)
    return Visibility.PRIVATE if sealed else Visibility.PUBLIC


def no_wider_than(situation: Situation, limit: Visibility, asked: Visibility | None) -> Visibility | None:
    """Returns the more secret of the two, for a roll that answers, follows or repeats another entry."""
    if situation.version < 3:
        return limit
    return asked if limit is Visibility.PUBLIC or asked is Visibility.BLIND else limit
