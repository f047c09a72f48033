"""Changing life, conditions and resources by hand."""

from collections import defaultdict
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from rollbook.base.errors import InvalidInput, RuleViolation
from rollbook.base.language import Phrase
from rollbook.base.shapes import Int, Name
from rollbook.campaign.access import Audience, Visibility, sheet_audience
from rollbook.campaign.changes import apply_effect
from rollbook.campaign.details.characters import CharacterAdjustedDetail, Vitals
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.intents import intent_of
from rollbook.campaign.state import CharacterState, Exposure
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.vitals import Change, ConditionTerms
from rollbook.referee.characters.changes import Versioned, current
from rollbook.referee.characters.sealing import part_sealed, readers, require_unnoticed, sealed_effect
from rollbook.referee.effects.conditions import (
    MOST_CONDITIONS,
    Conditions,
    condition_key,
    giving,
    input_for,
    read_conditions,
)
from rollbook.referee.effects.consequences import NO_LIFE, among, by_audience, real_effect
from rollbook.referee.effects.resources import ResourceInput, Resources, by_hand, require_only_spending
from rollbook.referee.inputs import Tags
from rollbook.referee.interpreter.changes import HEALING
from rollbook.referee.interpreter.sequels import after_changes
from rollbook.referee.interpreter.stage import game_with_abilities, load_involved
from rollbook.referee.permissions import own_character
from rollbook.referee.situation import Ruling, Situation, whereabouts, without_dice
from rollbook.referee.ways_back import Again, Unfounded, carried_on, way_back

Names = Annotated[tuple[Name, ...], Field(max_length=MOST_CONDITIONS)]
_BOTH_LIVES = Phrase(
    "Give a change of life or a new life, not both.", "Укажите либо изменение жизни, либо новое значение."
)
_BOTH_WAYS = Phrase(
    "A condition cannot be both added and removed.", "Состояние нельзя одновременно наложить и снять."
)
_NOT_HEALED = Phrase(
    '{name} gains no life while "{condition}" holds. To bring them back, first remove it: "-{condition}".',
    "{name}: жизнь не прибавляется, пока действует «{condition}». Чтобы оживить персонажа, сначала снимите "
    "это состояние: «-{condition}».",
)


class AdjustCharacterInput(Versioned):
    """Damage, healing, conditions and resources. Give `lifeChange` or `setLife`, not both."""

    life_change: Int | None = None
    """The life to add, which is negative for damage. Healing stops at `maxLife`."""
    set_life: Int | None = None
    """The life to leave it with, up to `maxLife`."""
    add_conditions: Names = ()
    """`unconscious` and `dead`, in either language, put it down; any other text is only noted."""
    remove_conditions: Names = ()
    """The conditions that it loses."""
    resources: Resources = ()
    """Changes of its resources."""
    conditions: Conditions = ()
    """Conditions that last some rounds, modify its rolls or change its life each turn."""
    tags: Tags = ()
    """Words to find the entry by."""
    visibility: Visibility | None = None
    """Seals it, and the conditions that it gives: PRIVATE for the GMs and the owner, BLIND for the GMs alone.

    It is refused if others could notice. By default each part is as secret as what it changes.
    """


def adjust_character(situation: Situation, request: AdjustCharacterInput) -> Ruling:
    """Records damage, healing, conditions and resources by hand.

    If it is not open, its resources and `setLife` go into an entry that is sealed as its sheet is.
    """
    character = current(situation, request)
    limit = readers(situation, character, request.visibility)
    sealed, change = part_sealed(situation, character, _meant(situation, character, request), limit)
    parts = [(audience, each) for audience, [each] in by_audience(character, [change])]
    parts = parts if limit is None else [(limit, change)]
    parts = [part for part in parts if not part[1].is_empty] or ([] if sealed else parts[:1])
    place = whereabouts(situation.encounter_of(character))
    load_involved(situation, [character.id])
    if limit is not None and parts:
        require_unnoticed(situation, character, _adjustment(situation, character, change), limit)
    for its, effect in sealed.items():
        yield without_dice(_of_sealed(situation, effect, label=request.label, tags=request.tags), its)
    if sealed and limit is None:
        request = request.but(label=None, tags=())
    follows = None
    for audience, part in parts:
        # A label that explains a secret change is secret too.
        labels = {"label": request.label, "tags": request.tags} if audience == parts[-1][0] else {}
        adjusted = _adjustment(situation, situation.state.characters[character.id], part, **labels, **place)
        before = situation.state.characters[character.id]
        entry = yield without_dice(adjusted.but(follows=follows), audience)
        yield from after_changes(situation, before, [entry])
        follows = entry.index


def _meant(situation: Situation, character: CharacterState, request: AdjustCharacterInput) -> Change:
    life = request.life_change or 0
    if request.life_change is not None and request.set_life is not None:
        raise InvalidInput(_BOTH_LIVES, "setLife")
    if (life or request.set_life is not None) and not situation.settings.has_life:
        raise RuleViolation(NO_LIFE, "lifeChange" if life else "setLife")
    terms = read_conditions(
        situation, request.conditions, character, lambda told: intent_of(told.effects[0]).condition_terms
    )
    plain = [
        ConditionTerms(name=condition_key(situation, each), given_at=0) for each in request.add_conditions
    ]
    removed = [condition_key(situation, each) for each in request.remove_conditions]
    if among([*plain, *terms], removed):
        raise InvalidInput(_BOTH_WAYS, "removeConditions")
    # A condition that 1.0.0 kept under a Russian name goes by any of its names.
    removed += [
        *request.remove_conditions,
        *(each for each in character.conditions if condition_key(situation, each) in removed),
    ]
    kept = character.but(
        conditions=tuple(each for each in character.conditions if not among([each], removed))
    )
    _require_alive(situation, kept, request)
    given = giving(situation, kept, [*plain, *terms], "conditions" if terms else "addConditions")
    resources = by_hand(situation, character, request.resources)
    require_only_spending(situation, character, resources)
    return replace(
        resources,
        life_change=life,
        set_life=request.set_life,
        added_conditions=given.added_conditions,
        removed_conditions=removed,
        condition_terms=given.condition_terms,
        per_giving=given.per_giving,
    )


def _require_alive(situation: Situation, character: CharacterState, request: AdjustCharacterInput) -> None:
    """Refuses more life for one whom a condition keeps down and from being healed.

    Earlier logs hold such changes, so no verifier asks this.
    """
    game, settings = game_with_abilities(situation), situation.settings
    if not (game and settings.has_life) or situation.claim:
        return
    gain = (
        request.life_change or 0 if request.set_life is None else request.set_life - character.life(settings)
    )
    for part in filter(None, map(game.conditions.find, character.conditions if gain > 0 else ())):
        barred = (fold_name(name) for each in game.implied_by(part) for name in each.immune)
        if HEALING.en in barred and settings.brings_down([part.key]):
            field = "lifeChange" if request.set_life is None else "setLife"
            raise RuleViolation(_NOT_HEALED, field, name=character.name, condition=part.called)


def _adjustment(
    situation: Situation, character: CharacterState, change: Change, **more: Any
) -> CharacterAdjustedDetail:
    bounded = situation.version > 2

    def vitals(state: CharacterState, side: str) -> Vitals:
        conditions = situation.unless_sealed(
            lambda: state.followed().conditions, lambda told: getattr(told, side).conditions
        )
        life = situation.unless_sealed(
            lambda: (
                state.life(situation.settings, bounded=bounded)
                if state.followed().exposure is not Exposure.NAME_ONLY and situation.settings.has_life
                else None
            ),
            lambda told: getattr(told, side).life,
        )
        return Vitals(life=life, conditions=conditions)

    effect = real_effect(situation, character, change)
    before, after = (
        vitals(character, "before"),
        vitals(apply_effect(character, effect, situation.settings, bounded=bounded), "after"),
    )
    return CharacterAdjustedDetail(
        character=character.named, before=before, after=after, effects=(effect,), **more
    )


def _of_sealed(situation: Situation, effect: LoggedEffect, **labels: Any) -> CharacterAdjustedDetail:
    untold = Vitals(life=None, conditions=())
    place = whereabouts(situation.encounter_of(situation.state.characters[effect.character.id]))
    return CharacterAdjustedDetail(
        character=effect.character,
        before=untold,
        after=untold,
        effects=(effect,),
        sealed=True,
        **labels,
        **place,
    )


@way_back(CharacterAdjustedDetail, when=lambda told: told.sealed)
def _seal_again(again: Again, told: CharacterAdjustedDetail) -> Ruling:
    """Takes its word for which sealed conditions there were, since no export but a GM's shows them all."""
    situation, [effect], audience = again.situation, told.effects, again.entry.audience
    character = own_character(situation, told.character.id)
    values = {each.name: each.value for each in effect.new_terms}
    given = [
        ConditionTerms(name=each, given_at=0, value=values.get(each)) for each in effect.added_conditions
    ]
    if given or not audience:
        audience = readers(situation, character, Visibility.BLIND if audience == () else Visibility.PRIVATE)
    effect = sealed_effect(situation, character, given, effect.removed_conditions)
    yield without_dice(_of_sealed(situation, effect, label=told.label, tags=told.tags), audience)


@way_back(CharacterAdjustedDetail)
def _adjust_again(again: Again, told: CharacterAdjustedDetail) -> Ruling:
    if not told.effects:
        raise Unfounded("should have an effect")
    effect = told.effects[0]
    fields, character = _fields_of(intent_of(effect)), again.situation.state.characters[told.character.id]
    if not (
        fields["life_change"] and character.exposure is Exposure.NAME_ONLY and again.situation.version > 2
    ):
        fields["visibility"] = None
    ruling = again.ask(adjust_character, character_id=character.id, **fields)
    if told.follows is not None:
        ruling = _as_second_part(again, ruling)
    if again.entry.audience is None or effect.changes_anything:
        return ruling
    # It asked for a resource to be what it was already, and so is sealed as the sheet is.
    return _sealed_to(ruling, sheet_audience(again.situation.state.characters[told.character.id]))


def _sealed_to(ruling: Ruling, audience: Audience) -> Ruling:
    return carried_on(ruling, next(ruling)._replace(audience=audience))


def _as_second_part(again: Again, ruling: Ruling) -> Ruling:
    """Judges the secret part of an adjustment as one of its own, which must come right after the other."""
    entry, first = again.entry, again.situation.entry(again.entry.index - 1).entry
    while first.kind is not entry.kind and (cause := getattr(first.data, "follows", None)) is not None:
        first = again.situation.entry(cause).entry  # What the first part set off stands between the two.
    if (first.kind, first.member, first.audience) != (entry.kind, entry.member, None) or (
        first.data.facts().actor_id != entry.data.facts().actor_id
    ):
        raise Unfounded("is not the secret part of the adjustment before it")
    prepared = next(ruling)
    return carried_on(
        ruling, prepared._replace(play=lambda dice: prepared.play(dice).but(follows=first.index))
    )


def _fields_of(change: Change) -> dict[str, Any]:
    resources: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for gain in change.resource_changes:
        resources[gain.name]["change"] = gain.change
    for value in change.set_resources:
        resources[value.name]["set"] = value.value
    for terms in change.resource_terms:
        resources[terms.name]["max"] = terms.max
    for described in change.descriptions:
        resources[described.name]["description"] = described.text
    for name in change.removed_resources:
        resources[name]["remove"] = True
    return {
        "life_change": change.life_change or None,
        "set_life": change.set_life,
        "add_conditions": change.added_conditions,
        "remove_conditions": change.removed_conditions,
        "conditions": list(map(input_for, change.condition_terms)),
        "resources": [ResourceInput(name=name, **fields) for name, fields in resources.items()],
    }
