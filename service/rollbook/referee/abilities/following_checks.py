"""A check that follows either side's roll in an attack, such as a push."""

from functools import partial
from typing import Any

from rollbook.base.language import quoted
from rollbook.campaign.beats import AbilityUse
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.state import CharacterState
from rollbook.games.custom.checks import check_for
from rollbook.games.custom.opposed import require_side
from rollbook.games.custom.roll_shapes import CustomCheck
from rollbook.games.custom.scopes import folded
from rollbook.games.framework.checks import OpposedSide
from rollbook.games.framework.names import Worded, fold_name
from rollbook.games.framework.vitals import Price
from rollbook.referee.abilities.follow_ups import (
    latest_use,
    nothing_to_follow,
    prepare_follow_up,
    require_after,
    settled_shot,
)
from rollbook.referee.interpreter.asking import Choices, read_choices, require_inputs, require_modifiable
from rollbook.referee.interpreter.entries import dry_stage
from rollbook.referee.interpreter.following import FollowingCheck, add_check
from rollbook.referee.interpreter.shots import Volley
from rollbook.referee.interpreter.stage import game_with_abilities
from rollbook.referee.situation import Prepared, Situation


def followed_attack(
    situation: Situation, character: CharacterState | None, request: object
) -> LogEntry | None:
    """Returns the attack that a check goes on from, if it follows and that is its roller's latest roll."""
    if (
        character
        and isinstance(request, CustomCheck)
        and game_with_abilities(situation)
        and situation.game.files.follows(request, situation.setup)
    ):
        return latest_use(situation, character.id)
    return None


def follow_attack(
    situation: Situation,
    entry: LogEntry,
    roller: CharacterState,
    request: CustomCheck,
    spend: Price,
    *,
    force: bool,
    **labels: Any,
) -> Prepared:
    """Prepares a check that follows its roller's side of an attack."""
    stage = dry_stage(situation)
    check = check_for(request, stage.game)
    name, follows = quoted(check.part.called), check.part.follows
    refusal = nothing_to_follow(stage, "check", name, follows)
    first, shot = settled_shot(situation, entry, refusal)
    asked = Choices.model_construct(**dict(request))
    use = AbilityUse(
        user=roller.named, key=check.part.key, title=Worded.of(check.part.called), spend=spend, forced=force
    )
    use = situation.unless_sealed(
        lambda: use.but(**read_choices(stage, roller.id, check.part.inputs, asked)),
        lambda told: told.follow_up,
    )
    following = FollowingCheck(Volley(stage, first.use), shot, check, use)
    require_side(check, OpposedSide.ACTIVE if following.attacks else OpposedSide.PASSIVE)
    if following.last is None or fold_name(following.latest or "") not in folded(follows):
        raise refusal
    require_after(check.part.after, following.last, name)
    require_modifiable(check, asked, check.part.called)
    require_inputs(check.part.inputs, following.throw.scope, check.part.called)
    situation.unless_sealed(following.price, lambda _: None)
    return prepare_follow_up(situation, entry, use, partial(add_check, shot, use), **labels)
