"""What a game file's triggers are about, and which of them could change a resource."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set

from rollbook.base.remembering import remembered
from rollbook.games.custom.file.parts import GameFile
from rollbook.games.custom.file.rule_parts import (
    OF_BLOWS,
    AbilityPart,
    ConditionPart,
    Line,
    TraitPart,
    TriggerPart,
)
from rollbook.games.custom.game import Game
from rollbook.games.framework.names import fold_name

OF_RESOURCES = ("raised", "lowered", "filled", "emptied")
OF_CONDITIONS = ("gained", "lost")
OWN_USES = "uses"


def is_about(game: Game, trigger: TriggerPart, event: str, of: str | None, tags: Set[str]) -> bool:
    """Returns whether a trigger's `of` takes in an event's resource or condition, or a blow's types."""
    if not trigger.of:
        return True
    if event in OF_BLOWS:
        return any(fold_name(part.key) in tags for part in map(game.damage_types.find, trigger.of) if part)
    known = game.conditions if event in OF_CONDITIONS else game.resources
    keys = (part.key if (part := known.find(name)) else name for name in trigger.of)
    return fold_name(of or "") in map(fold_name, keys)


def names_own_uses(game: Game, part: TraitPart) -> bool:
    """Returns whether `uses` is an ability's own counter in its triggers: nothing else has that name."""
    return (
        isinstance(part, AbilityPart)
        and part.uses is not None
        and not (game.key_of(OWN_USES) or game.resources.find(OWN_USES) or game.conditions.find(OWN_USES))
        and not any(OWN_USES in each.names for each in part.inputs)
    )


@remembered
def counting_triggers(game: Game, file: GameFile) -> Mapping[str, Sequence[tuple[str | None, TriggerPart]]]:
    """Returns, by folded event, those that could change or tell of a resource, with their conditions."""

    def counts(line: Line, event: str) -> bool:
        names = (*line.change, *line.set, *line.refill)
        is_remark = line.note and (line.secret or event in OF_RESOURCES)
        return bool(is_remark or line.temporary or not all(map(game.conditions.find, names)))

    found = defaultdict(list)
    for holder in game.for_everybody, *file.conditions, *game.patterns.parts:
        for trigger in holder.triggers:
            for event in map(fold_name, trigger.on):
                if any(counts(line, event) for line in trigger.do):
                    found[event].append((holder.key if isinstance(holder, ConditionPart) else None, trigger))
    return dict(found)
