"""The stats that a system knows, and every name that each answers to."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rollbook.errors import InvalidInput, RuleViolation
from rollbook.language import Language, Phrase
from rollbook.rules.names import did_you_mean, fold_name, refuse_twins
from rollbook.rules.sheets import GivenValue, Problem, RuleOrigin, Stat, StatDefinition


@dataclass(frozen=True, slots=True, eq=False)
class Term:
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
    def quoted(self) -> str:
        """For errors, which are in English: `"athletics" (атлетизм)`."""
        return f'"{self.key}"' if self.name.ru == self.key else f'"{self.key}" ({self.name.ru})'

    def line(self, value: int, origin: RuleOrigin, language: Language) -> Stat:
        return Stat(key=self.key, name=self.name(language), group=self.group, value=value, origin=origin)

    def check(self, value: int, field: str) -> None:
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            least, most = self.limits
            raise RuleViolation(f"{self.quoted} must be from {least} to {most}, not {value}.", field)

    def missing(self, owner: str, made_of: Iterable[str] = ()) -> InvalidInput:
        """The refusal of a roll that needs this stat from a sheet without it."""
        parts = ", ".join(dict.fromkeys(made_of))
        other_way = f", or what it is made of: {parts}" if parts else ""
        return InvalidInput(f"{owner} has no value for {self.quoted}. Put it on the sheet{other_way}.")


class Glossary:
    """Finds terms by any of their names. Iterates in the order of a sheet."""

    def __init__(self, terms: Iterable[Term], noun: str = "stat") -> None:
        self._noun = noun
        self._by_key = {term.key: term for term in terms}
        self._by_name = {fold_name(name): term for term in self for name in term.names}

    def __iter__(self) -> Iterator[Term]:
        return iter(self._by_key.values())

    def __contains__(self, key: object) -> bool:
        return key in self._by_key

    def __getitem__(self, key: str) -> Term:
        return self._by_key[key]

    def find(self, name: str) -> Term | None:
        return self._by_name.get(fold_name(name))

    def term(self, name: str, field: str | None = None, owner: str | None = None) -> Term:
        """Refuses an unknown name, and offers the nearest."""
        if term := self.find(name):
            return term
        subject = f"{owner} has" if owner else "There is"
        hint = did_you_mean(name, {folded: term.quoted for folded, term in self._by_name.items()})
        raise InvalidInput(f'{subject} no {self._noun} "{name}". {hint}', field)

    def name_of(self, key: str, language: Language) -> str:
        """A key that is not here is a campaign's own, and is its name in every language."""
        return self[key].name(language) if key in self else key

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
        """By key. Passes over a value for a skill that the campaign has since dropped."""
        return {term.key: each.value for each in given if (term := self.find(each.name))}

    def check_scores(self, attributes: Iterable[tuple[str, int | None]]) -> None:
        for key, score in attributes:
            if score is not None:
                self[key].check(score, f"attributes.{key}")

    def given_at_creation(self, given: Sequence[GivenValue]) -> Iterator[Problem]:
        """For a glossary of attributes: giving one would be a way round the creation limits."""
        for key in self.read_given(given):
            yield Problem(field="given", message=f"A new character's {key} belongs in `attributes`.")

    def check_given(self, given: Sequence[GivenValue]) -> None:
        for place, each in enumerate(given):
            self.term(each.name, f"given.{place}.name").check(each.value, f"given.{place}.value")
        refuse_twins((each.name for each in given), "given", lambda name: self.term(name).key)


MAX_LIFE = Term("maxLife", Phrase("maximum life", "Максимум жизни"), "combat", RuleOrigin.HOUSE)
INITIATIVE = Term("initiative", Phrase("initiative", "Инициатива"), "combat", RuleOrigin.HOUSE)
"""On a sheet only when it is given, and then it stands in for the roll."""

LIFE_WITHOUT_ATTRIBUTES = 10
