"""Holds the tables of docs/log-format.md against the entries that are written."""

import re
from pathlib import Path

from rollbook.log.details import DETAILS

PAGE = (Path(__file__).parents[2] / "docs" / "log-format.md").read_text(encoding="utf-8")
IN_PLAY = {"label", "tags", "encounterId", "round"}


def test_the_manual_lists_every_member_of_every_kind():
    listed = {
        kind: set(re.findall(r"\w+", members)) | (IN_PLAY if marked else set())
        for kind, members, marked in re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|( †)?", PAGE, re.MULTILINE)
    }
    assert listed == {
        kind: {field.alias for field in shape.model_fields.values()} for kind, shape in DETAILS.items()
    }
