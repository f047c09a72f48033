"""A condition's value of 0, which referee 3 left out of its entries.

Its server went on with the 0 while it held the character in memory, and with no value after that. So an entry
of referee 3 holds if it does with 0 for some of the conditions that have no value.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress

from rollbook.audit.verifier.faults import Fault
from rollbook.base.errors import Refusal
from rollbook.campaign.details.characters import CharacterAdjustedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import intent_of
from rollbook.campaign.state import State
from rollbook.dice.source import WrongDice
from rollbook.games.framework.vitals import EffectPart
from rollbook.referee.effects.zeros import possible_zeros
from rollbook.referee.situation import Zeros
from rollbook.referee.ways_back import Unfounded

FAILURES = Fault, Refusal, Unfounded, WrongDice


def holds_with_zeros(state: State, entry: LogEntry, judge: Callable[[Zeros], None]) -> bool:
    """Returns whether an entry that has failed passes `judge` with some values of 0."""
    for zeros in _choices(state, entry) if entry.referee == 3 else ():
        with suppress(*FAILURES):
            judge(zeros)
            return True
    return False


def _choices(state: State, entry: LogEntry) -> Iterator[Zeros]:
    """Terms that say nothing were written only for a 0. An undoing took the 0 off whatever held one."""
    data, facts = entry.data, entry.data.facts()
    effects = data.effects if isinstance(data, CharacterAdjustedDetail) else facts.effects  # Sealed ones too.
    given = {
        ("", each.name, each.given_at): each.matter
        for effect in effects
        for each in intent_of(effect).condition_terms
        if each.value is None and each.given_at in (0, entry.index)
    }
    sure = {key for key, matter in given.items() if not matter}
    for effect in (each for each in effects if each.part is EffectPart.UNDOING):
        sure |= {(effect.character.id, each.name, each.given_at) for each in effect.old_terms}
    ids = (each.id for each in facts.named)
    return possible_zeros(state, ids, facts.encounter_id, frozenset(sure), frozenset(given))
