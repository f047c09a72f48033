"""Playing what a table prints as prose, under headings such as `actions` and `traits`."""

import re
from collections.abc import Mapping

from rollbook.commands.rosters.columns import Column, Columns
from rollbook.commands.rosters.formats import shorthand
from rollbook.commands.rosters.formats.actions import (
    ACTION,
    LONG_TEXTS,
    SECTIONS,
    Action,
    action_of,
    actions_in,
    numbered,
    section_of,
)
from rollbook.commands.rosters.formats.markup import BRACKETS, SPELL_LIST, is_short, lines_of, plain
from rollbook.games.framework.names import fold_name

_ATTACKS = re.compile(r"(?i)(attack|weapon|ability)s?([ _]?\d{1,2})?")
_BY_NAME = re.compile(
    "(?i)multiattack|spellcasting|^spells$|(magic|legendary) resistance|magic weapons|regeneration"
)
"""What is played, though it is no attack and no save."""
_ONE_ACTION = re.compile("multiattack|(innate)?spellcasting|breath(weapon|attack)?|regeneration")
"""The headings of columns that each hold one action."""


def _section(column: Column, text: str) -> str | None:
    """Returns which part of a stat block a cell prints, if any."""
    is_titled = column.key.casefold() == "abilities" and re.match(
        r"[A-Z][^.,]{2,60}\. ?[A-Z]|.*\bDC ?\d", text
    )
    return "traits" if is_titled else section_of(column.key) if column.kind == "text" else None


def lists_actions(column: Column) -> bool:
    return column.kind == "text" and bool(section_of(column.key) or _ATTACKS.fullmatch(column.key))


def _shortened(section: str, text: str) -> list[Action]:
    return [action_of(name or section, each, SECTIONS[section]) for name, each in shorthand.entries(text)]


def _actions(column: Column, section: str, text: str) -> list[Action]:
    if not is_short(text):
        return actions_in(section, lines_of(text))
    is_listed = column.kind == "list"
    return _shortened(
        section, re.sub(f"({BRACKETS})|,", lambda found: found[1] or ";", text) if is_listed else text
    )


def _is_played(action: Action) -> bool:
    return bool(action.attacks or action.save or _BY_NAME.search(action.name))


def with_actions(cells: Mapping[Column, str], columns: Columns) -> dict[Column, str]:
    """Adds the weapons and abilities that a row's prose prints, unless it has columns for those."""
    sections = {each: name for each, text in cells.items() if (name := _section(each, text))}
    actions = [each for column, name in sections.items() for each in _actions(column, name, cells[column])]
    for listing, text in cells.items():
        if listing.kind == "text" and _ATTACKS.fullmatch(listing.key):
            actions += filter(_is_played, _shortened("actions", text))
        elif listing.kind == "text" and _ONE_ACTION.fullmatch(fold_name(listing.key)) and " " in text:
            actions.append(action_of(listing.key.replace("_", " ").title(), plain(text), ACTION))
        elif listing.key == "spells" and SPELL_LIST.search(text):
            actions.append(action_of("Spellcasting", plain(text), ACTION))
    if not (columns.rules.printed and any(map(_is_played, actions))):
        return {each: text.replace("**", "") if each in sections else text for each, text in cells.items()}
    has_patterns = columns.rules.inputs("", "saveForDamage") is not None
    taken = {place[0] for each in cells if (place := each.place)} | (set() if has_patterns else {"abilities"})
    played = numbered(actions)
    read = {
        column: text
        for heading, text in played.items()
        if (column := columns.meaning(heading)) and not (column.place and column.place[0] in taken)
    }
    kept = {each: plain(text) if each in sections else text for each, text in cells.items()}
    is_whole = any(each.attacks or each.save for each in actions) and not (taken or LONG_TEXTS in played)
    return read | {each: text for each, text in kept.items() if not (is_whole and each in sections)}
