"""Where game systems written for 1.0.0 import `rollbook.language` from."""

from rollbook.language import Language, Phrase, number

__all__ = ["Language", "Phrase", "number"]
