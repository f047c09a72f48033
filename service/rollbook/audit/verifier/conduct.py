"""Whether a player kept to their own characters and their own turn."""

from collections.abc import Iterator

from rollbook.audit.verifier.faults import EntryFault
from rollbook.audit.verifier.knowledge import Knowledge
from rollbook.log.details.base import Facts
from rollbook.log.details.characters import CharacterCreatedDetail, CharacterUpdatedDetail
from rollbook.log.details.combat import ActionDetail, AttackDetail, AttackResolvedDetail
from rollbook.log.details.encounters import TurnStartedDetail
from rollbook.log.details.rolls import OpposedCheckDetail
from rollbook.log.entry import LogEntry


def check_conduct(knowledge: Knowledge, entry: LogEntry, facts: Facts, referent: LogEntry | None) -> None:
    """Of an entry that a player wrote."""
    for deed in _oversteps(knowledge, entry, facts, referent):
        raise EntryFault(entry.index, f"has a player {deed}, which their role does not allow")


def _oversteps(
    knowledge: Knowledge, entry: LogEntry, facts: Facts, referent: LogEntry | None
) -> Iterator[str]:
    for character_id in _acted_for(entry, facts, referent):
        character = knowledge.followed(character_id) or knowledge.with_sheet(character_id)
        if character and character.owner_id != entry.member:
            yield f"act for {character.name}, who is not theirs"
    if entry.physical and not knowledge.state.settings.physical_dice:
        yield "type in physical dice"
    match data := entry.data:
        case CharacterCreatedDetail() if data.after.owner_id != entry.member:
            yield "create a character for somebody else"
        case CharacterUpdatedDetail(before=before, after=after):
            if not (before.owner_id == after.owner_id == entry.member and before.exposure is after.exposure):
                yield "change an owner, an exposure or somebody else's character"
        case TurnStartedDetail() if data.before.current_id is None:
            yield "end a turn that is nobody's"
        case AttackDetail(automatic=True):
            yield "resolve a round"
        case AttackDetail() | ActionDetail() if facts.actor:
            actor = knowledge.followed(facts.actor.id)
            encounter = knowledge.state.encounters.get((actor or data).encounter_id or "")
            if encounter and encounter.current_id != facts.actor.id:
                yield "act out of turn"


def _acted_for(entry: LogEntry, facts: Facts, referent: LogEntry | None) -> list[str]:
    acting = [facts.actor]
    match data := entry.data:
        case TurnStartedDetail():
            return [data.before.current_id or ""]
        case AttackResolvedDetail():
            acting = [referent.data.facts().awaiting if referent else None]
        case OpposedCheckDetail() if data.passive.request is not None:
            acting.append(data.passive.actor)
        case AttackDetail() if data.request.speaks_for_target:
            acting += data.targets
    return [named.id for named in acting if named]
