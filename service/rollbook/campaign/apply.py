"""The one function that applies an entry to the state: in live play, in verifying and in importing.

It only goes forward and never refuses. What the state does not hold, it passes over.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from rollbook.campaign.access import Audience
from rollbook.campaign.changes import apply_effect
from rollbook.campaign.details.amendments import RevealedDetail, VoidedDetail
from rollbook.campaign.details.base import Facts
from rollbook.campaign.details.campaign import CampaignUpdatedDetail, MemberDetail
from rollbook.campaign.details.characters import (
    CharacterAdjustedDetail,
    CharacterCreatedDetail,
    CharacterUpdatedDetail,
)
from rollbook.campaign.details.combat import ActionDetail, AttackDetail, Deed
from rollbook.campaign.details.encounters import EncounterDetail, TurnStartedDetail
from rollbook.campaign.details.plays import PlayedAttackDetail
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import PLAIN_KINDS
from rollbook.campaign.state import (
    CharacterState,
    Exposure,
    Membership,
    Profile,
    SealedCondition,
    State,
    WeaponChange,
)
from rollbook.games.framework.encounters import EncounterState, spend
from rollbook.games.framework.sheets import Named


@dataclass(slots=True)
class Changes:
    """The ids of what an entry changed."""

    characters: set[str] = field(default_factory=set)
    encounters: set[str] = field(default_factory=set)
    pending: dict[int, bool] = field(default_factory=dict)
    """The earlier entries that wait again, or no longer."""


def is_plain(state: State, entry: LogEntry, facts: Facts) -> bool:
    """Returns whether an entry is a roll or a note that leaves the state as it is."""
    changes = facts.effects or facts.things or facts.awaiting or facts.settles is not None
    if changes or entry.kind not in PLAIN_KINDS:
        return False
    for named in facts.named:  # noqa: SIM110
        if not is_free_to_name(state, named.id, entry.audience):
            return False
    return True


def is_free_to_name(state: State, character_id: str, audience: Audience) -> bool:
    """Returns whether naming a character changes nothing of it, nor of what a verifier takes it to be."""
    character = state.characters.get(character_id)
    return bool(character and not character.is_in_doubt and not (audience is None and _is_veiled(character)))


def _is_veiled(character: CharacterState) -> bool:
    return not character.named_in_public or character.exposure is Exposure.HIDDEN


def apply(state: State, entry: LogEntry, facts: Facts) -> Changes:
    """`facts` are the entry's own, which the caller has at hand."""
    if is_plain(state, entry, facts):
        return Changes()
    step = _Step(state, entry.index)
    match entry.data:
        case CampaignUpdatedDetail() as change:
            state.settings = change.applied_to(state.settings)
        case MemberDetail() as member:
            state.members[member.id] = Membership(
                role=member.role, revoked=member.revoked, delegate=member.delegate
            )
        case CharacterCreatedDetail(character=named, after=profile):
            step.introduce(named.id, profile)
        case CharacterUpdatedDetail(character=named, after=profile):
            step.describe(named.id, profile)
        case CharacterAdjustedDetail(sealed=True, effects=[effect]):
            step.seal(effect, entry.audience or ())
        case TurnStartedDetail(reached=(_, *_)) as turn:
            step.arrange(turn.in_full(state.encounters[turn.after.id].order).after)
        case EncounterDetail(after=encounter):
            step.arrange(encounter)
        case Deed() as deed:
            step.act(deed)
        case VoidedDetail() as void:
            step.reverse(void)
        case RevealedDetail(body=body):
            step.unveil(LogEntry.from_json(body).data.facts().named)
    for effect in facts.effects:
        if character := state.characters.get(effect.character.id):
            step.change(apply_effect(character, effect, state.settings, bounded=entry.referee > 2))
    for thing in facts.things:
        state.things = state.things.after(thing)
    if entry.audience is None:
        step.unveil(facts.named)
    if facts.settles is not None:
        step.set_pending(facts.settles, False)
    if facts.awaiting:
        state.pending.add(entry.index)
    return step.changes


class _Step:
    def __init__(self, state: State, index: int) -> None:
        self.state = state
        self.index = index
        self.changes = Changes()

    def keep(self, character: CharacterState) -> None:
        if character.alias and character.name not in character.aliases:
            character = character.but(aliases=(*character.aliases, character.name))
        self.state.characters[character.id] = character
        self.changes.characters.add(character.id)

    def change(self, character: CharacterState) -> None:
        self.keep(character.but(version=self.index))

    def introduce(self, character_id: str, profile: Profile) -> None:
        if profile.dossier:
            self.keep(
                CharacterState(id=character_id, created=self.index, version=self.index, **dict(profile))
            )

    def describe(self, character_id: str, profile: Profile) -> None:
        character = self.state.characters.get(character_id)
        if character is None:
            self.introduce(character_id, profile)
            return
        exposure = profile.exposure
        if exposure is Exposure.HIDDEN and character.named_in_public:
            exposure = Exposure.NAME_ONLY
        dossier = profile.dossier or character.dossier
        if profile.name == dossier.true_name:
            character, dossier = character.but(shown_at=self.index), dossier.but(true_name=None)
        described = character.but(**dict(profile.but(exposure=exposure, dossier=dossier)))
        if self.wielded(described) != self.wielded(character):
            described = described.but(weapon_change=None)
        self.change(described)

    def restore(self, character_id: str, profile: Profile, voided: int) -> None:
        """A weapon that was drawn after the void change stays in hand."""
        before = self.state.characters.get(character_id)
        if before and before.shown_at == voided:
            profile = profile.but(dossier=before.dossier.but(true_name=before.name))
        self.describe(character_id, profile)
        if before and before.weapon_change and before.weapon_change.index > voided:
            self.wield(self.state.characters[character_id], self.wielded(before), before.weapon_change)

    def seal(self, effect: LoggedEffect, audience: tuple[str, ...]) -> None:
        """Leaves the character's version as it is, since others read that."""
        if character := self.state.characters.get(effect.character.id):
            values = {each.name: each.value for each in effect.new_terms}
            made = partial(SealedCondition, index=self.index, audience=audience)
            given = (made(name=each, value=values.get(each)) for each in effect.added_conditions)
            taken = (made(name=each, taken=True) for each in effect.removed_conditions)
            self.keep(character.but(sealed=(*character.sealed, *given, *taken)))

    def unveil(self, characters: Iterable[Named]) -> None:
        """Marks characters as named in public, which ends their being hidden."""
        for named in characters:
            character = self.state.characters.get(named.id)
            if not (character and _is_veiled(character)):
                continue
            if character.exposure is Exposure.HIDDEN:
                self.change(character.but(exposure=Exposure.NAME_ONLY, named_in_public=True))
            else:
                self.keep(character.but(named_in_public=True))

    def arrange(self, encounter: EncounterState) -> None:
        before = self.state.encounters.get(encounter.id)
        was = set(before.character_ids if before and not before.ended else ())
        now = set(() if encounter.ended else encounter.character_ids)
        for character_id in was ^ now:
            if character := self.state.characters.get(character_id):
                self.keep(character.but(encounter_id=encounter.id if character_id in now else None))
        self.state.encounters[encounter.id] = encounter
        self.changes.encounters.add(encounter.id)

    def act(self, deed: Deed) -> None:
        if deed.spent and (encounter := self.state.encounters.get(deed.encounter_id or "")):
            self.arrange(spend(encounter, deed.spent))
        if isinstance(deed, AttackDetail):
            self.draw(deed.attacker, deed.strike.draws)
        elif isinstance(deed, PlayedAttackDetail) and deed.use.drawn:
            self.draw(deed.use.user, deed.use.weapon)
        elif isinstance(deed, ActionDetail):
            self.draw(deed.character, deed.draws)

    def draw(self, named: Named, weapon: str | None) -> None:
        if weapon is not None and (character := self.state.characters.get(named.id)):
            self.wield(character, weapon, WeaponChange(index=self.index, put_away=self.wielded(character)))

    def wielded(self, character: CharacterState) -> str | None:
        sheet = character.dossier.sheet
        return sheet and self.state.settings.game.combat.wielded(sheet)

    def wield(self, character: CharacterState, weapon: str | None, change: WeaponChange | None) -> None:
        sheet = character.dossier.sheet
        sheet = sheet and self.state.settings.game.combat.wield(sheet, weapon)
        self.change(character.but(dossier=character.dossier.but(sheet=sheet), weapon_change=change))

    def set_pending(self, index: int, waits: bool) -> None:
        self.changes.pending[index] = waits
        (self.state.pending.add if waits else self.state.pending.discard)(index)

    def reverse(self, void: VoidedDetail) -> None:
        self.set_pending(void.index, False)
        if void.reopens is not None:
            self.set_pending(void.reopens, True)
        if void.restored_encounter:
            self.arrange(void.restored_encounter)
        if void.refunded and (encounter := self.state.encounters.get(void.encounter_id or "")):
            self.arrange(spend(encounter, void.refunded, refund=True))
        if void.actor and void.restored_character:
            self.restore(void.actor.id, void.restored_character, void.index)
        character = self.state.characters.get(void.actor.id) if void.actor else None
        if character and any(each.index == void.index for each in character.sealed):
            self.keep(
                character.but(sealed=tuple(each for each in character.sealed if each.index != void.index))
            )
        if character and void.erases:
            self.change(
                character.but(void=True, archived=True, dossier=character.dossier.but(external_id=None))
            )
        if character and character.weapon_change and character.weapon_change.index == void.index:
            self.wield(character, character.weapon_change.put_away, None)
