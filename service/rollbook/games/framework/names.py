"""How typed names match: whatever the case, normal form, `ё`, or the joints between words."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from rollbook.base.errors import InvalidInput
from rollbook.base.language import COMMA, DID_YOU_MEAN, OR, Language, Phrase
from rollbook.base.shapes import Shape

_JOINTS = re.compile(r"[\s_\-]+")

_ACCENTS = re.compile("[\u0300-\u036f]")
_NOT_PLAIN = re.compile("[^ -~а-я«»“”—→−]")
"""Normal forms change nothing of a text without these."""

_TWINS = Phrase(
    '"{one}" and "{other}" are the same name. Remove or rename one.',
    "«{one}» и «{other}» — одно и то же имя. Уберите или переименуйте одно.",
)

_MOST_SHOWN = 19
_NONE = Phrase("There are none.", "Таких нет вовсе.")
_ALL_OF = Phrase("Choose from {names}.", "Есть: {names}.")
_SOME_OF = Phrase("Choose from {names} and others.", "Есть: {names} и другие.")


def fold_text(text: str) -> str:
    """Returns text without case. Postgres's `lower()` would miss Cyrillic in a `C` locale."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold()).replace("ё", "е")


def search_words(text: str) -> list[str]:
    """Returns the distinct words of a text, without case, accents or stress marks. `й` stays a letter."""
    if _NOT_PLAIN.search(folded := text.casefold()):
        folded = unicodedata.normalize("NFD", fold_text(" ".join(dict.fromkeys(text.split()))))
        folded = _ACCENTS.sub("", folded.replace("и\u0306", "й"))
    return list(dict.fromkeys(folded.replace("−", "-").split()))


@lru_cache(maxsize=4096)
def fold_name(name: str) -> str:
    """Two names match when this is the same for both."""
    return _JOINTS.sub("", fold_text(name))


def did_you_mean(name: str, known: Mapping[str, Phrase]) -> Phrase:
    """Returns a sentence that offers the nearest names. `known` maps folded names to how each is shown."""
    if near := difflib.get_close_matches(fold_name(name)[:200], known, n=3):
        return DID_YOU_MEAN.fill(names=OR.join(dict.fromkeys(known[each] for each in near)))
    shown = list(dict.fromkeys(known.values()))
    if not shown:
        return _NONE
    if len(shown) > _MOST_SHOWN:
        return _SOME_OF.fill(names=COMMA.join(shown[:12]))
    return _ALL_OF.fill(names=COMMA.join(shown))


def refuse_twins(names: Iterable[str], field: str, identity: Callable[[str], str] = fold_name) -> None:
    """Refuses the second of two items of the list `field` whose names mean the same."""
    seen: dict[str, str] = {}
    for place, name in enumerate(names):
        same = identity(name)
        if same in seen:
            raise InvalidInput(_TWINS, f"{field}.{place}.name", one=seen[same], other=name)
        seen[same] = name


class Worded(Shape):
    """A name in both languages."""

    en: str
    """The name in English."""
    ru: str
    """The name in Russian."""

    @staticmethod
    @lru_cache(maxsize=1024)
    def of(phrase: Phrase) -> "Worded":
        return Worded(en=phrase.en, ru=phrase.ru)

    @property
    def phrase(self) -> Phrase:
        return Phrase(self.en, self.ru)

    def __call__(self, language: Language) -> str:
        return self.ru if language is Language.RU else self.en


class Translation(Worded):
    """What a game calls one of its conditions or resources."""

    key: str
    """The key that it is kept under."""
