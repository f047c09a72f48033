"""The stats that a system knows, and every name that each answers to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rollbook.base.errors import InvalidInput, RuleViolation
from rollbook.base.language import COMMA, Language, Phrase, quoted
from rollbook.games.framework.names import did_you_mean, fold_name, refuse_twins
from rollbook.games.framework.sheets import GivenValue, Problem, RuleOrigin, Stat, StatDefinition

_OUT_OF_RANGE = Phrase(
    "{stat} must be from {least} to {most}, not {value}.",
    "{stat}: нужно значение от {least} до {most}, а не {value}.",
)

STAT = Phrase("stat", "показателя")
ATTRIBUTE = Phrase("attribute", "атрибута")
LACKS = Phrase('{owner} has no {noun} "{name}". {hint}', "{owner}: нет {noun} «{name}». {hint}")
UNKNOWN = Phrase('There is no {noun} "{name}". {hint}', "Нет {noun} «{name}». {hint}")
_NO_VALUE = Phrase(
    "{owner} has no value for {stat}. Put it on the sheet.",
    "{owner}: не задано значение {stat}. Впишите его в лист.",
)
_NO_VALUE_NOR_PARTS = Phrase(
    "{owner} has no value for {stat}. Put it on the sheet, or what it is made of: {parts}.",
    "{owner}: не задано значение {stat}. Впишите в лист его или то, из чего оно складывается: {parts}.",
)
_GIVEN_ATTRIBUTE = Phrase(
    "A new character's {stat} belongs among its attributes.",
    "У нового персонажа {stat} указывается среди атрибутов.",
)
_MISSING = Phrase("{stat} is missing. {limits}", "{stat}: нет значения. {limits}")
_OUTSIDE = Phrase("{stat} is {score}. {limits}", "{stat}: {score}. {limits}")


@dataclass(frozen=True, slots=True, eq=False)
class GlossaryTerm:
    """One stat."""

    key: str
    name: Phrase
    group: str
    origin: RuleOrigin = RuleOrigin.RULEBOOK
    aliases: tuple[str, ...] = ()
    limits: tuple[int, int] | None = None
    """The least and the most that anybody's sheet may hold, the GM's too."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.key, *self.name, *self.aliases)))

    @property
    def quoted(self) -> Phrase:
        """Its name in a refusal: `"athletics" (атлетизм)` in English, and `«атлетизм»` in Russian."""
        named = quoted(self.key).en + ("" if self.name.ru == self.key else f" ({self.name.ru})")
        return Phrase(named, quoted(self.name.ru).ru)

    def line(self, value: int, origin: RuleOrigin, language: Language) -> Stat:
        return Stat(key=self.key, name=self.name(language), group=self.group, value=value, origin=origin)

    def check(self, value: int, field: str) -> None:
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            least, most = self.limits
            raise RuleViolation(_OUT_OF_RANGE, field, stat=self.quoted, least=least, most=most, value=value)


class Glossary:
    """Finds terms by any of their names. Iterates in the order of a sheet."""

    def __init__(self, terms: Iterable[GlossaryTerm], noun: Phrase = STAT) -> None:
        self._noun = noun
        self._by_key = {term.key: term for term in terms}
        self._by_name = {fold_name(name): term for term in self for name in term.names}
        self._by_name |= {fold_name(term.key): term for term in self}

    def __iter__(self) -> Iterator[GlossaryTerm]:
        return iter(self._by_key.values())

    def __contains__(self, key: object) -> bool:
        return key in self._by_key

    def __getitem__(self, key: str) -> GlossaryTerm:
        return self._by_key[key]

    def find(self, name: str) -> GlossaryTerm | None:
        return self._by_name.get(fold_name(name))

    def identity(self, name: str) -> str:
        """Returns a text that is the same for all the names of one stat, known or not."""
        term = self.find(name)
        return fold_name(term.key if term else name)

    def term(self, name: str, field: str | None = None, owner: str | None = None) -> GlossaryTerm:
        """Refuses an unknown name, and offers the nearest."""
        if term := self.find(name):
            return term
        hint = did_you_mean(name, {folded: term.quoted for folded, term in self._by_name.items()})
        raise InvalidInput(
            LACKS if owner else UNKNOWN, field, owner=owner, noun=self._noun, name=name, hint=hint
        )

    def missing(self, key: str, owner: str, made_of: Iterable[str] = ()) -> InvalidInput:
        """Returns the refusal of a roll that needs a stat from a sheet without it."""
        parts = [Phrase(each, self.name_of(each, Language.RU)) for each in dict.fromkeys(made_of)]
        phrase = _NO_VALUE_NOR_PARTS if parts else _NO_VALUE
        return InvalidInput(phrase, owner=owner, stat=self[key].quoted, parts=COMMA.join(parts))

    def outside_limits(self, key: str, score: int | None, limits: Phrase) -> Problem:
        """Returns the problem of an attribute that a new character may not have."""
        phrase = _MISSING if score is None else _OUTSIDE
        return Problem.of(phrase, f"attributes.{key}", stat=self[key].quoted, score=score, limits=limits)

    def name_of(self, key: str, language: Language) -> str:
        """A key that is not here is a campaign's own, and is its name in every language."""
        return term.name(language) if (term := self._by_key.get(key)) else key

    def definitions(self, language: Language) -> tuple[StatDefinition, ...]:
        return tuple(
            StatDefinition(
                key=term.key,
                name=term.name(language),
                group=term.group,
                aliases=term.names[1:],
                origin=term.origin,
            )
            for term in self
        )

    def read_given(self, given: Sequence[GivenValue]) -> dict[str, int]:
        """Returns the given values by key, without any for a skill that the campaign has since dropped."""
        return {term.key: each.value for each in given if (term := self.find(each.name))}

    def check_scores(self, attributes: Iterable[tuple[str, int | None]]) -> None:
        for key, score in attributes:
            if score is not None:
                self[key].check(score, f"attributes.{key}")

    def given_at_creation(self, given: Sequence[GivenValue]) -> Iterator[Problem]:
        """Yields a problem for each attribute that is given, which would get round the creation limits."""
        for key in self.read_given(given):
            yield Problem.of(_GIVEN_ATTRIBUTE, "given", stat=self[key].quoted)

    def check_given(self, given: Sequence[GivenValue]) -> None:
        for place, each in enumerate(given):
            self.term(each.name, f"given.{place}.name").check(each.value, f"given.{place}.value")
        refuse_twins((each.name for each in given), "given", lambda name: self.term(name).key)


MAX_LIFE = GlossaryTerm("maxLife", Phrase("maximum life", "Максимум жизни"), "combat", RuleOrigin.HOUSE)
INITIATIVE = GlossaryTerm("initiative", Phrase("initiative", "Инициатива"), "combat", RuleOrigin.HOUSE)
"""On a sheet only when it is given, and then it stands in for the roll."""

LIFE_WITHOUT_ATTRIBUTES = 10
