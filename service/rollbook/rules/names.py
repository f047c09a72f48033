"""How typed names match: whatever the case, normal form, `ё`, or the joints between words."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from rollbook.errors import InvalidInput

_JOINTS = re.compile(r"[\s_\-]+")


def fold_text(text: str) -> str:
    """For search. Done here because Postgres's `lower()` misses Cyrillic in a `C` locale."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).replace("ё", "е")


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """Two names match when this is the same for both."""
    return _JOINTS.sub("", fold_text(name))


def did_you_mean(name: str, known: Mapping[str, str]) -> str:
    """A sentence that offers the nearest names. `known` maps folded names to how each is shown."""
    near = difflib.get_close_matches(fold_name(name), known, n=3)
    if near:
        return f"Did you mean {' or '.join(dict.fromkeys(known[each] for each in near))}?"
    shown = list(dict.fromkeys(known.values()))
    if not shown:
        return "There are none."
    return f"Choose from {', '.join(shown[:12])}{' and others' if len(shown) > 12 else ''}."


def refuse_twins(names: Iterable[str], field: str, identity: Callable[[str], str] = fold_name) -> None:
    """Refuses the second of two items of the list `field` whose names mean the same."""
    seen: dict[str, str] = {}
    for place, name in enumerate(names):
        same = identity(name)
        if same in seen:
            raise InvalidInput(
                f'"{seen[same]}" and "{name}" are the same name. Remove or rename one.',
                f"{field}.{place}.name",
            )
        seen[same] = name
