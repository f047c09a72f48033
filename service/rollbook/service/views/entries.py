"""Entries. Every way out shows them through `entry_view`, which is where a sealed one is kept shut."""

from functools import cached_property, lru_cache
from typing import Any

from pydantic import Field, SkipValidation, computed_field

from rollbook.base.chats import with_writer
from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import Ref, Shape
from rollbook.campaign.access import Viewer, Visibility, visibility_of
from rollbook.campaign.details import ALL_DETAILS
from rollbook.campaign.details.base import Detail
from rollbook.campaign.effects import by_character
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.namesakes import DisplayNames
from rollbook.games.framework.vitals import ResourceChange
from rollbook.service.views.odds import Chance, stored_chance
from rollbook.service.views.scalars import AnyDetail, Moment
from rollbook.store.columns import DiceSource
from rollbook.store.entries import FACE_BITS, EntryRow

_SEALED = Phrase("A sealed entry.", "Скрытая запись.")
_WITH_EFFECTS = frozenset(each.kind for each in ALL_DETAILS if "effects" in (*each.model_fields, *dir(each)))


class Die(Shape):
    """One die as it fell."""

    sides: int
    """The number of its sides."""
    face: int
    """What it showed, from 1."""


class Effect(Shape):
    """The change really made to a character."""

    character_id: Ref
    """The character's id."""
    life_change: int
    """Negative for damage. 2,147,483,647 restores all life, and does not tell how much was missing."""
    added_conditions: tuple[str, ...]
    """Conditions that it gained."""
    removed_conditions: tuple[str, ...]
    """Conditions that it lost."""
    resource_changes: tuple[ResourceChange, ...]
    """Its gains and losses of resources."""


class Entry(Shape):
    """An entry of the log. One that is sealed to the caller has only an index, a time and a play session."""

    id: Ref
    """An id that no entry of any other campaign has."""
    index: int
    """Its place in the log, from 0, with no gap."""
    time: Moment
    """When it was written."""
    kind: EntryKind
    """What it records."""
    play_session: int
    """The number of its play session."""
    visibility: Visibility | None = None
    """Null on an entry that is sealed to the caller; PUBLIC once revealed."""
    member_id: Ref | None = None
    """The id of the member who wrote it; null for the operator."""
    character_id: Ref | None = None
    """The id of the character who acted."""
    target_ids: tuple[Ref, ...] = ()
    """The ids of those who were attacked or opposed."""
    encounter_id: Ref | None = None
    """The encounter that it happened in."""
    round: int | None = None
    """That encounter's round."""
    label: str | None = None
    """What it was for. Also a note's text and a void's reason."""
    tags: tuple[str, ...] = ()
    """For finding it again."""
    dice: tuple[Die, ...] = ()
    """In the order drawn."""
    dice_source: DiceSource | None = None
    """Where its dice came from; null if it has none."""
    success: bool | None = None
    """A check passed, the active side won, an attack landed. Null where nothing is decided, or not yet."""
    total: int | None = None
    """A roll's total, a check's compared number, an attack's damage or effectiveness."""
    target_number: int | None = None
    """What a check's total was compared with."""
    chance: Chance | None = None
    """The chance that a check had of succeeding, before its dice."""
    pending: bool = False
    """Whether it is an attack that waits for a decision, or a request that waits for an answer."""
    awaiting_id: Ref | None = None
    """The id of the character whose decision it waits for."""
    refers_to: int | None = None
    """The index of the entry that this one resolves, answers, follows, repeats, voids or reveals."""
    voided: bool = False
    """Whether a GM has struck it out."""
    voided_by: int | None = None
    """The index of its void; null if it stands, or if the caller may not open the void."""
    rerolled_by: int | None = None
    """The index of the latest entry that rolled it again."""
    awaiting_ids: tuple[Ref, ...] = ()
    """The ids of all the characters that it waits for."""
    critical: bool = False
    """Whether it was a critical. With `success: false` it was a fumble."""
    outcome: str | None = None
    """The key of its outcome, in a game that names them."""
    via_id: Ref | None = None
    """The id of the delegate that wrote it for its member."""

    row: SkipValidation[Any] = Field(None, exclude=True)
    language: Language = Field(exclude=True)
    names: SkipValidation[Any] = Field(None, exclude=True)

    @cached_property
    def data(self) -> Detail | None:
        """Read only when needed, since that costs more than all the other fields."""
        return None if self.row is None else self.row.detail()

    @cached_property
    def data_in_words(self) -> Detail | None:
        """Its data as it is put into words, with namesakes told apart."""
        told: Detail | None = self.data and self.names.within(self.data)
        return told

    @computed_field  # type: ignore[prop-decorator]
    @property
    def effects(self) -> tuple[Effect, ...]:
        """What it did to characters' life, conditions and resources."""
        logged = getattr(self.data, "effects", ()) if self.kind in _WITH_EFFECTS else ()
        if not logged:
            return ()
        return tuple(Effect(character_id=each.character.id, **vars(each)) for each in by_character(logged))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        """One line of plain text for people: who, what, the dice, the arithmetic, the result."""
        return self.summary_in(self.language)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def detail(self) -> AnyDetail | None:
        """All that the rules were given and returned, or a change's before and after."""
        return self.data

    def summary_with_writer(self, writer: str | None) -> str:
        """Returns the summary for a chat, with its writer's name in front if it names nobody else."""
        return with_writer(self.summary, self.kind, self.character_id, writer)

    def summary_in(self, language: Language) -> str:
        if (told := self.data_in_words) is None:
            return _SEALED(language)
        return (told is self.data and self.row.summary(language)) or told.summary(language)


@lru_cache(maxsize=1024)
def _die(stored: int) -> Die:
    sides, face = divmod(stored, 1 << FACE_BITS)
    return Die(sides=sides, face=face)


def openable_parts(row: EntryRow, viewer: Viewer) -> tuple[bool, bool]:
    """Returns whether the viewer may open an entry, and its void. Its view depends on no more of them."""
    return viewer.may_open(row.audience), viewer.may_open(row.void_audience)


def entry_view(row: EntryRow, viewer: Viewer, language: Language, names: DisplayNames) -> Entry:
    entry_id = f"{row.campaign_id}:{row.index}"
    opens, opens_void = openable_parts(row, viewer)
    if not opens:
        return Entry(
            id=entry_id,
            index=row.index,
            time=row.time,
            kind=EntryKind.SEALED,
            play_session=row.play_session,
            language=language,
        )
    return Entry.model_validate(
        {
            "id": entry_id,
            "index": row.index,
            "time": row.time,
            "kind": row.kind,
            "playSession": row.play_session,
            "visibility": visibility_of(row.audience),
            "memberId": row.member_id,
            "characterId": row.actor_id,
            "targetIds": row.target_ids,
            "encounterId": row.encounter_id,
            "round": row.round,
            "label": row.label,
            "tags": row.tags,
            "dice": tuple(map(_die, row.dice)),
            "diceSource": row.dice_source,
            "success": row.success,
            "total": row.total,
            "targetNumber": row.target_number,
            "chance": row.chance and stored_chance(row.chance),
            "pending": row.pending,
            "awaitingId": row.awaiting_id if row.pending else None,
            "refersTo": row.refers_to,
            "voided": row.voided,
            "voidedBy": row.voided_by if opens_void else None,
            "rerolledBy": row.rerolled_by,
            "awaitingIds": (row.awaiting_ids or (row.awaiting_id,)) if row.pending else (),
            "critical": row.critical,
            "outcome": row.outcome,
            "viaId": row.via_id,
            "row": row,
            "language": language,
            "names": names,
        }
    )


class EntryEvent(Shape):
    """An entry, pushed to those who follow the log."""

    entry: Entry
    """The entry, as the listener may see it."""
    receipt: str
    """A signed receipt that covers it."""
