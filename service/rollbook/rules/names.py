"""How typed names match: whatever the case, normal form, `ё`, or the joints between words."""

import re
import unicodedata
from functools import lru_cache

_JOINTS = re.compile(r"[\s_\-]+")


def fold_text(text: str) -> str:
    """For search. Done here because Postgres's `lower()` misses Cyrillic in a `C` locale."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).replace("ё", "е")


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """Two names match when this is the same for both."""
    return _JOINTS.sub("", fold_text(name))
