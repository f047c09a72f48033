"""Characters, now and in the past."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache, cached
from sqlalchemy import Boolean, Integer, Text, all_, any_, bindparam, case, cast, func, select
from sqlalchemy.dialects.postgresql import ARRAY, JSON

from rollbook.base.shapes import Shape
from rollbook.campaign.access import Viewer
from rollbook.campaign.slots import specialise
from rollbook.campaign.state import CharacterState, Exposure
from rollbook.games.framework.names import fold_name
from rollbook.games.framework.system import System
from rollbook.referee.history import Cast
from rollbook.store.statement import Executor, Statement, constant, in_campaign
from rollbook.store.tables import character, character_past

_EXTERNAL_ID = bindparam("external_id", type_=Text)
_CONTROLLED = bindparam("gm", type_=Boolean) | (character.c.owner_id == bindparam("member", type_=Text))
_SHEET_SEEN = _CONTROLLED | (character.c.exposure == Exposure.OPEN.value)
_NAME, _TAG, _OWNER = (bindparam(each, type_=Text) for each in ("name", "tag", "owner_id"))
_WORDS, _FIGHTING = (bindparam(each, type_=ARRAY(Text)) for each in ("words", "fighting"))
_DESCRIPTION = cast(character.c.state, JSON).op("#>>", return_type=Text)(constant("'{dossier,description}'"))
_UNSEEN = character.c.owner_id.is_(None) & (character.c.exposure == Exposure.HIDDEN.value)
_TRUE_NAME = case((_CONTROLLED, character.c.folded_true_name))
_IN_RESERVE = bindparam("in_reserve", type_=Boolean)
_LISTED = (
    in_campaign(character),
    character.c.archived == bindparam("archived"),
    ~character.c.void,
    _CONTROLLED | (character.c.exposure != Exposure.HIDDEN.value),
    _EXTERNAL_ID.is_(None) | ((character.c.external_id == _EXTERNAL_ID) & _SHEET_SEEN),
    _TAG.is_(None) | ((any_(character.c.folded_tags) == _TAG) & _SHEET_SEEN),
    _NAME.is_(None)
    | (func.strpos(character.c.folded_name, _NAME) > 0)
    | (func.strpos(_TRUE_NAME, _NAME) > 0),
    _OWNER.is_(None) | (character.c.owner_id == _OWNER),
    _WORDS.is_(None) | (_SHEET_SEEN & _DESCRIPTION.op("~", is_comparison=True)(all_(_WORDS))),
    func.coalesce((_UNSEEN & (character.c.id != all_(_FIGHTING))) == _IN_RESERVE, constant("true")),
)
_NAMES = Statement(
    select(character.c.id, character.c.name, character.c.owner_id, _UNSEEN, _TRUE_NAME)
    .where(*_LISTED)
    .order_by(character.c.created)
)
_BY_ID = Statement(
    select(character.c.state).where(
        in_campaign(character), character.c.id == any_(bindparam("ids", type_=ARRAY(Text)))
    )
)
_ALL = Statement(
    select(character.c.state).where(in_campaign(character), ~character.c.void).order_by(character.c.created)
)
_LIST = Statement(
    select(character.c.state)
    .where(*_LISTED, character.c.created > bindparam("after"))
    .order_by(character.c.created)
    .limit(bindparam("limit", type_=Integer))
)
_COUNT_LISTED = Statement(select(func.count()).where(*_LISTED))
_COUNT = Statement(
    select(func.count(), func.count().filter(~character.c.archived, character.c.owner_id == _OWNER)).where(
        in_campaign(character),
        (character.c.owner_id == _OWNER) | (character.c.exposure != Exposure.HIDDEN.value),
    )
)
_BY_EXTERNAL_ID = Statement(
    select(character.c.id).where(in_campaign(character), character.c.external_id == _EXTERNAL_ID, _SHEET_SEEN)
)
_CHANGED = Statement(
    select(character.c.id).where(
        in_campaign(character),
        select(character_past.c.id)
        .where(in_campaign(character_past), character_past.c.id == character.c.id)
        .where(character_past.c.index > bindparam("after"))
        .exists(),
    )
)
_AS_OF = Statement(
    select(character_past.c.state)
    .where(
        in_campaign(character_past),
        character_past.c.id == bindparam("id"),
        character_past.c.index <= bindparam("index"),
    )
    .order_by(character_past.c.index.desc())
    .limit(1)
)


_MOST_KEPT, _USUAL_LENGTH = 200, 4000
_SHEETS: WeakValueDictionary[tuple[str, str], Shape] = WeakValueDictionary()


def _parsed(stored: str, system: System) -> CharacterState:
    return specialise(CharacterState, system).model_validate_json(stored)


@cached(
    LRUCache(_MOST_KEPT, getsizeof=lambda kept: 1 + kept[1] // _USUAL_LENGTH),
    key=lambda stored, campaign_id, _system: (stored, campaign_id),
)
def _kept(stored: str, campaign_id: str, system: System) -> tuple[CharacterState, int]:
    character = _parsed(stored, system)
    dossier = character.dossier
    sheet = _SHEETS.setdefault((campaign_id, dossier.sheet.model_dump_json()), dossier.sheet)
    return character.but(dossier=dossier.but(sheet=sheet)), len(stored)


def read_character(stored: str, campaign_id: str, system: System) -> CharacterState:
    """Gives a campaign's equal sheets as one object, so that what follows from it is remembered.

    Campaigns share none, since each would make the other forget what follows under its own settings.
    """
    return _kept(stored, campaign_id, system)[0]


async def characters_by_id(
    db: Executor, campaign_id: str, system: System, ids: Collection[str]
) -> list[CharacterState]:
    return [
        read_character(state, campaign_id, system)
        for (state,) in await db.run(_BY_ID, campaign=campaign_id, ids=list(ids))
    ]


async def all_characters(db: Executor, campaign_id: str, system: System) -> Iterator[CharacterState]:
    """Archived ones too. Each is parsed only when its turn comes, since there may be thousands."""
    return (_parsed(state, system) for (state,) in await db.run(_ALL, campaign=campaign_id))


async def character_as_of(
    db: Executor, campaign_id: str, system: System, character_id: str, index: int
) -> CharacterState | None:
    rows = await db.run(_AS_OF, campaign=campaign_id, id=character_id, index=index)
    return read_character(rows[0][0], campaign_id, system) if rows else None


def _in_any_case(word: str) -> str:
    """Returns a pattern with both cases of each letter, since Postgres knows no Cyrillic in a `C` locale."""
    cases = ("еёЕЁ" if each in "еёЕЁ" else (each, each.lower(), each.upper()) for each in word)
    return "".join(f"({'|'.join(map(re.escape, dict.fromkeys(each)))})" for each in cases)


@dataclass(frozen=True)
class CharacterSearch:
    """The characters that a viewer knows of. An id, a tag or a text finds only sheets that they may see."""

    campaign_id: str
    viewer: Viewer
    archived: bool = False
    external_id: str | None = None
    name: str | None = None
    tag: str | None = None
    owner_id: str | None = None
    text: str | None = None
    in_reserve: bool | None = None
    fighting: tuple[str, ...] = ()
    """The ids of those in a fight, which `in_reserve` needs."""

    @property
    def _values(self) -> dict[str, Any]:
        folded = {"name": self.name and fold_name(self.name), "tag": self.tag and fold_name(self.tag)}
        return (
            vars(self)
            | folded
            | {
                "words": self.text and list(map(_in_any_case, self.text.split())),
                "fighting": list(self.fighting),
            }
            | {"campaign": self.campaign_id, "gm": self.viewer.is_gm, "member": self.viewer.member_id}
        )

    async def page(self, db: Executor, system: System, after: int, limit: int) -> list[CharacterState]:
        rows = await db.run(_LIST, after=after, limit=limit, **self._values)
        return [read_character(state, self.campaign_id, system) for (state,) in rows]

    async def count(self, db: Executor) -> int:
        return int((await db.run(_COUNT_LISTED, **self._values))[0][0])

    async def cast(self, db: Executor) -> list[Cast]:
        return [Cast(*row) for row in await db.run(_NAMES, **self._values)]


async def changed_after(db: Executor, campaign_id: str, index: int) -> list[str]:
    """Returns the ids of those that a later entry has changed, hidden ones too."""
    return [each for (each,) in await db.run(_CHANGED, campaign=campaign_id, after=index)]


async def count_characters(db: Executor, campaign_id: str, owner_id: str | None) -> tuple[int, int]:
    """Returns how many a player has known of, and how many of their own are in play."""
    [(everybody, own)] = await db.run(_COUNT, campaign=campaign_id, owner_id=owner_id)
    return everybody, own


async def holder_of_external_id(
    db: Executor, campaign_id: str, external_id: str, viewer: Viewer
) -> str | None:
    rows = await db.run(
        _BY_EXTERNAL_ID,
        campaign=campaign_id,
        external_id=external_id,
        gm=viewer.is_gm,
        member=viewer.member_id,
    )
    return rows[0][0] if rows else None
