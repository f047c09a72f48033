"""Taking back the outcome of a roll that is made again or followed. Its price stays paid."""

from collections.abc import Collection

from rollbook.base.errors import Conflict
from rollbook.base.language import Phrase
from rollbook.base.pausing import pause
from rollbook.campaign.details.plays import Played
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import KNOWN_KINDS, EntryKind
from rollbook.campaign.state import CharacterState
from rollbook.referee.amendments.later_play import LaterPlay
from rollbook.referee.amendments.replays import replayed, span_since
from rollbook.referee.situation import Situation

_WRITTEN_WITH_IT = EntryKind.EFFECT, EntryKind.TALLY, EntryKind.CHECK_REQUESTED

_SET_OFF = Phrase(
    "That roll set off more than can be taken back with it, in entry {index}. Void that one first.",
    "Этот бросок вызвал то, чего вместе с ним не отменить (запись {index}). Сначала отмените её.",
)
_SECRET_SINCE = Phrase(
    "Something secret has happened since entry {index}. Only a GM can take its result back now.",
    "После записи {index} произошло что-то скрытое. Теперь заменить её итог может только ведущий.",
)


def require_no_secret_since(situation: Situation, first: LogEntry, changed_ids: Collection[str]) -> None:
    """Refuses a player whose answer could depend on a sealed entry, or on later play with a secret sheet.

    Any sealed entry counts, since a player may not learn what it is about. Earlier logs hold such requests.
    """
    viewer, characters = situation.viewer, situation.state.characters
    if viewer.is_gm or situation.claim or not changed_ids:
        return
    unseen = {each for each in changed_ids if not viewer.sees_sheet(characters[each])}
    own = {first.index}
    for past in situation.history.since(first.index + 1, KNOWN_KINDS):
        pause()
        facts = past.entry.data.facts()
        if past.entry.kind in _WRITTEN_WITH_IT and facts.refers_to in own:
            own.add(past.entry.index)
        elif not viewer.may_open(past.audience) or (
            any(each.character.id in unseen for each in facts.effects)
            and not (past.voided or past.entry.kind is EntryKind.VOIDED)
        ):
            raise Conflict(_SECRET_SINCE, "index", index=first.index)


def outcome_effects(situation: Situation, first: LogEntry) -> list[LoggedEffect]:
    """Returns what a roll's outcome did, or refuses a roll that reached beyond its roller."""
    sequels = [
        each.entry
        for each in situation.history.referring_to(first.index)
        if each.entry.kind is EntryKind.EFFECT
    ]
    for entry in (each for each in sequels if isinstance(each.data, Played)):
        if entry.data.facts().targets or situation.history.referring_to(entry.index):
            raise Conflict(_SET_OFF, "index", index=entry.index)
    return [each for entry in (first, *sequels) for each in entry.data.facts().effects if each.part is None]


def without_outcome(situation: Situation, first: LogEntry, roller: CharacterState) -> CharacterState:
    """Returns the roller as it would be without a roll's outcome, or refuses if later play depends on it."""
    if not (outcome_effects(situation, first) or roller.unknown):
        return roller
    require_no_secret_since(situation, first, [roller.id])
    span = span_since(situation, roller.id, first.index)
    later_play = LaterPlay(situation, [span], rerolled=first.index)
    aim = replayed(situation, span, rerolled=first.index)
    later_play.require_the_same()
    return aim
