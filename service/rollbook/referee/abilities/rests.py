"""Taking a rest, or any other moment that the game names."""

from functools import partial

from rollbook.base.errors import RuleViolation
from rollbook.base.language import Phrase
from rollbook.base.shapes import Name
from rollbook.campaign.details.plays import RestDetail
from rollbook.games.framework.names import Worded
from rollbook.referee.inputs import Forcing, Ids, Labelled, Revealing, Rolling, refuse_repeats
from rollbook.referee.interpreter import moments
from rollbook.referee.interpreter.entries import prepared, with_requests
from rollbook.referee.interpreter.stage import load_involved, need_abilities
from rollbook.referee.permissions import bring_into_play, own_character, require_may_force, take_dice_from
from rollbook.referee.situation import Ruling, Situation
from rollbook.referee.ways_back import Again, way_back

_FIGHTING = Phrase(
    "{name} is in an encounter, and cannot rest until it ends.",
    "{name} участвует в столкновении и не может отдыхать, пока оно не кончится.",
)


class TakeRestInput(Rolling, Labelled, Revealing, Forcing):
    """A rest to take."""

    rest: Name
    """Any of its names in the game."""
    character_ids: Ids
    """Who takes it. A player names only their own characters."""


def take_rest(situation: Situation, request: TakeRestInput) -> Ruling:
    """Lets characters rest. What the game refills then comes back, and conditions that count rounds end."""
    refuse_repeats(request.character_ids, "characterIds")
    load_involved(situation, request.character_ids)
    require_may_force(situation, request)
    take_dice_from(situation, request)
    resting = [own_character(situation, each, "characterIds") for each in request.character_ids]
    rest = need_abilities(situation).rests.need(request.rest, "rest")
    for character in resting:
        bring_into_play(situation, character, None, "characterIds")
        if character.encounter_id and not request.force:
            raise RuleViolation(_FIGHTING, "characterIds", name=character.name)

    first = prepared(
        situation,
        RestDetail,
        partial(moments.play_rest, rest.key, request.character_ids),
        (),
        rest=rest.key,
        rest_name=Worded.of(rest.called),
        characters=tuple(each.named for each in resting),
        forced=request.force,
        label=request.label,
        tags=request.tags,
    )
    return with_requests(situation, first)


@way_back(RestDetail)
def _rest_again(again: Again, told: RestDetail) -> Ruling:
    return again.ask(take_rest, character_ids=[each.id for each in told.characters], force=told.forced)
