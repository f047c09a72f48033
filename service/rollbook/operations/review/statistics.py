"""Who was lucky, and whether the dice were fair."""

from rollbook.dice.fairness import fairness
from rollbook.operations.review.history import Filtered
from rollbook.runtime.reader import Reader
from rollbook.shapes import Ref, Shape, saturate
from rollbook.store.tallies import ActorTally, tally
from rollbook.views.characters import Character, character_views


class Luck(Shape):
    checks: int
    """Checks and opposed checks that had an outcome."""
    successes: int
    """How many of them succeeded."""
    expected_successes: float
    """The sum of the chances that they had."""


class CharacterStatistics(Luck):
    """One character's luck and wounds."""

    character_id: Ref
    """The character's id."""
    character: Character
    """The character."""
    damage_dealt: int
    """The damage that its attacks and effects did."""
    damage_taken: int
    """The damage that it took, from any cause."""
    attacks: int
    """The attacks that it made."""
    hits: int
    """How many of them landed."""
    criticals: int
    """Its critical checks and attacks, fumbles aside."""
    healing_done: int
    """The life that its attacks and effects gave back."""
    felled: int
    """How often it brought somebody down."""


class FaceCounts(Shape):
    """How the dice of one size fell."""

    sides: int
    """The size, up to 100."""
    counts: tuple[int, ...]
    """How often each face came up, from 1."""
    p_value: float | None
    """Of a chi-squared test of fairness; null while there are too few dice."""


class Statistics(Luck):
    """Over what the caller may see. Voided entries count for `faces` only."""

    faces: tuple[FaceCounts, ...]
    """From the smallest die to the largest."""
    characters: tuple[CharacterStatistics, ...]
    """Those who acted or were hurt, oldest first."""


async def get_statistics(reader: Reader, request: Filtered) -> Statistics:
    """Successes against expected successes, damage, and face counts with a fairness test."""
    actors, taken, faces = await tally(reader.db, await request.search(reader))
    deeds = {each.character_id: each for each in actors if each.character_id}
    known = await character_views(reader, {*deeds, *taken})

    def of_character(character: Character) -> CharacterStatistics:
        own = deeds.get(character.id, ActorTally(character.id))
        return CharacterStatistics(
            character=character,
            damage_taken=saturate(taken.get(character.id, 0)),
            **own._asdict(),
        )

    def of_die(sides: int) -> FaceCounts:
        counts = tuple(faces.get((sides, face), 0) for face in range(1, sides + 1))
        return FaceCounts(sides=sides, counts=counts, p_value=fairness(counts))

    return Statistics(
        checks=sum(each.checks for each in actors),
        successes=sum(each.successes for each in actors),
        expected_successes=sum(each.expected_successes for each in actors),
        faces=tuple(map(of_die, sorted({sides for sides, _ in faces}))),
        characters=tuple(
            map(
                of_character,
                sorted(known.values(), key=lambda each: reader.state.characters[each.id].created),
            )
        ),
    )
