"""Striking out an entry, and undoing what it did."""

from collections.abc import Collection, Iterator
from itertools import chain

from rollbook.base.errors import Conflict, InvalidInput
from rollbook.base.language import Phrase
from rollbook.base.shapes import Int, Reason
from rollbook.campaign.details.amendments import VoidedDetail
from rollbook.campaign.details.base import Rerollable
from rollbook.campaign.details.characters import (
    CharacterAdjustedDetail,
    CharacterCreatedDetail,
    CharacterUpdatedDetail,
)
from rollbook.campaign.details.combat import AttackResolvedDetail
from rollbook.campaign.details.encounters import EncounterChange, EncounterStartedDetail, Muster
from rollbook.campaign.details.plays import FollowUpDetail, Played, PlayedEffectDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import ENCOUNTER_CHANGES, ROLLS, VOIDABLE, EntryKind
from rollbook.campaign.state import CharacterState, Exposure
from rollbook.referee.amendments.early_intents import intents_in
from rollbook.referee.amendments.later_play import LaterPlay
from rollbook.referee.amendments.replays import Stretch, replayed, span_since
from rollbook.referee.amendments.reversals import reverse
from rollbook.referee.amendments.standing import is_part_of_a_void, latest_play
from rollbook.referee.campaigns.options import fault_of
from rollbook.referee.characters.creation import require_free_external_id
from rollbook.referee.effects.timers import edges_in
from rollbook.referee.history import Latest, Past
from rollbook.referee.inputs import Revealing
from rollbook.referee.situation import Ruling, Situation
from rollbook.referee.tallies import tallies_resting_on
from rollbook.referee.things.voiding import things_without
from rollbook.referee.turns import require_settled
from rollbook.referee.ways_back import Again, way_back

_NOT_VOIDABLE = Phrase(
    "Entry {index} is of the kind {kind}, which cannot be voided.",
    "Запись {index} относится к виду {kind}, а такие не отменяются.",
)
_PART_OF_A_VOID = Phrase(
    "Entry {index} is part of a void, which cannot be voided.",
    "Запись {index} — часть отмены, а отмену не отменить.",
)
_GONE_ON = Phrase(
    "Entry {index} cannot be voided while entry {later} of its fight stands. Void that, or end the fight.",
    "Запись {index} не отменить, пока действует запись {later} этого боя. Отмените её или закончите бой.",
)
_VOID_ALREADY = Phrase("Entry {index} is void already.", "Запись {index} уже отменена.")
_CARRIED = Phrase(
    "Entry {index} goes on from this roll, or makes it again. Void that one first.",
    "Запись {index} продолжает или повторяет этот бросок. Сначала отмените её.",
)
_NOT_LATEST = Phrase(
    "Only the latest such change can be voided, and that is entry {index}.",
    "Отменить можно только последнее такое изменение, а это запись {index}.",
)
_TOUCHED = Phrase(
    "{name} has been in play, so its creation cannot be voided. Archive it instead.",
    "{name} уже участвует в игре, и создание персонажа не отменить. Отправьте его в архив.",
)
_SEQUELS = (
    EntryKind.TALLY,
    EntryKind.DICE_DRAWN,
    EntryKind.ATTACK_RESOLVED,
    EntryKind.FOLLOW_UP,
    EntryKind.CHECK_REQUESTED,
    EntryKind.EFFECT,
    EntryKind.TURN_STARTED,
    EntryKind.CHARACTER_ADJUSTED,
)
_TOUCHING = VOIDABLE - {EntryKind.CHARACTER_CREATED} | {EntryKind.ORDER_SKIPPED}

_OLD_SHEET = Phrase(
    "The campaign's options no longer allow that earlier sheet. {fault}",
    "Варианты правил кампании больше не допускают прежний лист. {fault}",
)
_WOULD_ARCHIVE = Phrase(
    "That would archive {name}, who is in an encounter.",
    "{name} участвует в столкновении, а отмена отправила бы персонажа в архив.",
)
_ARCHIVED = Phrase(
    "{name} is archived now, and cannot return to this one.",
    "{name} теперь в архиве и не может вернуться в это столкновение.",
)
_ELSEWHERE = Phrase(
    "{name} is in another encounter now, and cannot return to this one.",
    "{name} теперь в другом столкновении и не может вернуться в это.",
)


class VoidEntryInput(Revealing):
    """An entry to strike out."""

    index: Int
    """The index of the entry."""
    reason: Reason
    """The reason for the void, which goes into the log."""


def void_entry(situation: Situation, request: VoidEntryInput) -> Ruling:
    """Marks an entry as void, and makes every character as it would be had that entry never been made.

    Where a later entry could then not have been made, or would have come out otherwise, it is refused.
    What followed from it goes with it: an attack's resolution, a sealed roll's price, a turn's poison. A void
    resolution makes its attack pending again. A change of a sheet or of an encounter can be voided only while
    it is the latest such change, a fight's start only while nothing else of the fight stands, and a creation
    only while the character is untouched. Copies that were made to join a fight go too, if untouched.
    """
    past = situation.entry(request.index)
    target = past.entry
    if target.kind not in VOIDABLE or (target.kind is EntryKind.ENCOUNTER_STARTED and situation.version < 3):
        raise InvalidInput(_NOT_VOIDABLE, "index", index=target.index, kind=target.kind)
    if past.voided:
        raise Conflict(_VOID_ALREADY, "index", index=target.index)
    # A verifier judges the void of each tally and each copy by itself.
    tallies = [] if situation.claim else tallies_resting_on(situation, target)
    by_index = {
        each.entry.index: each for each in (*_with_sequels(situation, _whole(situation, past)), *tallies)
    }
    falling = [by_index[each] for each in sorted(by_index, reverse=True)]
    situation.history.load_characters(named.id for each in falling for named in each.entry.data.facts().named)
    for facts in (each.entry.data.facts() for each in falling):
        if facts.encounter_id:
            situation.history.load_characters(situation.encounter(facts.encounter_id).character_ids)
    indexes = {each.entry.index for each in falling}
    match target.data:
        case CharacterCreatedDetail():
            _require_untouched(situation, situation.state.characters[target.data.character.id])
        case CharacterUpdatedDetail():
            _require_character_can_go_back(situation, target, target.data)
        case EncounterStartedDetail():
            later = latest_play(situation, Latest(VOIDABLE, encounter_id=target.data.after.id))
            if later not in (None, *indexes):
                raise InvalidInput(_GONE_ON, "index", index=target.index, later=later)
        case EncounterChange():
            _require_encounter_can_go_back(situation, indexes, target.data)
    copies = [] if situation.claim else list(_untouched_copies(situation, target, indexes))
    steps = [(each, {index for index in indexes if index >= each.entry.index}) for each in falling]
    spans = [_spans(situation, each.entry) for each in falling]
    # A verifier meets the void of a sequel before it can tell whether the cause falls too.
    if not (situation.claim and getattr(target.data, "follows", None) is not None):
        by_length = sorted(chain(*spans), key=lambda each: len(each.pasts))
        longest = list({each.first.id: each for each in by_length}.values())
        later_play = LaterPlay(situation, longest, indexes)
        for span in longest:
            replayed(situation, span, indexes)
        later_play.require_the_same()
    aims = [
        {span.first.id: replayed(situation, span, fallen, judged=False) for span in changed}
        for (_, fallen), changed in zip(steps, spans, strict=True)
    ]
    things = [things_without(situation, each, aim) for each, aim in zip(falling, aims, strict=True)]
    for (each, fallen), aim, restored in zip(steps, aims, things, strict=True):
        yield from reverse(
            situation, each, request.reason, fallen, aim, each.entry.index == target.index, restored
        )
    for each in copies:
        yield from reverse(situation, each, request.reason, {each.entry.index}, {}, False, {})


def _untouched_copies(situation: Situation, entry: LogEntry, falling: Collection[int]) -> Iterator[Past]:
    """Yields the creation of each copy that was made to join by this entry, and has done nothing else."""
    joiners = entry.data.joiners if isinstance(entry.data, Muster) else ()
    for copy in (situation.state.characters[each.character.id] for each in joiners if each.copied):
        if latest_play(situation, Latest(_TOUCHING, participant_id=copy.id)) in (None, *falling):
            yield situation.entry(copy.created)


def _whole(situation: Situation, past: Past) -> Past:
    """Returns the entry that this one is the secret part of, or else itself."""
    data = past.entry.data
    if isinstance(data, CharacterAdjustedDetail) and data.follows is not None:
        return situation.entry(data.follows)
    if isinstance(data, PlayedEffectDetail) and data.withheld and situation.claim is None:
        whole = situation.entry(data.follows or 0)
        return whole if isinstance(whole.entry.data, Played) else past
    if is_part_of_a_void(situation, data):
        raise InvalidInput(_PART_OF_A_VOID, "index", index=past.entry.index)
    return past


def _spans(situation: Situation, entry: LogEntry) -> list[Stretch]:
    """Loads what it takes to replay each character that an entry has had a bearing on."""
    if situation.version < 3:
        return []
    data, facts = entry.data, entry.data.facts()
    ids = [each.character.id for each in facts.effects] + [each.bearer_id for each in edges_in(entry)]
    ids += [
        each.id for each in facts.participants if entry.referee < 3 and intents_in(situation, entry, each.id)
    ]
    resheets = isinstance(data, CharacterUpdatedDetail) and data.after.dossier
    if isinstance(data, FollowUpDetail) or getattr(data, "takes_back", None):
        ids += [each.id for each in facts.participants]
    if facts.actor and (resheets or (isinstance(data, Rerollable) and data.rerolls is not None)):
        ids.append(facts.actor.id)
    situation.history.load_characters(ids)
    return [
        span_since(situation, each, entry.index)
        for each in dict.fromkeys(ids)
        if each in situation.state.characters
    ]


def _with_sequels(situation: Situation, past: Past, *, is_first: bool = True) -> Iterator[Past]:
    """Yields an entry and all that falls with it, or refuses if another roll rests on it."""
    yield past
    for other in situation.history.referring_to(past.entry.index):
        if other.entry.kind in ROLLS and not (is_first and past.entry.kind is EntryKind.CHECK_REQUESTED):
            raise Conflict(_CARRIED, "index", index=other.entry.index)
        if other.entry.kind in _SEQUELS:
            yield from _with_sequels(situation, other, is_first=False)


def _require_untouched(situation: Situation, character: CharacterState) -> None:
    if (
        character.encounter_id
        or latest_play(situation, Latest(_TOUCHING, participant_id=character.id)) is not None
    ):
        raise Conflict(_TOUCHED, "index", name=character.name)


def _require_latest(situation: Situation, indexes: Collection[int], such: Latest) -> None:
    if (latest := situation.history.latest(such)) not in (None, *indexes):
        raise Conflict(_NOT_LATEST, "index", index=latest)


def _require_character_can_go_back(
    situation: Situation, target: LogEntry, change: CharacterUpdatedDetail
) -> None:
    character = situation.state.characters[change.character.id]
    _require_latest(situation, [target.index], Latest((target.kind,), actor_id=character.id))
    if change.before.dossier:
        if (old_id := change.before.dossier.external_id) != character.dossier.external_id:
            require_free_external_id(situation, old_id, character.id)
        if fault := fault_of(change.before.dossier.sheet, situation.settings):
            raise Conflict(_OLD_SHEET, "index", fault=fault)
    if change.before.archived and character.encounter_id:
        raise Conflict(_WOULD_ARCHIVE, "index", name=character.name)
    if change.before.exposure is Exposure.HIDDEN:
        tells = character.named_in_public and change.before.name != character.name
    else:
        tells = character.exposure is Exposure.HIDDEN
    if tells:
        situation.hidden_names.append(change.before.name)


def _require_encounter_can_go_back(
    situation: Situation, indexes: Collection[int], change: EncounterChange
) -> None:
    before = change.before
    _require_latest(situation, indexes, Latest(ENCOUNTER_CHANGES, encounter_id=before.id))
    require_settled(situation, before)
    situation.history.load_characters([*before.character_ids, *change.after.character_ids])
    for character in (situation.state.characters[each] for each in before.character_ids):
        if character.archived or character.encounter_id not in (None, before.id):
            raise Conflict(_ARCHIVED if character.archived else _ELSEWHERE, "index", name=character.name)


@way_back(VoidedDetail)
def _void_again(again: Again, told: VoidedDetail) -> Ruling | None:
    """Asks for the void again. Voiding a resolution for good is the first step in voiding its attack."""
    if again.is_shut(told.index):
        return None
    target = again.situation.entry(told.index).entry.data
    for_good = isinstance(target, AttackResolvedDetail) and told.reopens is None
    return again.ask(void_entry, index=target.facts().refers_to if for_good else told.index)
