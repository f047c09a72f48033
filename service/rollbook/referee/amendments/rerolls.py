"""Playing a roll or check again."""

from collections.abc import Callable
from functools import partial
from typing import Any

from rollbook.base.errors import Forbidden, InvalidInput, RuleViolation, at
from rollbook.base.language import Phrase
from rollbook.base.shapes import Int, Label
from rollbook.campaign.details.base import Rerollable
from rollbook.campaign.details.rolls import CheckDetail, OpposedCheckDetail, RollDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import intent_of
from rollbook.campaign.kinds import ROLLS
from rollbook.campaign.state import CharacterState
from rollbook.dice import play_roll
from rollbook.dice.source import Dice
from rollbook.games.framework.checks import OpposedSide
from rollbook.games.framework.vitals import Change, Price
from rollbook.referee.amendments.early_undoing import early_reroll
from rollbook.referee.amendments.taking_back import outcome_effects, without_outcome
from rollbook.referee.effects.consequences import outcome_of
from rollbook.referee.effects.resources import held_as, is_idle_budget, price_of
from rollbook.referee.effects.undoing import undoing
from rollbook.referee.history import Latest, Past
from rollbook.referee.inputs import Rolling
from rollbook.referee.interpreter.rolls import record_roll
from rollbook.referee.permissions import bring_into_play, own_character, take_dice_from
from rollbook.referee.situation import Prepared, Ruling, Situation, whereabouts
from rollbook.referee.tallies import with_new_tally
from rollbook.referee.ways_back import Again, way_back
from rollbook.referee.withholding import is_secret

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
_FOLLOWED = Phrase(
    "An opposed check that follows another cannot be rolled again. Void it.",
    "Продолжение встречной проверки не перебрасывают. Отмените его.",
)
_NO_PRICE = Phrase(
    "A player must pay something to roll again, such as a fate point.",
    "За переброс игрок должен заплатить, например очком судьбы.",
)
_A_BUDGET = Phrase(
    '"{name}" is spent only in a fight, so it cannot pay for a reroll here. Pay with another resource.',
    "«{name}» тратится только в бою, поэтому здесь за переброс этим не заплатить. Выберите другой ресурс.",
)
_A_TRACK = Phrase(
    '"{name}" is a track that the game fills, and cannot pay for a reroll. Spend a fate point or the like.',
    "«{name}» — шкала, которую заполняет игра, и переброс ею не оплатить. Потратьте, например, очко судьбы.",
)
_WITHOUT_THE_OUTCOME = Phrase(
    "What the first roll gave cannot pay for its reroll. Without it: {why}",
    "Тем, что дал первый бросок, переброс не оплатить. А без этого: {why}",
)
_WOULD_TELL = Phrase(
    "What {name} gets back of this roll would tell of a secret sheet. Void it, and roll anew.",
    "{name}: то, что вернётся, выдало бы скрытый лист. Отмените бросок и сделайте его заново.",
)


class RerollInput(Rolling):
    """A roll or check to make again."""

    index: Int
    """The index of its entry."""
    spend: Price = ()
    """What the character pays for it. A player must pay something."""
    label: Label | None = None
    """What it is for. By default it is the first roll's."""


def reroll(situation: Situation, request: RerollInput) -> Ruling:
    """Plays a character's latest roll or check again, from the same values and for the same audience.

    The first entry stays and its price stays paid, but the character is as if its outcome had never been.
    """
    past = situation.entry(request.index)
    first = past.entry.data
    actor_id = first.facts().actor_id
    if not (isinstance(first, Rerollable) and actor_id and situation.viewer.may_open(past.audience)):
        raise InvalidInput(_NO_ROLL, "index", index=request.index)
    situation.history.load_characters(each.id for each in first.facts().named)
    roller = own_character(situation, actor_id, "index")
    if isinstance(first, OpposedCheckDetail) and first.continues is not None:
        raise RuleViolation(_FOLLOWED, "index")
    if not situation.viewer.is_gm:
        _bind_player(situation, past.entry, first, request)
    if situation.history.latest(Latest(ROLLS, actor_id=actor_id, this_session=True)) != request.index:
        raise RuleViolation(_NOT_LATEST, "index", name=roller.name)
    bring_into_play(situation, roller, past.audience, "index")
    take_dice_from(situation, request)
    with at("index"):
        first = _with_file(situation, first)
    stakes = _stakes(situation, past, roller, request.spend)
    place = {"encounter_id": None, "round": None} | whereabouts(situation.encounter_of(roller))

    def play(dice: Dice) -> Rerollable:
        label = request.label or first.label
        return _again(situation, first, dice).but(
            rerolls=request.index, spend=request.spend, effects=(), label=label, **place
        )

    ruling = record_roll(
        situation,
        Prepared(play, past.audience),
        roller,
        lambda made: [*stakes(), outcome_of(situation, made)],
    )
    return with_new_tally(situation, ruling, past.entry)


def _bind_player(situation: Situation, entry: LogEntry, first: Rerollable, request: RerollInput) -> None:
    if entry.member != situation.viewer.member_id:
        raise Forbidden(_NOT_OWN, "index")
    if first.rerolls is not None or isinstance(first, OpposedCheckDetail):
        raise Forbidden(_ONLY_A_GM, "index")
    if not any(each.amount for each in request.spend):
        raise RuleViolation(_NO_PRICE, "spend")


def _stakes(
    situation: Situation, past: Past, roller: CharacterState, spend: Price
) -> Callable[[], list[Change]]:
    """Returns what gives the changes before the new outcome: the old one undone, then the price."""
    first = past.entry
    if situation.version < 3:
        return partial(
            list,
            [price_of(situation, roller, spend), early_reroll(roller, outcome_effects(situation, first))],
        )
    if past.audience is None and situation.claim is None:
        _require_nothing_told(situation, first, roller)
    aim = without_outcome(situation, first, roller)
    _require_a_cost(situation, roller, spend)
    try:
        price = price_of(situation, aim, spend)
    except RuleViolation as refusal:
        if aim is roller:
            raise
        raise RuleViolation(_WITHOUT_THE_OUTCOME, refusal.field, why=refusal.phrase) from None
    return lambda: [undoing(situation, roller, aim), price]


def _require_nothing_told(situation: Situation, first: LogEntry, roller: CharacterState) -> None:
    """Refuses to give a secret sheet any amount back in public, which would show whether it met a limit.

    A game that has abilities seals them. Earlier logs hold such rerolls, so no verifier asks this.
    """
    if is_secret(situation, roller.id) and not situation.settings.has_abilities:
        shown = (intent_of(each) for each in first.data.facts().effects if each.part is None)
        if any(each.life_change or each.resource_changes for each in shown):
            raise RuleViolation(_WOULD_TELL, "index", name=roller.name)


def _require_a_cost(situation: Situation, roller: CharacterState, spend: Price) -> None:
    """Refuses what is no price: a budget outside a fight, and a track, which starts empty and fills up."""
    given = situation.unless_sealed(
        lambda: situation.game.vitals.new_resources(roller.known_dossier().sheet, situation.setup),
        lambda _: (),
    )
    for each in spend:
        if (resource := held_as(situation, given, each.name)) and resource.max and not resource.value:
            raise RuleViolation(_A_TRACK, "spend", name=each.name)
        if is_idle_budget(situation, roller, each.name):
            raise RuleViolation(_A_BUDGET, "spend", name=each.name)


def _with_file(situation: Situation, first: Rerollable) -> Rerollable:
    def playable(side: Any) -> Any:
        return side.but(given=situation.game.files.with_file(side.given, situation.setup))

    if isinstance(first, OpposedCheckDetail):
        return first.but(active=playable(first.active), passive=playable(first.passive))
    return playable(first) if isinstance(first, CheckDetail) else first


def _again(situation: Situation, first: Rerollable, dice: Dice) -> Rerollable:
    if isinstance(first, RollDetail):
        return first.but(rolled=play_roll(first.roll, dice), rules_version=situation.notation_version)
    if isinstance(first, CheckDetail):
        return first.but(
            result=situation.game.checks.play(first.given, dice),
            answers=None,
            continues=None,
            takes_back=None,
            **situation.system_fields,
        )
    assert isinstance(first, OpposedCheckDetail)
    acted, resisted, winner = situation.game.checks.play_opposed(
        first.active.given, first.passive.given, dice
    )
    return first.but(
        active=first.active.but(result=acted),
        passive=first.passive.but(result=resisted),
        winner=winner or OpposedSide.PASSIVE,
        drawn=winner is None,
        **situation.system_fields,
    )


@way_back(Rerollable, when=lambda told: told.rerolls is not None)  # type: ignore[type-abstract]
def _reroll_again(again: Again, told: Rerollable) -> Ruling | None:
    assert told.rerolls is not None
    return None if again.is_shut(told.rerolls) else again.ask(reroll, index=told.rerolls)
