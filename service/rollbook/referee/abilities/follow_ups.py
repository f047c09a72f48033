"""Going on from an attack: taking its result back, and an ability that rides on the blow."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from rollbook.base.errors import Conflict, RuleViolation
from rollbook.base.language import OR, Phrase, quoted
from rollbook.base.shapes import saturate
from rollbook.campaign.beats import AbilityUse, BeatKind
from rollbook.campaign.changes import apply_effect
from rollbook.campaign.details.plays import FollowUpDetail, PlayedEffectDetail, Shot, UseDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import ENCOUNTER_CHANGES, ROLLS, USES, EntryKind
from rollbook.campaign.state import CharacterState, Exposure
from rollbook.games.custom.checks import NOT_AFTER, NOT_NEXT
from rollbook.games.custom.file.fields import in_words
from rollbook.games.custom.scopes import folded
from rollbook.games.framework.names import fold_name
from rollbook.referee.amendments.replays import replayed, span_since
from rollbook.referee.amendments.standing import latest_play
from rollbook.referee.amendments.taking_back import require_no_secret_since
from rollbook.referee.effects.consequences import real_effect
from rollbook.referee.effects.undoing import undoing
from rollbook.referee.history import Latest
from rollbook.referee.interpreter.acts import Act
from rollbook.referee.interpreter.entries import prepared
from rollbook.referee.interpreter.following import add_rider, play_follow_up
from rollbook.referee.interpreter.shots import Volley
from rollbook.referee.interpreter.stage import Stage, linked_to, load_involved
from rollbook.referee.interpreter.throws import Throw
from rollbook.referee.situation import Prepared, Situation, whereabouts
from rollbook.referee.turns import require_same_fight

_PLAY = USES | ROLLS - {EntryKind.ROLL} | {EntryKind.EFFECT, EntryKind.CHARACTER_ADJUSTED, EntryKind.ACTION}

_WAITS = Phrase(
    "Entry {index} waits for a reaction. It can be followed after that.",
    "Запись {index} ждёт реакции. Продолжить её можно потом.",
)
TOO_LATE = Phrase(
    "Play has gone on from entry {first}, in entry {index}. It is too late to follow it.",
    "После записи {first} игра ушла дальше (запись {index}). Продолжать её поздно.",
)
_ALREADY = Phrase("{name} has been added to this blow already.", "{name}: к этому удару уже добавлено.")


def nothing_to_follow(stage: Stage, field: str, name: Phrase, follows: Sequence[str]) -> RuleViolation:
    rolls = {key: stage.game.checks.find(key) or stage.game.attacks.find(key) for key in follows}
    earlier = (quoted(roll.called if roll else in_words(key)) for key, roll in rolls.items())
    return RuleViolation(NOT_NEXT, field, check=name, earlier=OR.join(earlier))


def latest_use(situation: Situation, character_id: str) -> LogEntry | None:
    """Returns the latest attack or ability with a character in it, unless it has rolled a check since."""
    use = situation.history.latest(Latest(USES, participant_id=character_id, this_session=True))
    check = situation.history.latest(
        Latest(ROLLS - {EntryKind.ROLL}, participant_id=character_id, this_session=True)
    )
    entry = situation.entry(use).entry if use is not None and use > (check or 0) else None
    return entry if entry and isinstance(entry.data, UseDetail) else None


def _secret_parts(situation: Situation, entry: LogEntry) -> list[LogEntry]:
    later = (each.entry for each in situation.history.referring_to(entry.index))
    return [each for each in later if isinstance(each.data, PlayedEffectDetail) and each.data.withheld]


def settled_shot(
    situation: Situation, entry: LogEntry | None, refusal: RuleViolation
) -> tuple[UseDetail, Shot]:
    """Returns an attack that can still be followed, with its one shot."""
    if entry and isinstance(first := entry.data, UseDetail) and first.waiting:
        raise RuleViolation(_WAITS, index=entry.index)
    if not (entry and isinstance(first := entry.data, UseDetail) and first.settled):
        raise refusal
    ids = [each.id for each in first.facts().named]
    load_involved(situation, ids)
    later = [Latest(_PLAY, participant_id=each) for each in ids]
    fight = first.encounter_id
    if situation.claim is None:  # Earlier logs hold the follow-ups that this refuses.
        user, target = (
            situation.state.characters[each.id] for each in (first.use.user, first.settled.target)
        )
        require_same_fight(user, [target], None)
        later += [Latest((EntryKind.REST,), participant_id=each) for each in ids]
        fight = fight or user.encounter_id
    later += [Latest(ENCOUNTER_CHANGES, encounter_id=fight)] if fight else []
    index = max(latest_play(situation, each) or 0 for each in later)
    if index > entry.index and index not in (each.index for each in _secret_parts(situation, entry)):
        raise Conflict(TOO_LATE, first=entry.index, index=index)
    return first, first.settled


def require_after(allowed: Sequence[str], throw: Throw, name: Phrase) -> None:
    if allowed and throw.outcome and throw.scope.outcome.isdisjoint(map(fold_name, allowed)):
        raise RuleViolation(NOT_AFTER, check=name, outcome=quoted(throw.outcome.called))


def prepare_follow_up(
    situation: Situation,
    entry: LogEntry,
    follow_up: AbilityUse,
    change: Callable[[Volley], Shot],
    **fields: Any,
) -> Prepared:
    """`change` plays the follow-up itself, once the first result is taken back, and returns the new shot."""
    first = entry.data
    assert isinstance(first, UseDetail)
    secret_parts = _secret_parts(situation, entry)
    # Whom a secret part has changed is a secret too, so all that the entry names may have been.
    suspects = [each.id for each in first.facts().participants] if secret_parts else []
    require_no_secret_since(situation, entry, _changed_by([entry]) | dict.fromkeys(suspects))
    changed = _changed_by([entry, *secret_parts])
    aims = [
        replayed(situation, span_since(situation, each, entry.index), rerolled=entry.index)
        for each in changed
    ]
    load_involved(situation, linked_to(aims))

    def script(stage: Stage) -> dict[str, Any]:
        for aim in aims:
            _take_back(stage, aim, first)
        return play_follow_up(stage, first, change)

    place = whereabouts(situation.encounter_of(situation.state.characters[first.use.user.id]))
    ids = [follow_up.user.id]
    return prepared(
        situation, FollowUpDetail, script, ids, rerolls=entry.index, follow_up=follow_up, **place, **fields
    )


def _changed_by(entries: Iterable[LogEntry]) -> dict[str, None]:
    """Returns the ids of those whom the entries' outcomes changed, in order."""
    effects = (each for entry in entries for each in entry.data.facts().effects)
    return dict.fromkeys(each.character.id for each in effects if each.part is None)


def _take_back(stage: Stage, aim: CharacterState, first: UseDetail) -> None:
    """Of a secret sheet it tells only that the damage, as it was dealt, comes back."""
    rule, character = f"undoing.{aim.id}", stage.character(aim.id)
    if character.unknown or aim.unknown:
        if told := stage.told(rule):
            stage.keep(told)
        return
    situation = stage.situation
    change = undoing(situation, character, aim)
    effect = shown = real_effect(situation, character, change)
    if character.exposure is not Exposure.OPEN:
        own = (each for each in first.effects if each.character.id == aim.id and each.part is None)
        dealt = saturate(max(0, -sum(each.life_change for each in own)))
        shown = real_effect(situation, character, change.only_conditions).but(
            life_change=dealt, whole=dealt > 0
        )
        stage.misstated.add(aim.id)
    if shown.changes_anything:
        stage.add(BeatKind.CHANGE, aim.id, rule, effect=shown)
    stage.become(apply_effect(character, effect, situation.settings))


def ride(situation: Situation, act: Act, **labels: Any) -> Prepared:
    """Prepares an ability that adds its effects to its user's latest attack."""
    name, follows = quoted(act.use.title.phrase), act.part.follows
    refusal = nothing_to_follow(act.stage, "ability", name, follows)
    entry = latest_use(situation, act.user_id)
    first, shot = settled_shot(situation, entry, refusal)
    throw = Volley(act.stage, first.use).throw(shot)
    aimed = [each.id for each in act.use.targets] in ([], [shot.target.id])
    if (
        not (entry and throw and aimed)
        or first.use.user.id != act.user_id
        or folded(follows).isdisjoint(first.use.tags)
    ):
        raise refusal
    if any(each.ability == act.use.ability for each in shot.riders):
        raise RuleViolation(_ALREADY, "ability", name=name)
    require_after(act.part.after, throw, name)
    use = act.use = act.use.but(targets=(shot.target,))
    situation.unless_sealed(lambda: act.require_possible(throw), lambda _: None)
    return prepare_follow_up(situation, entry, use, partial(add_rider, first, shot, use), **labels)
