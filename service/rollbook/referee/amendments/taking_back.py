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
from rollbook.referee.history import Past
from rollbook.referee.situation import Situation

_SEQUELS = EntryKind.EFFECT, EntryKind.TALLY, EntryKind.CHECK_REQUESTED
_OF_PLAY = KNOWN_KINDS - {EntryKind.NOTE}
_MOST_SHUT = 1000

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

    Any sealed entry counts, since a player may not learn what it is about, but for the sealed part of play
    that left these characters out. Earlier logs hold such requests.
    """
    viewer, history, start = situation.viewer, situation.history, first.index + 1
    if viewer.is_gm or situation.claim or not changed_ids:
        return
    history.load_characters(changed_ids)
    unseen = {each for each in changed_ids if not viewer.sees_sheet(situation.state.characters[each])}
    shut = {each.place: _cause(each.kind, each.refers_to) for each in history.shut_since(start, _MOST_SHUT)}
    theirs = {past.entry.index: past for each in changed_ids for past in history.since(start, _OF_PLAY, each)}
    own = {first.index}
    for index in sorted({*shut, *theirs}):
        pause()
        past = theirs.get(index)
        cause = _cause(past.entry.kind, past.entry.data.facts().refers_to) if past else shut[index]
        if cause in own:
            own.add(index)
            continue
        may_concern_them = past or cause is None or cause in theirs or len(shut) == _MOST_SHUT
        if (index in shut and may_concern_them) or (past and _changes_any(past, unseen)):
            raise Conflict(_SECRET_SINCE, "index", index=first.index)


def _cause(kind: str, refers_to: int | None) -> int | None:
    """Returns the index of the entry that one was written with, if it is not a request's own."""
    return refers_to if kind in _SEQUELS else None


def _changes_any(past: Past, ids: Collection[str]) -> bool:
    stands = not (past.voided or past.entry.kind is EntryKind.VOIDED)
    return stands and any(each.character.id in ids for each in past.entry.data.facts().effects)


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
