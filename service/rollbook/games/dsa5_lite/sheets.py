"""Making and changing a character, and a campaign's options."""

from collections.abc import Iterator, Mapping, Sequence

from rollbook.base.errors import InvalidInput
from rollbook.base.language import Language, Phrase
from rollbook.base.shapes import overlay
from rollbook.games.dsa5_lite.sheet_shapes import (
    Dsa5LiteAttributes,
    Dsa5LiteOptions,
    Dsa5LiteSheet,
    Dsa5LiteSheetInput,
)
from rollbook.games.dsa5_lite.tables import ATTRIBUTES, SKILLS, STATS, campaign_stats
from rollbook.games.dsa5_lite.values import values_of
from rollbook.games.framework import weapons
from rollbook.games.framework.names import fold_name, refuse_twins
from rollbook.games.framework.sheets import Actor, Draft, Problem, Setup, Stat, StatDefinition

_ADDED_TO_THE_DIE = 7
AT_CREATION = range(8, 14)

_NOT_A_SKILL = Phrase(
    '"{name}" names {stat}, which is not a skill. Choose another name.',
    "«{name}» — это {stat}, а не навык. Выберите другое название.",
)
_GIVEN_AND_ROLLED = Phrase(
    "Give the attributes or have them rolled, not both.", "Атрибуты либо задают, либо бросают."
)
_ROLLED_LATE = Phrase(
    "Attributes are rolled only at creation. Set their values.",
    "Атрибуты бросают только при создании. Задайте их значения.",
)

_LIMITS = Phrase(
    "A new character has all eight attributes, each from 8 to 13, or rolls them.",
    "У нового персонажа заданы все восемь атрибутов, от 8 до 13, или они бросаются.",
)


def definitions(language: Language) -> Sequence[StatDefinition]:
    return STATS.definitions(language)


def default_formulas() -> Mapping[str, str]:
    return {name: formula.default for name, formula in campaign_stats(()).formulas.items()}


def check_formula(name: str, expression: str, options: Dsa5LiteOptions) -> None:
    campaign_stats(options.skills).formulas[name].check(expression)


def check_options(options: Dsa5LiteOptions) -> None:
    for place, skill in enumerate(options.skills):
        taken = STATS.find(skill.name)
        if taken and taken.key not in SKILLS:
            raise InvalidInput(_NOT_A_SKILL, f"skills.{place}.name", name=skill.name, stat=taken.quoted)
        for part, attribute in enumerate(skill.attributes):
            ATTRIBUTES.term(attribute, f"skills.{place}.attributes.{part}")
    refuse_twins((skill.name for skill in options.skills), "skills", _skill_identity)


def added_stats(options: Dsa5LiteOptions) -> frozenset[str]:
    return frozenset(fold_name(skill.name) for skill in options.skills if not SKILLS.find(skill.name))


def _skill_identity(name: str) -> str:
    built_in = SKILLS.find(name)
    return fold_name(built_in.key if built_in else name)


def draft(request: Dsa5LiteSheetInput, setup: Setup[Dsa5LiteOptions]) -> Draft[Dsa5LiteSheet]:
    sheet = _checked(overlay(Dsa5LiteSheet(), request), request, setup)
    if sheet.roll_attributes and sheet.attributes != Dsa5LiteAttributes():
        raise InvalidInput(_GIVEN_AND_ROLLED, "rollAttributes")
    dice = tuple(6 for _ in ATTRIBUTES) if sheet.roll_attributes else ()
    return Draft(sheet, problems=tuple(_creation_problems(sheet)), dice=dice)


def _creation_problems(sheet: Dsa5LiteSheet) -> Iterator[Problem]:
    yield from ATTRIBUTES.given_at_creation(sheet.given)
    if sheet.roll_attributes:
        return
    for key, score in sheet.attributes:
        if score not in AT_CREATION:
            yield ATTRIBUTES.outside_limits(key, score, _LIMITS)


def with_rolled(sheet: Dsa5LiteSheet, faces: Sequence[int]) -> Dsa5LiteSheet:
    rolled = {term.key: face + _ADDED_TO_THE_DIE for term, face in zip(ATTRIBUTES, faces, strict=False)}
    return sheet.but(attributes=sheet.attributes.but(**rolled))


def before_rolling(sheet: Dsa5LiteSheet) -> Dsa5LiteSheet:
    return sheet.but(attributes=Dsa5LiteAttributes()) if sheet.roll_attributes else sheet


def revise(sheet: Dsa5LiteSheet, request: Dsa5LiteSheetInput, setup: Setup[Dsa5LiteOptions]) -> Dsa5LiteSheet:
    # A client that sends back the whole sheet that it read is not asking for a second roll.
    sent_back = sheet.roll_attributes and request.attributes is not None
    if request.roll_attributes and not sent_back:
        raise InvalidInput(_ROLLED_LATE, "rollAttributes")
    revised = overlay(sheet, request).but(roll_attributes=sheet.roll_attributes)
    # A value that stays as it was may be of a skill that the campaign has dropped since.
    known = campaign_stats(setup.options.skills).on_a_sheet.find
    given = tuple(each for each in request.given or () if known(each.name) or each not in sheet.given)
    return _checked(revised, request.but(given=given), setup)


def _checked(
    sheet: Dsa5LiteSheet, request: Dsa5LiteSheetInput, setup: Setup[Dsa5LiteOptions]
) -> Dsa5LiteSheet:
    glossary = campaign_stats(setup.options.skills).on_a_sheet
    ATTRIBUTES.check_scores(sheet.attributes)
    glossary.check_given(request.given or ())
    weapons.check_weapons(sheet.weapons, glossary, glossary.read_given(sheet.given))
    return weapons.settle_wielding(sheet, request.wielding)


def stats(sheet: Dsa5LiteSheet, setup: Setup[Dsa5LiteOptions], language: Language) -> Sequence[Stat]:
    values = values_of(sheet, setup)
    return [
        term.line(found, values.origin(term.key), language)
        for term in values.glossary
        if (found := values.find(term.key)) is not None
    ]


def value(actor: Actor[Dsa5LiteSheet], name: str, setup: Setup[Dsa5LiteOptions]) -> int:
    return values_of(actor.sheet, setup).named(name, actor.name)


def max_life(sheet: Dsa5LiteSheet, setup: Setup[Dsa5LiteOptions]) -> int:
    return values_of(sheet, setup).max_life
