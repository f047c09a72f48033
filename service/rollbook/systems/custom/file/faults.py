"""What can be wrong with the meaning of a file: its names, its formulas and how its parts fit."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass, replace

from rollbook.dice.rolls import parse_total
from rollbook.dice.syntax import COMPARISONS
from rollbook.errors import InvalidInput
from rollbook.language import Phrase, quoted
from rollbook.rules.glossary import INITIATIVE, UNKNOWN
from rollbook.rules.names import did_you_mean, fold_name
from rollbook.systems.custom.file.parts import Bounded, CheckPart, InputPart, OutcomePart, Part, StatPart
from rollbook.systems.custom.file.places import Place
from rollbook.systems.custom.file.reading import Flaw
from rollbook.systems.custom.formulas.formula import RESERVED, Formula, has_dice, input_of, names_in
from rollbook.systems.custom.game import CONDITION, INPUT, OUTCOME, Check, Game, Index

_MOST = {
    "stats": 500,
    "checks": 100,
    "attacks": 100,
    "resources": 100,
    "steps": 30,
    "outcomes": 30,
    "inputs": 30,
}
_MOST_MENTIONS = 30
"""Of what is rolled anew each time, in one check."""
SLOT = re.compile(r"\{([^{}]+)\}")

_TOO_MANY = Phrase("There are {count}, and the most is {most}.", "Их {count}, а можно не больше {most}.")
_OFTEN = Phrase(
    "Weapon damage and inputs with dice are named more than {most} times. Roll them once, in a step.",
    "Урон оружия и параметры с костями названы больше {most} раз. Бросьте их один раз, отдельным шагом.",
)
_TWIN = Phrase(
    'The name "{name}" is taken already. Choose another.', "Имя «{name}» уже занято. Выберите другое."
)
_RESERVED = Phrase(
    'The name "{name}" is reserved. Choose another.', "Имя «{name}» служебное. Выберите другое."
)
_NAME = Phrase("name", "имени")
_STEP = Phrase("earlier step", "предыдущего шага")
_NO_DICE = Phrase(
    "This formula may hold no dice. Write a number, or roll them in a step of a check.",
    "В этой формуле не может быть костей. Напишите число или бросьте их в шаге проверки.",
)
_ONLY_IN_CHECKS = Phrase(
    '"{name}" can be used only in a check or an attack.', "«{name}» бывает только в проверках и атаках."
)
_CIRCLE = Phrase(
    "These stats are derived from each other, in a circle: {circle}. Make one a typed stat.",
    "Эти показатели выводятся друг из друга по кругу: {circle}. Сделайте один из них вводимым.",
)
_NOT_WITH = Phrase(
    '"{one}" cannot go with "{other}". Remove one.', "«{one}» не сочетается с «{other}». Уберите одно."
)
_NEEDS = Phrase(
    '"{one}" needs "{other}". Add that, or remove this.', "Для «{one}» нужно «{other}». Добавьте или уберите."
)
_ONLY_FOR = {
    True: Phrase('An attack cannot have "{name}". Remove it.', "У атаки не бывает «{name}». Уберите."),
    False: Phrase(
        'Only an attack has "{name}". Use "change" here.',
        "«{name}» бывает только у атаки. Здесь нужно «change».",
    ),
}
_EMPTY_RANGE = Phrase('"min" is above "max". Swap them.', "«min» больше, чем «max». Поменяйте их местами.")
_BAD_DEFAULT = Phrase(
    'The default is outside "min", "max" or "choices". Change it.',
    "Значение по умолчанию не укладывается в «min», «max» или «choices». Измените его.",
)
_LAST_WHEN = Phrase(
    'The last outcome is for all other cases, and has no "when". Remove it, or add another outcome.',
    "Последний исход — для всех остальных случаев, и «when» у него нет. Уберите или добавьте ещё исход.",
)
_NO_WHEN = Phrase(
    'Only the last outcome goes without "when". Add one.', "Без «when» бывает только последний исход."
)
_NO_OUTCOME = Phrase("Give at least one outcome.", "Нужен хотя бы один исход.")
_NO_LIFE = Phrase(
    'This game has "life = false". Give it life, or use a resource.',
    "В этой игре «life = false». Включите жизнь или используйте ресурс.",
)
_FOLLOWS_ATTACK = Phrase(
    "An attack cannot be followed. Spend the bonus on it beforehand.",
    "Атаку нельзя продолжить. Бонус тратится на неё заранее.",
)


@dataclass(frozen=True)
class _Scope:
    """The folded names that a formula may use."""

    values: Set[str]
    steps: Set[str] = frozenset()
    inputs: Set[str] = frozenset()
    rolled: Set[str] = frozenset()
    conditions: Set[str] | None = None

    def adding(self, *names: str) -> "_Scope":
        return replace(self, values=self.values | set(names))


def _under(owner: str, names: Iterable[str]) -> set[str]:
    return {f"{owner}.{each}" for each in names}


class Inspection:
    def __init__(self, game: Game) -> None:
        self._game, self._file = game, game.file
        self.flaws = list(game.flaws)
        stats = {fold_name(name) for term in game.terms if term is not INITIATIVE for name in term.names}
        self._on_sheet = _Scope(stats | {"armour"})
        self._in_play = replace(
            self._on_sheet.adding(*game.resources.by_name, *["life"] * bool(game.file.life)),
            conditions=game.conditions.by_name.keys(),
        )
        self._top()
        for index, stat in enumerate(game.file.stats):
            self._stat(("stats", index), stat)
        for kind in "checks", "attacks":
            for index, part in enumerate(getattr(game.file, kind)):
                self._check((kind, index), game.ready(part), is_attack=kind == "attacks")

    def _note(self, place: Place, phrase: Phrase, **slots: object) -> None:
        self.flaws.append(Flaw(place, phrase.fill(**slots)))

    @contextmanager
    def _at(self, place: Place) -> Iterator[None]:
        try:
            yield
        except InvalidInput as refusal:
            self._note(place, refusal.phrase)

    def _know(self, place: Place, name: str, known: Collection[str], noun: Phrase = _NAME) -> None:
        if fold_name(name) not in known:
            spelt = self._game.spellings
            # Looking for near names is slow, and nobody reads a hundred hints.
            near = sorted(known) if len(self.flaws) < 100 else ()
            hint = did_you_mean(name, {each: quoted(spelt.get(each, each)) for each in near})
            self._note(place, UNKNOWN, noun=noun, name=name, hint=hint)

    def _formula(
        self,
        place: Place,
        formula: Formula | None,
        scope: _Scope,
        *,
        dice: bool = False,
        condition: bool = False,
    ) -> None:
        if formula is None:
            return
        if fault := formula.misplaced(as_condition=condition):
            self._note(place, fault)
        asked = [input_of(call) for call in formula.calls if call.name == "given"]
        named = Counter(formula.names) - Counter(asked)
        compared = [part for call in formula.calls if call.name in COMPARISONS for part in call.arguments]
        fixed = [name for part in compared for name in names_in(part)] if dice else named
        if (formula.has_dice and not dice) or scope.rolled & set(map(fold_name, fixed)):
            self._note(place, _NO_DICE)
        for name in named:
            self._know(place, name, scope.values)
        for name in asked:
            self._know(place, name, scope.inputs, INPUT)
        for step in dict.fromkeys(pool.step for pool in formula.pools if pool.step in scope.values):
            self._know(place, step, scope.steps, _STEP)
        for name in formula.conditions:
            if scope.conditions is None:
                self._note(place, _ONLY_IN_CHECKS, name="has")
            else:
                self._know(place, name, scope.conditions, CONDITION)

    def _lists(self, place: Place, holder: Part, *kinds: str, named_in_formulas: bool = False) -> None:
        """Notes lists that are too long, and two parts among them that answer to one name."""
        taken: set[str] = set()
        for kind in kinds:
            parts = getattr(holder, kind)
            if len(parts) > _MOST.get(kind, 200):
                self._note((*place, kind), _TOO_MANY, count=len(parts), most=_MOST.get(kind, 200))
            for index, part in enumerate(parts):
                names = set(part.names[:1] if kind in ("outcomes", "inputs") else part.names) - {""}
                if named_in_formulas and part.names[0] in RESERVED:
                    self._note((*place, kind, index, "key"), _RESERVED, name=part.key)
                elif shared := names & taken:
                    written = (part.key, *part.called, *getattr(part, "aliases", ()))
                    name = next(each for each in written if fold_name(each) in shared)
                    self._note((*place, kind, index, "key"), _TWIN, name=name)
                taken |= names

    def _top(self) -> None:
        file = self._file
        self._lists((), file, "stats", "resources", named_in_formulas=True)
        for kind in "conditions", "checks", "attacks":
            self._lists((), file, kind)
        for key, formula in ("life", file.life), ("minLife", file.min_life), ("actions", file.actions):
            self._formula((key,), formula, self._on_sheet)
        self._formula(("initiative",), file.initiative, self._in_play, dice=True)
        if any(call.name == "mod" and has_dice((call,)) for call in file.initiative.calls):
            self._note(("initiative",), _ONLY_IN_CHECKS, name="mod(d…)")
        self._roll(("unarmed",), file.unarmed)
        for index, resource in enumerate(file.resources):
            for key in "max", "start":
                self._formula(("resources", index, key), getattr(resource, key), self._on_sheet)
        for index, limit in enumerate(file.limits):
            self._formula(("limits", index, "require"), limit.require, self._on_sheet, condition=True)
        if file.free_stats and file.free_stats.check:
            with self._at(("freeStats", "check")):
                self._game.checks.need(file.free_stats.check)
        keys = [each.key for each in file.stats]
        for circle in self._game.derivation[1]:
            place: Place = ("stats", keys.index(circle[0]), "formula") if circle[0] in keys else ("life",)
            self._note(place, _CIRCLE, circle=" → ".join(circle))

    def _roll(self, place: Place, text: str, *more: str) -> None:
        """Notes what is wrong with an expression that is rolled wherever it is named."""
        with self._at(place):
            for name in parse_total(text).stats:
                self._know(place, name, self._in_play.adding(*more).values)

    def _bounds(self, place: Place, part: Bounded, default: int | None) -> None:
        if part.min is not None and part.max is not None and part.min > part.max:
            self._note((*place, "min"), _EMPTY_RANGE)
        elif default is not None and not part.allows(default):
            self._note((*place, "default"), _BAD_DEFAULT)

    def _stat(self, place: Place, stat: StatPart) -> None:
        self._bounds(place, stat, stat.default)
        self._formula((*place, "formula"), stat.formula, self._on_sheet)
        self._formula((*place, "roll"), stat.roll, self._on_sheet, dice=True)
        for key in sorted({"default", "roll"} & stat.model_fields_set) if stat.formula else ():
            self._note((*place, key), _NOT_WITH, one=key, other="formula")
        if stat.filling and not stat.check:
            self._note((*place, "with"), _NEEDS, one="with", other="check")
        with self._at((*place, "check")):
            check = self._game.checks.need(stat.check) if stat.check else None
            for name, formula in stat.filling.items() if check else ():
                with self._at(here := (*place, "with", name)):
                    assert check
                    self._input_value(here, self._game.ready(check).inputs.need(name), formula, "stat")

    def _input_value(self, place: Place, filled: InputPart, formula: Formula, *more: str) -> None:
        if filled.dice:
            self._roll(place, formula.text, *more)
        else:
            self._formula(place, formula, self._in_play.adding(*more))

    def _check(self, place: Place, check: Check, *, is_attack: bool) -> None:
        part = check.part
        self._lists(place, part, "inputs", named_in_formulas=True)
        self._lists(place, part, "outcomes")
        for index, each in enumerate(part.inputs):
            plain = each.default and not each.dice and re.fullmatch("-?[0-9]{1,10}", each.default.text)
            self._bounds((*place, "inputs", index), each, int(plain[0]) if plain else None)
            if each.default:
                self._input_value((*place, "inputs", index, "default"), each, each.default)
        for key in sorted({"opposed", "follows", "after"} & part.model_fields_set) if is_attack else ():
            self._note((*place, key), _ONLY_FOR[True], name=key)
        scope = self._followed(place, part, self._scope_of(check, is_attack=is_attack))
        for name, formula in part.spend.items():
            self._formula((*place, "spend", name), formula, scope)
            with self._at((*place, "spend", name)):
                self._game.resources.need(name)
        scope = self._steps(place, part, scope)
        for where, formula in check.after_the_steps():
            rolls = len(where) > 2 and where[2] != "when"
            self._formula((*place, *where), formula, scope, dice=rolls, condition=where[2:] == ("when",))
        if (
            sum(fold_name(name) in scope.rolled for each in check.formulas for name in each.names)
            > _MOST_MENTIONS
        ):
            self._note(place, _OFTEN, most=_MOST_MENTIONS)
        if "outcomes" in part.model_fields_set and not part.outcomes:
            self._note((*place, "outcomes"), _NO_OUTCOME)
        for index, outcome in enumerate(part.outcomes):
            here = (*place, "outcomes", index)
            if (outcome.when is None) != (outcome is part.outcomes[-1]):
                self._note((*here, "when"), _LAST_WHEN if outcome.when else _NO_WHEN)
            self._outcome(here, outcome, scope, is_attack=is_attack)

    def _scope_of(self, check: Check, *, is_attack: bool) -> _Scope:
        common, inputs = self._in_play.adding("modifiers"), check.inputs.by_name
        rolled = {name for name, each in inputs.items() if each.dice}
        scope = replace(common.adding(*inputs), inputs=inputs.keys(), rolled=rolled)
        if not is_attack:
            return scope.adding("stat")
        conditions = self._game.conditions.by_name.keys()
        return replace(
            scope.adding(*_under("target", common.values), "weapon.bonus", "weapon.damage"),
            rolled=rolled | {"weapon.damage"},
            conditions=conditions | _under("target", conditions),
        )

    def _followed(self, place: Place, part: CheckPart, scope: _Scope) -> _Scope:
        """Returns the scope with what all the checks that this one follows have to give it."""
        earlier: list[Check] = []
        for name in part.follows:
            with self._at((*place, "follows")):
                if self._game.attacks.find(name) and not self._game.checks.find(name):
                    raise InvalidInput(_FOLLOWS_ATTACK)
                earlier.append(self._game.ready(self._game.checks.need(name)))
        if part.after and not part.follows:
            self._note((*place, "after"), _NEEDS, one="after", other="follows")
        if not earlier:
            return scope
        for name in part.after:
            with self._at((*place, "after")):
                Index([outcome for each in earlier for outcome in each.part.outcomes], OUTCOME).need(name)
        steps = set.intersection(*({name for name, _ in each.steps} for each in earlier))
        inputs = set.intersection(*(set(each.inputs.by_name) for each in earlier))
        either = set.intersection(*({*dict(each.steps), *each.inputs.by_name} for each in earlier))
        rolled = {name for each in earlier for name, its in each.inputs.by_name.items() if its.dice} - steps
        return replace(
            scope.adding(*_under("last", either)),
            steps=_under("last", steps),
            inputs=scope.inputs | _under("last", inputs),
            rolled=scope.rolled | _under("last", rolled),
        )

    def _steps(self, place: Place, part: CheckPart, scope: _Scope) -> _Scope:
        if len(part.steps) > _MOST["steps"]:
            self._note((*place, "steps"), _TOO_MANY, count=len(part.steps), most=_MOST["steps"])
        for index, (name, formula) in enumerate(part.steps):
            here, folded = (*place, "steps", index), fold_name(name)
            self._formula(here, formula, scope, dice=True)
            if name and (folded in RESERVED or folded in scope.steps):
                self._note(here, _RESERVED if folded in RESERVED else _TWIN, name=name)
            scope = replace(
                scope.adding(folded), steps=scope.steps | {folded}, rolled=scope.rolled - {folded}
            )
        return scope

    def _outcome(self, place: Place, outcome: OutcomePart, scope: _Scope, *, is_attack: bool) -> None:
        if outcome.damage and not (is_attack and self._file.life):
            self._note((*place, "damage"), _NO_LIFE if is_attack else _ONLY_FOR[False].fill(name="damage"))
        for name in outcome.change:
            with self._at((*place, "change", name)):
                if fold_name(name) != "life":
                    self._game.resources.need(name)
                elif not self._file.life:
                    raise InvalidInput(_NO_LIFE)
        for key in "add", "remove":
            for name in getattr(outcome, key):
                with self._at((*place, key)):
                    self._game.conditions.need(name)
        for name in dict.fromkeys(SLOT.findall(" ".join(outcome.called))):
            self._know((*place, "name"), name, (scope.steps | scope.inputs) - scope.rolled, _STEP)
