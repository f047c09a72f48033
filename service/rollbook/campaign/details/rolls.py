"""Free rolls, checks and notes."""

from fractions import Fraction
from typing import Any

from rollbook.base.language import Language, Phrase, capitalised, number
from rollbook.base.shapes import OmitEmpty, Shape
from rollbook.campaign.access import Visibility
from rollbook.campaign.beats import FORCED
from rollbook.campaign.details.base import (
    Facts,
    InPlay,
    OfSystem,
    PlayedBySystem,
    Rerollable,
    names,
    verdict_of,
)
from rollbook.campaign.kinds import EntryKind
from rollbook.campaign.slots import SystemCheck, SystemCheckGiven, SystemCheckResult
from rollbook.dice import Roll, Rolled, arithmetic, parse
from rollbook.dice.chances import quick_chance
from rollbook.games.framework.checks import OpposedSide
from rollbook.games.framework.modifiers import addends
from rollbook.games.framework.names import Worded
from rollbook.games.framework.sheets import Named, Setup

NOTATION_VERSION = 1
"""Raise it when an old expression would no longer be played the same, and keep the old way playable."""

_ROLLS = Phrase("{name} rolls {arithmetic}.", "{name} бросает {arithmetic}.")
_ROLL = Phrase("Roll: {arithmetic}.", "Бросок: {arithmetic}.")
_COUNTED = Phrase("That is a count of dice, not their sum.", "Это число подходящих костей, а не их сумма.")
_CAPPED = Phrase(
    "Exploding and rerolling stopped at the limit.", "Взрывы и перебросы остановлены: достигнут предел."
)
_FOLLOWS = Phrase("Follows entry {index}.", "Продолжение записи {index}.")
VERDICTS = {True: Phrase("Success.", "Успех."), False: Phrase("Failure.", "Провал.")}
_OPPOSED = Phrase(
    "Opposed check. {active}. {passive}. {winner} wins: {why}.",
    "Встречная проверка. {active}. {passive}. Побеждает {winner}: {why}.",
)
_DRAWN = Phrase(
    "Opposed check. {active}. {passive}. Nobody wins: {why}.",
    "Встречная проверка. {active}. {passive}. Никто не побеждает: {why}.",
)

_SIDES = {
    OpposedSide.ACTIVE: Phrase("The active side", "активная сторона"),
    OpposedSide.PASSIVE: Phrase("The passive side", "пассивная сторона"),
}
_ASKS = Phrase("The GM asks for a check from {names}: {what}.", "Ведущий просит проверку ({names}): {what}.")
_CALLS = Phrase("{names} must roll: {what}.", "{names}: нужен бросок — {what}.")
_ANY_CHECK = Phrase("any that fits", "любая подходящая")
_NEEDED = Phrase(", against {needed}", ", против {needed}")

_NOTE = Phrase("Note: {text}", "Заметка: {text}")
_NOTE_ON = Phrase("Note on {name}: {text}", "Заметка ({name}): {text}")


def _by(actor: Named | None, words: str) -> str:
    return f"{actor.name}, {words}" if actor else capitalised(words)


class RollDetail(Rerollable):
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
            stats=tuple(parse(self.roll.expression).stats),
        )

    def chance(self, setup: Setup[Any]) -> Fraction | None:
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
        return self.told(" ".join(parts), language)


class CheckDetail(PlayedBySystem, Rerollable):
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
    answers: OmitEmpty[int | None] = None
    """The index of the request that it answers."""
    continues: OmitEmpty[int | None] = None
    """The index of the check that it follows, as a pushed roll does."""
    takes_back: OmitEmpty[int | None] = None
    """The index of the entry whose outcome it takes the place of, in a game that has abilities."""
    forced: OmitEmpty[bool] = False
    """Whether a GM let it past a budget or a ban."""

    def facts(self) -> Facts:
        facts = Facts(self.actor, (self.against,) if self.against else (), **verdict_of(self.result))
        facts.stats = self.request.stats
        facts.refers_to = self.answers or self.continues or self.request.carries
        return self.filled_in(facts)

    def chance(self, setup: Setup[Any]) -> Fraction | None:
        return self.game.checks.chance(self.game.files.with_file(self.given, setup))

    def words(self, language: Language) -> str:
        result = self.result
        words = _by(self.actor, self.game.checks.words(self.given, result, language))
        if self.forced:
            words += f" ({FORCED(language)})"
        verdict = "" if result.success is None or result.outcome_key else VERDICTS[result.success](language)
        follows = "" if self.continues is None else _FOLLOWS(language, index=self.continues)
        return self.told(f"{follows} {words}. {verdict}", language)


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


class OpposedCheckDetail(PlayedBySystem, Rerollable):
    """Two checks against each other."""

    kind = EntryKind.OPPOSED_CHECK

    active: CheckSide
    """The side that acts, and rolls first."""
    passive: CheckSide
    """The side that resists."""
    winner: OpposedSide
    """Which side won."""
    drawn: OmitEmpty[bool] = False
    """Whether nobody won, which some games allow. `winner` is then the passive side."""
    continues: OmitEmpty[int | None] = None
    """The index of the opposed check that it follows. One side has a new roll, and the other's stands."""
    followed_by: OmitEmpty[OpposedSide | None] = None
    """The side that has the new roll."""
    takes_back: OmitEmpty[int | None] = None
    """The index of the entry whose outcome for that side it takes the place of."""

    @property
    def rolled(self) -> CheckSide:
        """The side whose outcome this entry plays."""
        return self.passive if self.followed_by is OpposedSide.PASSIVE else self.active

    def side_of(self, character_id: str) -> OpposedSide:
        acts = self.active.actor and self.active.actor.id == character_id
        return OpposedSide.ACTIVE if acts else OpposedSide.PASSIVE

    def facts(self) -> Facts:
        return self.facts_with(
            actor=self.active.actor,
            targets=(self.passive.actor,) if self.passive.actor else (),
            bystanders=tuple(side.against for side in (self.active, self.passive) if side.against),
            success=None if self.drawn else self.winner is OpposedSide.ACTIVE,
            critical=self.active.result.is_critical,
            outcome=self.active.result.outcome_key,
            refers_to=self.continues,
            stats=tuple(
                stat for side in (self.active, self.passive) if side.request for stat in side.request.stats
            ),
        )

    def chance(self, setup: Setup[Any]) -> Fraction | None:
        if self.continues is not None:
            return None
        sides = (self.game.files.with_file(side.given, setup) for side in (self.active, self.passive))
        return self.game.checks.opposed_chance(*sides)

    def words(self, language: Language) -> str:
        rules, active, passive = self.game.checks, self.active, self.passive
        winner = (active if self.winner is OpposedSide.ACTIVE else passive).actor
        words = (_DRAWN if self.drawn else _OPPOSED)(
            language,
            active=_by(active.actor, rules.words(active.given, active.result, language)),
            passive=_by(passive.actor, rules.words(passive.given, passive.result, language)),
            winner=winner.name if winner else _SIDES[self.winner](language),
            why=rules.why_won(
                (active.given, active.result), (passive.given, passive.result), self.winner, language
            ),
        )
        follows = "" if self.continues is None else _FOLLOWS(language, index=self.continues)
        return self.told(f"{follows} {words}".strip(), language)


class CheckRequestedDetail(OfSystem, InPlay):
    """A GM asks characters for a check."""

    kind = EntryKind.CHECK_REQUESTED

    characters: tuple[Named, ...]
    """The characters that are asked."""
    request: SystemCheck
    """The check that they are asked for."""
    subjects: tuple[Worded, ...]
    """What the stats in it are called."""
    answered_as: Visibility
    """The visibility of the answers."""
    against: Named | None = None
    """The character whose sheet sets its difficulty."""
    follows: OmitEmpty[int | None] = None
    """The index of the entry that called for it, if the game's rules ask and not a GM."""
    asked_while: OmitEmpty[str | None] = None
    """The condition whose rule asks. The request stops waiting once its character has lost that."""

    def facts(self) -> Facts:
        return self.facts_with(
            targets=self.characters,
            refers_to=self.follows,
            bystanders=(self.against,) if self.against else (),
            target_number=self.request.needed,
            stats=self.request.stats,
        )

    def words(self, language: Language) -> str:
        what = " + ".join(each(language) for each in self.subjects) or _ANY_CHECK(language)
        what += addends(getattr(self.request, "modifiers", ()))
        if self.request.needed is not None:
            what += _NEEDED(language, needed=number(self.request.needed))
        asks = _ASKS if self.follows is None else _CALLS
        return self.labelled(asks(language, names=names(self.characters), what=what))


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


def own_part(roll: Shape, character_id: str | None) -> tuple[Shape, Shape] | None:
    """Returns the given and the result that a character has in an earlier roll, if that is a check."""
    if isinstance(roll, OpposedCheckDetail) and character_id:
        roll = roll.active if roll.side_of(character_id) is OpposedSide.ACTIVE else roll.passive
    return (roll.given, roll.result) if isinstance(roll, CheckDetail | CheckSide) else None
