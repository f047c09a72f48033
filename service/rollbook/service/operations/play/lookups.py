"""The answers to `find`, `recap`, `who has` and `things`."""

import re
from typing import TypeVar

from rollbook.base.errors import InvalidInput
from rollbook.base.language import Phrase
from rollbook.base.validation import parse_input
from rollbook.campaign.access import Visibility
from rollbook.campaign.details.things import counter_words
from rollbook.campaign.kinds import VOIDABLE
from rollbook.campaign.state import Exposure
from rollbook.campaign.things import Thing
from rollbook.commands.moves.records import number_in
from rollbook.referee.history import Latest
from rollbook.referee.things.known import known_things
from rollbook.service.operations.play.things import HoldersQuery, list_holders
from rollbook.service.operations.review.history import LogQuery, list_entries
from rollbook.service.operations.review.recaps import RecapQuery, get_recap
from rollbook.service.runtime.reader import Reader

ThingT = TypeVar("ThingT", bound=Thing)

_MOST_FOUND = 10
_WHAT = Phrase('Say what to look for, as in "find amulet".', "Укажите, что искать: «найти амулет».")
_NOTHING = Phrase("No entry holds those words.", "Записей с такими словами нет.")
_EARLIER = Phrase("Earlier entries hold them too.", "Есть и более ранние записи.")
_WHAT_ITEM = Phrase('Say what to look for, as in "who has amulet".', "Укажите, что искать: «у кого амулет».")
_NOBODY = Phrase("Nobody has that, as far as you can see.", "Насколько вам видно, этого ни у кого нет.")
_TABLES = Phrase("Tables: {names}.", "Таблицы: {names}.")
_SECRET = Phrase("{name} (secret)", "{name} (тайно)")
_NO_THINGS = Phrase("There is no purse, clock or table yet.", "Ни казны, ни часов, ни таблиц пока нет.")
_WHICH = Phrase('Give the number of a play session, as in "recap 3".', "Укажите номер встречи: «итоги 3».")


async def found_text(reader: Reader, words: str) -> tuple[str, bool]:
    """Returns the latest entries that stand and hold the words, and whether any of them is sealed."""
    if not words:
        raise InvalidInput(_WHAT, "text")
    query = parse_input(LogQuery, {"last": _MOST_FOUND, "filter": {"text": words, "voided": False}})
    page = await list_entries(reader, query)
    found = list(page.nodes)
    lines = [_EARLIER(reader.language)] * page.has_previous + [
        f"{each.index}. {each.summary}" for each in found
    ]
    sealed = any(each.visibility is not Visibility.PUBLIC for each in found)
    return "\n".join(lines) or _NOTHING(reader.language), sealed


async def recap_text(reader: Reader, words: str, *, public: bool) -> str:
    """Tells the open play session, or the one before while nothing has been played in it."""
    number = number_in(words.split()) if words else reader.head.play_session
    if number is None:
        raise InvalidInput(_WHICH, "text")
    if not words and number > 1:
        teller = reader.as_onlooker() if public else reader
        number -= (
            await teller.ask(lambda situation: situation.history.latest(Latest(VOIDABLE, this_session=True)))
            is None
        )
    return (await get_recap(reader, RecapQuery(number=number, public=public))).text


async def holders_text(reader: Reader, words: str) -> tuple[str, bool]:
    """Returns who has a resource, and whether that tells of a secret sheet or counter."""
    if not (name := re.sub(r"(?i)^(the|an?)\s+", "", words.rstrip("? "))):
        raise InvalidInput(_WHAT_ITEM, "text")
    lines, is_secret = [], False
    for each in await list_holders(reader, parse_input(HoldersQuery, {"name": name})):
        held, character = each.resource, each.character_id and await reader.character(each.character_id)
        is_secret |= character.exposure is not Exposure.OPEN if character else held.secret
        described = f" — {' '.join(held.description.split())}" if held.description else ""
        lines.append(f"{each.holder}: {held.title} {held.value}{described}")
    return "\n".join(lines) or _NOBODY(reader.language), is_secret


async def things_text(reader: Reader) -> str:
    things, language = await reader.ask(known_things), reader.language

    def marked(thing: ThingT) -> ThingT:
        return thing.but(name=_SECRET(language, name=thing.name)) if thing.secret else thing

    lines = [counter_words(marked(each), language) for each in things.counters]
    if things.tables:
        lines.append(_TABLES(language, names=", ".join(marked(each).name for each in things.tables)))
    return "\n".join(lines) or _NO_THINGS(language)
