"""The game files that come with Rollbook."""

from functools import cache
from importlib.resources import files

KEYS = ("plain", "fifthEdition", "percentile", "fate", "forged", "apocalypse", "yearZero", "threeD20")


@cache
def bundled_source(key: str) -> str:
    return files("rollbook.systems.custom").joinpath("games", f"{key}.toml").read_text("utf-8")
