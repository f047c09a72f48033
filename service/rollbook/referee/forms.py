"""Reading a form or a chosen move as the system's own input, and naming its fields in a refusal."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from rollbook.base.errors import InvalidInput, Refusal
from rollbook.base.language import Phrase, quoted
from rollbook.base.remembering import remembered
from rollbook.base.shapes import Shape, ShapeT
from rollbook.campaign.state import CharacterState
from rollbook.games.framework.forms.blanks import Blank
from rollbook.games.framework.forms.filling import Form, Values, by_key
from rollbook.games.framework.forms.offers import Offer
from rollbook.games.framework.glossary import LACKS
from rollbook.games.framework.names import did_you_mean, fold_name
from rollbook.games.framework.sheets import Setup
from rollbook.games.framework.system import System
from rollbook.referee.inputs import OneOf, OptionsInput, SheetInput
from rollbook.referee.notation import expressions_in, require_clear, texts_in
from rollbook.referee.situation import Situation

_MOVE = Phrase("move", "хода")
_NEEDS_CHARACTER = Phrase("A move needs a character.", "Для хода нужен персонаж.")

FormsUsed = dict[str, Form]
"""By the dotted path of the system's own input, such as `sheet.twoD6`."""


@contextmanager
def naming_fields(used: FormsUsed) -> Iterator[None]:
    """Gives a refusal the key of the form's field that it is about."""
    try:
        yield
    except Refusal as refusal:
        for path, form in reversed(used.items()):
            if inner := (refusal.field or "").partition(f"{path}.")[2]:
                refusal.field = form.key_at(inner)
                break
        raise


@lru_cache(maxsize=64)
def _sheet_blanks(game: System, options: Shape) -> list[Blank]:
    return game.forms.sheet(game, Setup(options, {}))


def sheet_form(game: System, setup: Setup[Any]) -> Form:
    return Form(_sheet_blanks(game, setup.options))


def options_form(game: System, options: Shape) -> Form:
    """Returns the form for a campaign's options, whose defaults are the options as they stand."""
    blanks = game.forms.options(game, Setup(options, {}))
    held = Form(blanks).read(options.model_dump(mode="json"))
    return Form([replace(each, default=tuple(held.get(each.key, ()))) for each in blanks])


def sheet_values(game: System, setup: Setup[Any], sheet: Shape) -> dict[str, Sequence[str]]:
    """Returns a sheet in the terms of its form, without what is asked only of a new one."""
    form = sheet_form(game, setup)
    implied = {each.key: each.default for each in form.blanks if each.implied}
    values = implied | form.read(sheet.model_dump(mode="json"))
    flags = {each.unless for each in form.blanks}
    return {key: each for key, each in values.items() if key not in flags}


def _clear(form: Form, filled: ShapeT, stored: Iterable[str] = ()) -> ShapeT:
    """Returns what a form was read as, unless a doubtful expression was typed into it."""
    require_clear(((form.key_at(path), text) for path, text in expressions_in(filled)), stored)
    return filled


def read_sheet(
    sent: SheetInput, game: System, setup: Setup[Any], used: FormsUsed, before: Shape | None = None
) -> Any:
    """Returns a new sheet's input or, with the sheet as it was `before`, a change to it."""
    if sent.general is None:
        return sent.of(game, "sheet")
    form = used[f"sheet.{game.id}"] = sheet_form(game, setup)
    if before:
        return _clear(
            form, form.changed(game.shapes.sheet_input, before, by_key(sent.general)), texts_in(before)
        )
    whole: dict[str, Any] = {}
    form.fill(whole, by_key(sent.general), defaults=True)
    return _clear(form, form.parse(game.shapes.sheet_input, whole))


def read_options(sent: OptionsInput, game: System, before: Shape, used: FormsUsed) -> Any:
    if sent.general is None:
        return sent.of(game, "options")
    form = used[f"options.{game.id}"] = options_form(game, before)
    return form.changed(game.shapes.options_input, before, by_key(sent.general))


def find_offer(offers: Iterable[Offer], key: str, owner: str) -> Offer:
    known = {each.key: each for each in offers}
    if key not in known:
        hint = did_you_mean(key, {fold_name(each): quoted(each) for each in known})
        raise InvalidInput(LACKS, "move", owner=owner, noun=_MOVE, name=key, hint=hint)
    return known[key]


def filled_in(offer: Offer, values: Values, shape: type[ShapeT]) -> tuple[ShapeT, Form]:
    return _filled_in(offer, shape, values) if values else _with_defaults(offer, shape)


@remembered
def _with_defaults(offer: Offer, shape: type[Any]) -> tuple[Any, Form]:
    return _filled_in(offer, shape, {})


def _filled_in(offer: Offer, shape: type[ShapeT], values: Values) -> tuple[ShapeT, Form]:
    form, whole = Form(offer.blanks), copy.deepcopy(dict(offer.fixed))
    form.fill(whole, values, defaults=True)
    defaults = (text for blank in offer.blanks for text in blank.default)
    return _clear(form, form.parse(shape, whole), defaults), form


def read_input(
    situation: Situation, sent: OneOf, character: CharacterState | None, field: Literal["check", "attack"]
) -> Any:
    """Returns the system's own check or attack, which may be given as one of a character's moves."""
    game, chosen = situation.game, sent.general
    if chosen is None:
        return sent.of(game, field)
    if character is None:
        raise InvalidInput(_NEEDS_CHARACTER, field)
    offers = (game.forms.checks if field == "check" else game.forms.attacks)(
        game, situation.actor(character), situation.setup
    )
    values = by_key(chosen.values)
    if field == "attack":
        values.pop("target", None)
    request, situation.forms[f"{field}.{game.id}"] = filled_in(
        find_offer(offers, chosen.move, character.name), values, getattr(game.shapes, field)
    )
    return request
