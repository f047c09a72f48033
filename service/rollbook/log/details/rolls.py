"""Free rolls, checks and notes."""

from fractions import Fraction

from rollbook.dice import Roll, Rolled, arithmetic, parse
from rollbook.dice.chances import quick_chance
from rollbook.language import Language, Phrase
from rollbook.log.details.base import Facts, InPlay, Ruled
from rollbook.log.kinds import EntryKind
from rollbook.log.slots import SystemCheck, SystemCheckGiven, SystemCheckResult
from rollbook.rules.checks import OpposedSide
from rollbook.rules.sheets import Named
from rollbook.shapes import Shape

NOTATION_VERSION = 1
"""Raise it when an old expression would no longer be played the same, and keep the old way playable."""

_ROLLS = Phrase("{name} rolls {arithmetic}.", "{name} бросает {arithmetic}.")
_ROLL = Phrase("Roll: {arithmetic}.", "Бросок: {arithmetic}.")
_COUNTED = Phrase("That is a count of dice, not their sum.", "Это число подходящих костей, а не их сумма.")
_CAPPED = Phrase(
    "Exploding and rerolling stopped at the limit.", "Взрывы и перебросы остановлены: достигнут предел."
)
VERDICTS = {True: Phrase("Success.", "Успех."), False: Phrase("Failure.", "Провал.")}
_OPPOSED = Phrase(
    "Opposed check. {active}. {passive}. {winner} wins: {why}.",
    "Встречная проверка. {active}. {passive}. Побеждает {winner}: {why}.",
)
_SIDES = {
    OpposedSide.ACTIVE: Phrase("The active side", "активная сторона"),
    OpposedSide.PASSIVE: Phrase("The passive side", "пассивная сторона"),
}
_NOTE = Phrase("Note: {text}", "Заметка: {text}")
_NOTE_ON = Phrase("Note on {name}: {text}", "Заметка ({name}): {text}")


def _by(actor: Named | None, words: str) -> str:
    return f"{actor.name}, {words}" if actor else words[:1].upper() + words[1:]


class RollDetail(InPlay):
    """A roll of any expression."""

    kind = EntryKind.ROLL

    rules_version: int
    """The version of the notation that played it."""
    actor: Named | None
    """The character whose stats it could use."""
    roll: Roll
    """The expression in its normal form, and the stats that it read."""
    rolled: Rolled
    """Each term with its dice, and the total."""

    def facts(self) -> Facts:
        return self.facts_with(
            actor=self.actor,
            total=self.rolled.total,
            success=self.rolled.success,
            target_number=self.rolled.target_number,
        )

    def chance(self) -> Fraction | None:
        return None if self.rolled.success is None else quick_chance(self.roll)

    def words(self, language: Language) -> str:
        phrase, name = (_ROLLS, self.actor.name) if self.actor else (_ROLL, "")
        parts = [phrase(language, name=name, arithmetic=arithmetic(self.roll, self.rolled))]
        if any(term.counts for term in parse(self.roll.expression).dice):
            parts.append(_COUNTED(language))
        if self.rolled.capped:
            parts.append(_CAPPED(language))
        if self.rolled.success is not None:
            parts.append(VERDICTS[self.rolled.success](language))
        return self.labelled(" ".join(parts))


class CheckDetail(Ruled, InPlay):
    """A check."""

    kind = EntryKind.CHECK

    actor: Named | None
    """Who made it."""
    against: Named | None = None
    """Whose sheet set its difficulty."""
    request: SystemCheck
    """What was asked."""
    given: SystemCheckGiven
    """All that the rules were given."""
    result: SystemCheckResult
    """All that they returned."""

    def facts(self) -> Facts:
        return self.facts_with(
            actor=self.actor,
            targets=(self.against,) if self.against else (),
            success=self.result.success,
            total=self.result.total,
            target_number=self.result.target_number,
            refers_to=self.request.carries,
        )

    def chance(self) -> Fraction | None:
        return self.game.checks.chance(self.given)

    def words(self, language: Language) -> str:
        words = _by(self.actor, self.game.checks.words(self.given, self.result, language))
        verdict = "" if self.result.success is None else VERDICTS[self.result.success](language)
        return self.labelled(f"{words}. {verdict}")


class CheckSide(Shape):
    """One side of an opposed check."""

    actor: Named | None
    """Its character, if it has one."""
    against: Named | None = None
    """Whose sheet set its difficulty."""
    request: SystemCheck | None
    """What was asked; null where it followed from the other side."""
    given: SystemCheckGiven
    """All that the rules were given."""
    result: SystemCheckResult
    """All that they returned."""


class OpposedCheckDetail(Ruled, InPlay):
    """Two checks against each other."""

    kind = EntryKind.OPPOSED_CHECK

    active: CheckSide
    """The side that acts, and rolls first."""
    passive: CheckSide
    """The side that resists."""
    winner: OpposedSide
    """Which side won."""

    def facts(self) -> Facts:
        return self.facts_with(
            actor=self.active.actor,
            targets=(self.passive.actor,) if self.passive.actor else (),
            bystanders=tuple(side.against for side in (self.active, self.passive) if side.against),
            success=self.winner is OpposedSide.ACTIVE,
        )

    def chance(self) -> Fraction:
        return self.game.checks.opposed_chance(self.active.given, self.passive.given)

    def words(self, language: Language) -> str:
        rules, active, passive = self.game.checks, self.active, self.passive
        winner = (active if self.winner is OpposedSide.ACTIVE else passive).actor
        words = _OPPOSED(
            language,
            active=_by(active.actor, rules.words(active.given, active.result, language)),
            passive=_by(passive.actor, rules.words(passive.given, passive.result, language)),
            winner=winner.name if winner else _SIDES[self.winner](language),
            why=rules.why_won(
                (active.given, active.result), (passive.given, passive.result), self.winner, language
            ),
        )
        return self.labelled(words)


class NoteDetail(InPlay):
    """Something that happened without a roll. Its text is its label."""

    kind = EntryKind.NOTE

    actor: Named | None
    """The character that it is about."""

    def facts(self) -> Facts:
        return self.facts_with(actor=self.actor)

    def words(self, language: Language) -> str:
        if self.actor:
            return _NOTE_ON(language, name=self.actor.name, text=self.label)
        return _NOTE(language, text=self.label)
