"""Taking back the outcome of a roll that is made again or followed. Its price stays paid."""

from rollbook.base.errors import Conflict
from rollbook.base.language import Phrase
from rollbook.campaign.details.plays import Played
from rollbook.campaign.effects import LoggedEffect
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.state import CharacterState
from rollbook.referee.amendments.later_play import LaterPlay
from rollbook.referee.amendments.replays import replayed, span_since
from rollbook.referee.situation import Situation

_SET_OFF = Phrase(
    "That roll set off more than can be taken back with it, in entry {index}. Void that one first.",
    "Этот бросок вызвал то, чего вместе с ним не отменить (запись {index}). Сначала отмените её.",
)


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
    span = span_since(situation, roller.id, first.index)
    later_play = LaterPlay(situation, [span], rerolled=first.index)
    aim = replayed(situation, span, rerolled=first.index)
    later_play.require_the_same()
    return aim
