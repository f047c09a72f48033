"""What can be wrong with a list of effects."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from rollbook.base.language import AND, COMMA, OR, Phrase, quoted
from rollbook.games.custom.file.fields import SLOT
from rollbook.games.custom.file.inspection import NEEDS, NO_LIFE, TAG, AllowedNames, Inspection
from rollbook.games.custom.file.parts import CheckPart
from rollbook.games.custom.file.places import Place
from rollbook.games.custom.file.rule_parts import DEEDS, Line
from rollbook.games.custom.file.vocabulary import FileVocabulary, Spelt, outcomes_of, spelt, steps_of
from rollbook.games.custom.formulas.formula import Formula
from rollbook.games.custom.game import CONDITION, OUTCOME, RESOURCE
from rollbook.games.framework.names import fold_name

_COMPANIONS = {
    **dict.fromkeys(("type", "direct"), ("damage",)),
    "most": ("damage", "change"),
    **dict.fromkeys(("value", "rounds", "until", "parent", "save"), ("add",)),
    "tags": ("check",),
    "secret": ("note",),
    "track": ("damage", "heal"),
    "using": ("check", "ask", "save"),
}
"""The keys that mean something only beside one of some others."""
_ENDINGS = ("turnEnd", "turnStart", "sourceTurnStart", "sourceTurnEnd", "now", "fight", "session")
_SEVERAL = Phrase(
    "A line does one thing, and this has {names}. Part it into lines.",
    "Строка делает что-то одно, а здесь {names}. Разбейте её на несколько.",
)
_NOTHING = Phrase(
    "This line does nothing. Add one of {names}.", "Эта строка ничего не делает. Добавьте одно из: {names}."
)
_PARTY = Phrase("party here", "участника")
_ENDING = Phrase("ending", "срока")
_ROLLED = Phrase("check or rolled stat", "проверки или бросаемого показателя")
_NO_MATCH = Phrase(
    'No name in the file has the form "{name}". Mend it, or add such names.',
    "В файле нет имён вида «{name}». Исправьте или добавьте их.",
)
_UNFILLED = Phrase(
    '"{check}" needs the input "{name}". Give it in "using", or give it a default.',
    "Для «{check}» нужен параметр «{name}». Задайте его в «using» или дайте ему значение по умолчанию.",
)
_NEEDS_STAT = Phrase(
    '"{check}" reads @stat. Name a stat that is rolled with it.',
    "«{check}» читает @stat. Укажите показатель, который так бросают.",
)
_ONLY_FOLLOWS = Phrase(
    '"{check}" only follows another roll. Name a check that stands alone.',
    "«{check}» бывает только следом за другим броском. Укажите самостоятельную проверку.",
)
_WHILE = Phrase(
    '"while" can be used only in an ability\'s "first", "each" or "last". Use "until" here.',
    "«while» бывает только в «first», «each» и «last» способности. Здесь нужно «until».",
)
_SECRET = Phrase(
    '"secret" can be used only in a trigger, for a note to its own character.',
    "«secret» бывает только в триггере, у заметки для его же персонажа.",
)


@dataclass(frozen=True)
class LineContext:
    """What a list of effects may use."""

    scope: AllowedNames
    outcomes: Spelt
    """What `on` may name."""
    parties: Collection[str] = ("self", "target")
    words: Mapping[str, tuple[str, Place | None]] = field(default_factory=dict)
    """The inputs that hold names: what the file gives each, and where. One that is left open has none."""
    in_ability: bool = False
    counters: Collection[str] = ()
    """What it may change besides the game's resources and conditions."""

    def seeing(self, checks: Sequence[CheckPart]) -> "LineContext":
        """Returns it as it is after one of these has been rolled."""
        return replace(
            self,
            scope=self.scope.with_steps(steps_of(checks, "roll")),
            outcomes=self.outcomes | outcomes_of(checks),
        )

    def seeing_any(self, found: Inspection, owner: str = "roll") -> "LineContext":
        """Returns it as it is after any of the game's checks or attacks."""
        scope = self.scope.with_steps(_all_steps(found.words, owner))
        return replace(self, scope=scope, outcomes=self.outcomes | found.words.outcomes)


@lru_cache(maxsize=2)
def _all_steps(words: FileVocabulary, owner: str) -> Spelt:
    return steps_of(words.rolls, owner)


def resolved(found: Inspection, place: Place, template: str, setting: LineContext) -> tuple[Place, str]:
    """Returns a name with the words that the file gives it, and where a fault in it is to be mended."""

    def filled(slot: re.Match[str]) -> str:
        nonlocal place
        if (word := setting.words.get(fold_name(slot[1]))) is None:
            found.know(place, slot[1], setting.scope.values)
            return "{}"
        place = word[1] or place
        return word[0]

    name = SLOT.sub(filled, template)
    return place, name


def require_named(
    found: Inspection, place: Place, template: str, setting: LineContext, known: Collection[str], noun: Phrase
) -> None:
    """Notes a name that is not known. One with a number in it must fit some name that is."""
    place, name = resolved(found, place, template, setting)
    if "{}" in name:
        start, *_, end = fold_name(name).split("{}")
        if not any(each.startswith(start) and each.endswith(end) for each in known):
            found.note(place, _NO_MATCH, name=template)
    elif name:
        found.know(place, name, known, noun)


def inspect_roll(
    found: Inspection,
    place: Place,
    template: str,
    using: Mapping[str, Formula],
    setting: LineContext,
    *,
    is_asked: bool = False,
) -> Sequence[CheckPart]:
    """Notes what is wrong with a stat or a check that a rule calls for. Returns the checks that it may be.

    One that `is_asked` of somebody gets its missing inputs from them.
    """
    game, (where, name) = found.game, resolved(found, place, template, setting)
    stat, free = game.stats.find(name), game.file.free_stats
    if "{}" in name or not name:
        return game.file.checks
    check = game.checks.find(stat.check) if stat and stat.check else game.checks.find(name)
    if check and not (stat and stat.check) and "stat" in game.ready(check).reads:
        found.note(where, _NEEDS_STAT, check=check.key)
    if not (
        check := check or (game.checks.find(free.check) if free and not game.glossary.find(name) else None)
    ):
        found.unknown(
            where, name, spelt(each.key for each in (*game.file.checks, *found.rolled_stats)), _ROLLED
        )
        return game.file.checks
    if check.follows:
        found.note(where, _ONLY_FOLLOWS, check=check.key)
    inspect_using(found, place, check, using, None if is_asked else stat.filling if stat else {})
    return [check]


def inspect_using(
    found: Inspection, place: Place, check: CheckPart, using: Collection[str], filled: Collection[str] | None
) -> None:
    """Notes inputs that a check does not have and, unless `filled` is None, those that it is left without."""
    found.staged[id(check)] = check
    for name in using:
        with found.at((*place[:-1], "using", name)):
            found.game.ready(check).inputs.need(name)
    given = set(map(fold_name, [*using, *(filled or ())]))
    for each in check.inputs if filled is not None else ():
        if not (each.default or each.optional) and given.isdisjoint(each.names):
            found.note(place, _UNFILLED, check=check.key, name=each.key)


def inspect_lines(found: Inspection, place: Place, lines: Sequence[Line], setting: LineContext) -> None:
    setting = replace(setting, scope=setting.scope.adding("dealt"))
    for index, line in enumerate(lines):
        here = (*place, index)
        _keys(found, here, line, setting)
        _amounts(found, here, line, setting.scope)
        _names(found, here, line, setting)
        for key in "check", "ask", "save":
            if name := getattr(line, key):
                checks = inspect_roll(found, (*here, key), name, line.using, setting, is_asked=key == "ask")
                setting = setting.seeing(checks) if key == "check" else setting


def _keys(found: Inspection, place: Place, line: Line, setting: LineContext) -> None:
    if len(line.deeds) > 1:
        found.note(place, _SEVERAL, names=AND.join(map(quoted, line.deeds)))
    elif not (line.deeds or line.stop or found.is_unread(place)):
        found.note(place, _NOTHING, names=COMMA.join(map(quoted, DEEDS)))
    for key, others in _COMPANIONS.items():
        if getattr(line, key) and not any(getattr(line, each) for each in others):
            name = "while" if key == "parent" else key
            found.note((*place, name), NEEDS, one=name, other=OR.join(others))
    if line.secret and ("triggers" not in place or fold_name(line.to or "self") != "self"):
        found.note((*place, "secret"), _SECRET)
    for name in line.on:
        found.know((*place, "on"), name, setting.outcomes, OUTCOME)
    for name in line.tags:
        found.know((*place, "tags"), name, found.words.tags, TAG)
    if line.to:
        found.know((*place, "to"), line.to, setting.parties, _PARTY)
    if line.until:
        found.know(
            (*place, "until"),
            line.until,
            spelt([*_ENDINGS, *(each.key for each in found.file.rests)]),
            _ENDING,
        )
    if line.parent and not setting.in_ability:
        found.note((*place, "while"), _WHILE)
    elif line.parent:
        found.know((*place, "while"), line.parent, found.game.conditions.by_name, CONDITION)


def _amounts(found: Inspection, place: Place, line: Line, scope: AllowedNames) -> None:
    found.formula((*place, "when"), line.when, scope, condition=True)
    for key in "damage", "heal", "temporary", "value", "rounds":
        found.formula((*place, key), getattr(line, key), scope, dice=True)
    for key in "change", "set", "using":
        for name, formula in getattr(line, key).items():
            found.formula((*place, key, name), formula, scope, dice=key != "using" or bool(line.check))


def _names(found: Inspection, place: Place, line: Line, setting: LineContext) -> None:
    game = found.game
    if line.heal and not (line.track or game.file.life):
        found.note((*place, "heal"), NO_LIFE)
    for key, known, noun in (
        ("type", game.damage_types.by_name, game.damage_types.noun),
        ("track", found.counters, RESOURCE),
        ("refill", found.counters, RESOURCE),
        ("change", {*found.changeable, *setting.counters}, RESOURCE),
        ("set", {*found.changeable, *setting.counters}, RESOURCE),
        ("add", game.conditions.by_name, CONDITION),
        ("remove", game.conditions.by_name, CONDITION),
    ):
        names = getattr(line, key) or ()
        for name in [names] if isinstance(names, str) else names:
            require_named(found, (*place, key), name, setting, known, noun)
