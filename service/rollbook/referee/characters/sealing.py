"""Adjustments that the others must not notice. One that they could is refused."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rollbook.base.errors import InvalidInput, RuleViolation
from rollbook.base.language import Phrase
from rollbook.campaign.access import Visibility, change_audience, owner_only, sheet_audience
from rollbook.campaign.changes import apply_effect
from rollbook.campaign.details.characters import CharacterAdjustedDetail
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.vitals import Change, ConditionTerms
from rollbook.referee.effects.conditions import MOST_CONDITIONS, TOO_MANY
from rollbook.referee.effects.consequences import among
from rollbook.referee.interpreter.sequels import after_changes
from rollbook.referee.permissions import GM, require_role
from rollbook.referee.situation import Situation

Sealed = dict[tuple[str, ...], LoggedEffect]
"""Changes of sealed conditions, by who may read them besides the GMs."""

_BLIND = Phrase("keep a change from a character's owner", "скрыть изменение от владельца персонажа")
_HAS_RULES = Phrase(
    '"{name}" would show in rolls, turns or life, so it cannot be sealed. A sealed condition has only '
    "a value, and a name that the game has no rules for.",
    "Состояние «{name}» сказалось бы на бросках, ходах или жизни, и скрыть его нельзя. У скрытого состояния "
    "есть только значение и название, для которого в игре нет правил.",
)
_COUNTS_ROUNDS = Phrase(
    '"{name}" cannot be sealed with rounds, since turns count them for all to see. Give it without rounds, '
    "and take it away when they are up.",
    "Состояние «{name}» нельзя скрыть со сроком: раунды отсчитываются у всех на виду. Дайте его без срока "
    "и снимите, когда он выйдет.",
)
_READABLE = Phrase(
    "Others can read what this changes of {name}, so it cannot be sealed.",
    "{name}: другие увидели бы это изменение, и скрыть его нельзя.",
)


def readers(
    situation: Situation, character: CharacterState, visibility: Visibility | None
) -> tuple[str, ...] | None:
    """Returns who may read an adjustment besides the GMs, or None if it is not to be sealed."""
    if visibility is Visibility.BLIND:
        require_role(situation.viewer, GM, _BLIND, "visibility")
        return ()
    return owner_only(character) if visibility is Visibility.PRIVATE else None


def sealed_effect(
    situation: Situation, character: CharacterState, given: Sequence[ConditionTerms], taken: Sequence[str]
) -> LoggedEffect:
    """Returns the giving and taking of sealed conditions, whichever of them the character has."""
    known = {each.key for each in situation.settings.conditions if each.has_rules}
    for each in given:
        if each.name in known or each.modifier or each.each_turn:
            raise RuleViolation(_HAS_RULES, "visibility", name=each.name)
        if each.rounds:
            raise RuleViolation(_COUNTS_ROUNDS, "visibility", name=each.name)
    terms = (
        situation.with_zero(ConditionTerms(name=each.name, given_at=0, value=each.value)) for each in given
    )
    return LoggedEffect(
        character=character.named,
        added_conditions=tuple(dict.fromkeys(each.name for each in given)),
        removed_conditions=tuple(taken),
        new_terms=tuple(each for each in terms if each.value is not None),
    )


def part_sealed(
    situation: Situation, character: CharacterState, change: Change, audience: tuple[str, ...] | None
) -> tuple[Sealed, Change]:
    """Returns what a change does to sealed conditions, and the rest. One goes as secretly as it came."""
    held, taken = situation.viewer.sealed_conditions(character), defaultdict[tuple[str, ...], list[str]](list)
    for each in among(held, change.removed_conditions):
        if audience == () and each.audience:
            raise RuleViolation(_READABLE, "visibility", name=character.name)
        taken[each.audience].append(each.name)
    sealed = {its: sealed_effect(situation, character, (), names) for its, names in taken.items()}
    if taken or audience is not None:
        change = replace(change, removed_conditions=among(character.conditions, change.removed_conditions))
    if audience is not None and (change.added_conditions or (change.is_empty and not sealed)):
        if len(held) + len(change.added_conditions) > MOST_CONDITIONS:
            raise InvalidInput(TOO_MANY, "conditions", most=MOST_CONDITIONS)
        sealed[audience] = sealed_effect(
            situation, character, change.condition_terms, taken.get(audience, ())
        )
        change = replace(change, added_conditions=(), condition_terms=())
    return sealed, change


def require_unnoticed(
    situation: Situation,
    character: CharacterState,
    adjusted: CharacterAdjustedDetail,
    audience: tuple[str, ...],
) -> None:
    """Refuses a change that others could read, or that downs or raises the character or sets anything off."""
    [effect] = adjusted.effects

    def is_noticed() -> bool:
        after = apply_effect(character, effect, situation.settings)
        if effect.removed_conditions or after.is_down(situation.settings) != character.is_down(
            situation.settings
        ):
            return True
        state = replace(situation.state, characters=situation.state.characters | {character.id: after})
        entry = LogEntry(
            situation.history.next_index(), "", situation.viewer.member_id, adjusted, audience=audience
        )
        sequel = next(after_changes(replace(situation, state=state), character, [entry]), None)
        return sequel is not None and not sequel.is_withheld

    if sheet_audience(character) != audience or (
        change_audience(character) is None and situation.unless_sealed(is_noticed, lambda _: False)
    ):
        raise RuleViolation(_READABLE, "visibility", name=character.name)
