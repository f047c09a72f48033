"""The `data` of each kind of entry. The APIs show the same shapes as `Entry.detail`."""

from typing import Any

from rollbook.campaign.details import (
    amendments,
    campaign,
    characters,
    combat,
    effects,
    encounters,
    play_sessions,
    plays,
    rolls,
    tabletops,
    tallies,
    things,
)
from rollbook.campaign.details.base import Detail, OfSystem
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.slots import specialise
from rollbook.games.registry import SYSTEMS, find_system

_SHAPES: tuple[type[Detail], ...] = (
    campaign.CampaignCreatedDetail,
    campaign.CampaignUpdatedDetail,
    campaign.CampaignImportedDetail,
    campaign.MemberAddedDetail,
    campaign.MemberUpdatedDetail,
    campaign.InvitationAcceptedDetail,
    play_sessions.PlaySessionOpenedDetail,
    play_sessions.PlaySessionClosedDetail,
    play_sessions.HiddenSeedDetail,
    play_sessions.DiceCutDetail,
    characters.CharacterCreatedDetail,
    characters.CharacterUpdatedDetail,
    characters.CharacterAdjustedDetail,
    rolls.RollDetail,
    rolls.CheckDetail,
    rolls.OpposedCheckDetail,
    rolls.NoteDetail,
    rolls.CheckRequestedDetail,
    effects.EffectDetail,
    play_sessions.PlaySessionRenamedDetail,
    combat.AttackDetail,
    combat.AttackResolvedDetail,
    combat.ActionDetail,
    combat.OrderSkippedDetail,
    encounters.EncounterStartedDetail,
    encounters.EncounterUpdatedDetail,
    encounters.TurnStartedDetail,
    encounters.EncounterEndedDetail,
    plays.AbilityDetail,
    plays.FollowUpDetail,
    plays.RestDetail,
    tabletops.DiceDrawnDetail,
    tabletops.RollRecordedDetail,
    things.GivenDetail,
    things.CounterChangedDetail,
    things.TableChangedDetail,
    things.TableRolledDetail,
    tallies.TallyDetail,
    amendments.VoidedDetail,
    amendments.RevealedDetail,
)
DETAILS: dict[EntryKind, type[Detail]] = {shape.kind: shape for shape in _SHAPES}
_WITH_BEATS: dict[EntryKind, type[Detail]] = {
    shape.kind: shape for shape in (plays.PlayedAttackDetail, plays.ReactionDetail, plays.PlayedEffectDetail)
}
"""The shapes that some kinds have in a game with abilities."""


ALL_DETAILS = (*_SHAPES, *_WITH_BEATS.values())


def read_detail(kind: EntryKind, data: Any) -> Detail:
    """Reads an entry's data as the shape of its kind and system. Unknown members are passed over."""
    shape = (isinstance(data, dict) and "beats" in data and _WITH_BEATS.get(kind)) or DETAILS[kind]
    if issubclass(shape, OfSystem) and isinstance(data, dict) and isinstance(data.get("system"), str):
        shape = specialise(shape, find_system(data["system"]))
    detail: Detail = shape.__pydantic_validator__.validate_python(data, extra="ignore", by_name=False)
    return detail


def as_read(detail: Detail) -> Detail:
    """Returns what `read_detail` makes of a detail's data, without writing and parsing that."""
    if not isinstance(detail, OfSystem):
        return detail
    shape = specialise(type(detail), detail.game)
    if shape is type(detail):
        return detail
    return shape.model_validate(detail, from_attributes=True, by_alias=False, by_name=True)


def detail_shapes() -> list[type[Detail]]:
    """Every shape that `read_detail` can return."""
    return list(
        dict.fromkeys(
            specialise(shape, system)
            for shape in ALL_DETAILS
            for system in SYSTEMS.values()
            if system.decisions or shape is not combat.AttackResolvedDetail
        )
    )
