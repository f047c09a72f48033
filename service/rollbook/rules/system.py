"""A game system: its shapes and its rules. The registry in `rollbook.systems` lists them."""

from dataclasses import dataclass

from rollbook.language import Phrase
from rollbook.rules.checks import CheckRequest, CheckResult, CheckRules
from rollbook.rules.combat import AttackRequest, AttackResult, CombatRules, DecisionRules, Guard, Strike
from rollbook.rules.sheets import SheetRules
from rollbook.shapes import Input, Patch, Shape


@dataclass(frozen=True)
class Shapes:
    """Both APIs and the log are derived from these. Their names start with the system's own."""

    options_input: type[Patch]
    options: type[Shape]
    """Every field has a default."""
    sheet_input: type[Patch]
    sheet: type[Shape]
    check: type[CheckRequest]
    check_given: type[Shape]
    check_result: type[CheckResult]
    attack: type[AttackRequest]
    strike: type[Strike]
    guard: type[Guard]
    attack_result: type[AttackResult]
    """Of an attack, and of its resolution."""
    choice: type[Input] | None = None
    resolution_given: type[Shape] | None = None


@dataclass(frozen=True, eq=False)
class GameSystem:
    id: str
    """In camelCase. It names the system's member of each `@oneOf` input."""
    name: Phrase
    version: int
    """Of the rules. Raise it when an old entry would no longer be prepared or played the same."""
    shapes: Shapes
    sheets: SheetRules
    checks: CheckRules
    combat: CombatRules
    decisions: DecisionRules | None = None
    """Comes with `shapes.choice` and `shapes.resolution_given`."""
