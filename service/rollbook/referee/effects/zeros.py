"""Which conditions may have had the value of 0 that referee 3 left out of its entries."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations, islice

from rollbook.campaign.state import State
from rollbook.referee.situation import Zeros

_MOST_TRIES = 64


def possible_zeros(
    state: State,
    character_ids: Iterable[str],
    encounter_id: str | None,
    sure: Zeros = frozenset(),
    given: Zeros = frozenset(),
) -> Iterator[Zeros]:
    """Yields choices among what is `given` and what these characters, or any in a fight, hold.

    The likeliest come first, and each has those that are `sure`.
    """
    encounter = state.encounters.get(encounter_id or "")
    ids = {*character_ids, *(encounter.character_ids if encounter else ())} & state.characters.keys()
    held = {
        (who, each.name, each.given_at)
        for who in ids
        for each in state.characters[who].terms
        if each.value is None
    }
    unsure = sorted((held | given) - sure)
    counts = dict.fromkeys([0, 1, len(unsure), *range(2, len(unsure))])
    choices = map(sure.union, chain.from_iterable(combinations(unsure, count) for count in counts))
    return islice(filter(None, choices), _MOST_TRIES)
