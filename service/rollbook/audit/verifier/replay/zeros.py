"""A condition's value of 0, which referee 3 left out of its entries.

Its server went on with the 0 while it held the character in memory, and with no value after that. So an entry
of referee 3 holds if it does with 0 for some of the conditions that have no value.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, combinations, islice

from rollbook.audit.verifier.faults import Fault
from rollbook.base.errors import Refusal
from rollbook.campaign.details.characters import CharacterAdjustedDetail
from rollbook.campaign.entry import LogEntry
from rollbook.campaign.intents import intent_of
from rollbook.campaign.state import State
from rollbook.dice.source import WrongDice
from rollbook.referee.situation import Zeros
from rollbook.referee.ways_back import Unfounded

FAILURES = Fault, Refusal, Unfounded, WrongDice
_MOST_TRIES = 64


def holds_with_zeros(state: State, entry: LogEntry, judge: Callable[[Zeros], None]) -> bool:
    """Returns whether an entry that has failed passes `judge` with some values of 0."""
    for zeros in islice(_choices(state, entry), _MOST_TRIES) if entry.referee == 3 else ():
        with suppress(*FAILURES):
            judge(zeros)
            return True
    return False


def _choices(state: State, entry: LogEntry) -> Iterator[Zeros]:
    """Yields the fewest first. Terms that say nothing were written only for a 0, so each choice has those."""
    data, facts = entry.data, entry.data.facts()
    effects = data.effects if isinstance(data, CharacterAdjustedDetail) else facts.effects  # Sealed ones too.
    given = (each for effect in effects for each in intent_of(effect).condition_terms)
    characters = filter(None, (state.characters.get(each.id) for each in facts.named))
    held = (each for character in characters for each in character.terms)
    without = {(each.name, each.given_at): each.matter for each in chain(given, held) if each.value is None}
    sure = frozenset(key for key, matter in without.items() if not matter and key[1] in (0, entry.index))
    unsure = [key for key in without if key not in sure]
    for count in range(not sure, len(unsure) + 1):
        yield from map(sure.union, combinations(unsure, count))
