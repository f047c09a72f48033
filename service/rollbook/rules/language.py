"""Text in English and Russian."""

from enum import StrEnum
from typing import NamedTuple


class Language(StrEnum):
    """The language of summaries and of the names of stats."""

    EN = "EN"
    RU = "RU"


class Phrase(NamedTuple):
    """One text in both languages, with `{slots}`. Russian ones avoid the gender and case of names."""

    en: str
    ru: str

    def __call__(self, language: Language, /, **slots: object) -> str:
        text = self.ru if language is Language.RU else self.en
        return text.format(**slots) if slots else text


def number(value: int) -> str:
    """With a true minus sign."""
    return str(value).replace("-", "−")
