"""Playing a roll or check again."""

from dataclasses import replace
from typing import Any

from rollbook.dice import play_roll
from rollbook.dice.source import Dice
from rollbook.errors import Forbidden, InvalidInput, RuleViolation, at
from rollbook.language import Phrase
from rollbook.log.details.base import Rerollable
from rollbook.log.details.rolls import CheckDetail, OpposedCheckDetail, RollDetail
from rollbook.log.effects import by_character
from rollbook.log.entry import LogEntry
from rollbook.log.kinds import ROLLS, EntryKind
from rollbook.log.state import CharacterState
from rollbook.referee.checks import outcome_of
from rollbook.referee.consequences import undoing, with_effects
from rollbook.referee.history import Latest
from rollbook.referee.inputs import Rolling
from rollbook.referee.permissions import bring_into_play, own_character, take_dice_from
from rollbook.referee.resources import price_of
from rollbook.referee.situation import Prepared, Ruling, Situation, whereabouts
from rollbook.rules.checks import OpposedSide
from rollbook.rules.vitals import Change, EffectPart, Price
from rollbook.shapes import Int, Label

_NO_ROLL = Phrase(
    "Entry {index} is not a character's roll or check.", "Запись {index} — не бросок и не проверка персонажа."
)
_NOT_LATEST = Phrase(
    "Only the latest roll of {name} in this play session can be made again.",
    "{name}: перебросить можно только последний бросок в этой игровой встрече.",
)
_NOT_OWN = Phrase(
    "A player may roll again only what they rolled.", "Игрок может перебросить только свой бросок."
)
_ONLY_A_GM = Phrase(
    "Only a GM may roll a reroll or an opposed check again.",
    "Переброс и встречную проверку может перебросить только ведущий.",
)
_NO_PRICE = Phrase(
    "A player must pay something to roll again, such as a fate point.",
    "За переброс игрок должен заплатить, например очком судьбы.",
)


class RerollInput(Rolling):
    """A roll or check to make again."""

    index: Int
    """The index of its entry."""
    spend: Price = ()
    """What the character pays for it. A player must pay something."""
    label: Label | None = None
    """What it is for. By default it is the first roll's."""


def reroll(now: Situation, request: RerollInput) -> Ruling:
    """Plays a character's latest roll or check again, from the same values and for the same audience.

    The first entry stays and its price stays paid, but what its outcome changed is undone.
    """
    past = now.entry(request.index)
    first = past.entry.data
    actor_id = first.facts().actor_id
    if not (isinstance(first, Rerollable) and actor_id and now.viewer.may_open(past.audience)):
        raise InvalidInput(_NO_ROLL, "index", index=request.index)
    now.history.load_characters(each.id for each in first.facts().named)
    roller = own_character(now, actor_id, "index")
    if not now.viewer.is_gm:
        _bind_player(now, past.entry, first, request)
    if now.history.latest(Latest(ROLLS, actor_id=actor_id, this_session=True)) != request.index:
        raise RuleViolation(_NOT_LATEST, "index", name=roller.name)
    bring_into_play(now, roller, past.audience, "index")
    take_dice_from(now, request)
    with at("index"):
        first = _with_rules(now, first)
    price, undone = price_of(now, roller, request.spend), _undone(now, past.entry, roller)
    place = {"encounter_id": None, "round": None} | whereabouts(now.encounter_of(roller))

    def play(dice: Dice) -> Rerollable:
        label = request.label or first.label
        return _again(now, first, dice).but(
            rerolls=request.index, spend=request.spend, effects=(), label=label, **place
        )

    return with_effects(
        now, Prepared(play, past.audience), roller, lambda made: [price, undone, outcome_of(now, made)]
    )


def _bind_player(now: Situation, entry: LogEntry, first: Rerollable, request: RerollInput) -> None:
    if entry.member != now.viewer.member_id:
        raise Forbidden(_NOT_OWN, "index")
    if first.rerolls is not None or isinstance(first, OpposedCheckDetail):
        raise Forbidden(_ONLY_A_GM, "index")
    if not any(each.amount for each in request.spend):
        raise RuleViolation(_NO_PRICE, "spend")


def _undone(now: Situation, first: LogEntry, roller: CharacterState) -> Change:
    sequels = [
        each.entry for each in now.history.referring_to(first.index) if each.entry.kind is EntryKind.EFFECT
    ]
    outcome = by_character(
        each for entry in (first, *sequels) for each in entry.data.facts().effects if each.part is None
    )
    return replace(undoing(roller, outcome[0]), part=EffectPart.UNDOING) if outcome else Change()


def _with_rules(now: Situation, first: Rerollable) -> Rerollable:
    def playable(side: Any) -> Any:
        return side.but(given=now.game.files.with_rules(side.given, now.house))

    if isinstance(first, OpposedCheckDetail):
        return first.but(active=playable(first.active), passive=playable(first.passive))
    return playable(first) if isinstance(first, CheckDetail) else first


def _again(now: Situation, first: Rerollable, dice: Dice) -> Rerollable:
    if isinstance(first, RollDetail):
        return first.but(rolled=play_roll(first.roll, dice), rules_version=now.notation_version)
    if isinstance(first, CheckDetail):
        return first.but(
            result=now.game.checks.play(first.given, dice), answers=None, continues=None, **now.ruled
        )
    assert isinstance(first, OpposedCheckDetail)
    acted, resisted, winner = now.game.checks.play_opposed(first.active.given, first.passive.given, dice)
    return first.but(
        active=first.active.but(result=acted),
        passive=first.passive.but(result=resisted),
        winner=winner or OpposedSide.PASSIVE,
        drawn=winner is None,
        **now.ruled,
    )
