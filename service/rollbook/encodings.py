"""Telling how a user's file was saved. Every reader of one starts here."""

import re

import charset_normalizer

_SAVED_AS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1251", "cp1252"]
_RUSSIAN_WORD = re.compile(rb"(?<![A-Za-z])[\xa8\xb8\xc0-\xff]{2}(?![A-Za-z])")


def encoding_of(content: bytes) -> str:
    """Returns the codec that reads these bytes as text. A byte-order mark may be left at its start."""
    readings = charset_normalizer.from_bytes(content, cp_isolation=_SAVED_AS, threshold=100)
    likeliest = []
    if b"\0" not in content[:4]:
        # The library's own first choice takes UTF-8 with a lone emoji for a code page.
        likeliest.append("utf_8")
        # It also takes a lone Russian word for Western letters, though no Western word is all accents.
        if _RUSSIAN_WORD.search(content):
            likeliest.append("cp1251")
    ranked = sorted(readings, key=lambda each: [*likeliest, each.encoding].index(each.encoding))
    return ranked[0].encoding if ranked else "utf_8"


def text_of(content: bytes) -> str:
    return content.decode(encoding_of(content), "replace").removeprefix("\ufeff")
