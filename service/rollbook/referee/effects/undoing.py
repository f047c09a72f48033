"""The change that makes a character as it would be without some entry."""

from dataclasses import replace

from rollbook.campaign.intents import intent_of
from rollbook.campaign.settings import CampaignSettings
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.givings import by_condition
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.vitals import (
    Change,
    EffectPart,
    ResourceChange,
    ResourceDescription,
    ResourceTerms,
)
from rollbook.referee.effects.consequences import among, told_effect
from rollbook.referee.situation import Situation


def undoing(situation: Situation, character: CharacterState, aim: CharacterState) -> Change:
    """Returns the change from a character to `aim`. What a verifier doubts of either it takes as told."""

    def told() -> Change:
        assert situation.claim
        return intent_of(told_effect(situation.claim, character, EffectPart.UNDOING))

    character = situation.with_zeros(character)
    conditions = situation.unless_sealed(lambda: _conditions(character, aim), lambda _: told())
    resources = situation.unless_sealed(
        lambda: _resources(character, aim, situation.settings), lambda _: told()
    )
    life = situation.unless_sealed(
        lambda: (
            character.known_wounds(situation.settings, bounded=False)
            - aim.known_wounds(situation.settings, bounded=False)
        ),
        lambda _: told().life_change,
    )
    return replace(
        resources,
        life_change=life,
        added_conditions=conditions.added_conditions,
        removed_conditions=conditions.removed_conditions,
        condition_terms=conditions.condition_terms,
        part=EffectPart.UNDOING,
    )


def _conditions(character: CharacterState, aim: CharacterState) -> Change:
    def held(state: CharacterState) -> dict[str, object]:
        terms = by_condition(state.followed().terms)
        return {
            fold_name(name): {each.but(name="") for each in terms.get(name, ())} for name in state.conditions
        }

    present, wanted = held(character), held(aim)
    given = [each for each in aim.conditions if present.get(fold_name(each), ...) != wanted[fold_name(each)]]
    return Change(
        added_conditions=given,
        removed_conditions=[each for each in character.conditions if fold_name(each) not in wanted],
        condition_terms=among(aim.terms, given),
    )


def _resources(character: CharacterState, aim: CharacterState, settings: CampaignSettings) -> Change:
    def held(state: CharacterState) -> dict[str, tuple[int, ResourceTerms]]:
        own = {fold_name(each.name): each.max for each in state.known_dossier().resources}
        return {
            key: (each.value, ResourceTerms(name=each.name, max=own.get(key)))
            for each in state.resources(settings)
            for key in [fold_name(each.name)]
        }

    present, wanted = held(character), held(aim)
    gains, limits = [], []
    for key, (value, terms) in wanted.items():
        had, had_terms = present.get(key, (0, None))
        if value != had:
            gains.append(ResourceChange(name=terms.name, change=value - had))
        if had_terms is None or had_terms.max != terms.max:
            limits.append(terms)
    gone = [terms.name for key, (_, terms) in present.items() if key not in wanted]
    texts = {fold_name(each.name): each.description for each in character.resources(settings)}
    described = [
        ResourceDescription(name=each.name, text=each.description)
        for each in aim.resources(settings)
        if each.description != texts.get(fold_name(each.name))
    ]
    return Change(
        resource_changes=gains, resource_terms=limits, removed_resources=gone, descriptions=described
    )
