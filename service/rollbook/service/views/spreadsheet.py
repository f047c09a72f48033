"""The log as CSV, for spreadsheets."""

import codecs
import csv
import io
from collections.abc import Iterable, Mapping
from datetime import UTC, tzinfo

from rollbook.base.cells import guarded
from rollbook.base.shapes import INT_MAX
from rollbook.campaign.details.base import Facts, names
from rollbook.campaign.details.campaign import MemberDetail
from rollbook.campaign.details.encounters import EncounterDetail
from rollbook.campaign.effects import by_character
from rollbook.campaign.entry import log_time
from rollbook.service.views.entries import Entry

COLUMNS = (
    "index",
    "time",
    "playSession",
    "kind",
    "visibility",
    "member",
    "character",
    "targets",
    "round",
    "label",
    "tags",
    "dice",
    "diceSource",
    "success",
    "total",
    "targetNumber",
    "chance",
    "refersTo",
    "voided",
    "summary",
    "encounter",
    "lifeChanges",
    "concerns",
)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).upper()
    return guarded(value) if isinstance(value, str) else value


def _row(values: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue().encode()


class Spreadsheet:
    def __init__(self, member_names: Mapping[str, str], zone: tzinfo) -> None:
        self._zone = zone
        self._encounter_names: dict[str | None, str] = {}
        self._member_names = member_names

    def heading(self) -> bytes:
        """Returns the headings, after a byte-order mark, without which Excel reads a local code page."""
        return codecs.BOM_UTF8 + _row(COLUMNS)

    def lines(self, entry: Entry) -> bytes:
        facts = entry.data_in_words.facts() if entry.data_in_words else Facts()
        if isinstance(entry.data, EncounterDetail):
            self._encounter_names[entry.encounter_id] = entry.data.after.name
        changes = [
            each.character.name + (" full" if each.life_change == INT_MAX else f" {each.life_change:+}")
            for each in by_character(facts.effects)
            if each.life_change
        ]
        cells = {
            "index": entry.index,
            "time": log_time(entry.time)
            if self._zone is UTC
            else entry.time.astimezone(self._zone).isoformat(timespec="milliseconds"),
            "playSession": entry.play_session,
            "kind": entry.kind,
            "visibility": entry.visibility,
            "member": self._member_names.get(entry.member_id or ""),
            "character": facts.actor and facts.actor.name,
            "targets": names(facts.targets),
            "round": entry.round,
            "label": entry.label,
            "tags": ", ".join(entry.tags),
            "dice": " ".join(f"d{die.sides}:{die.face}" for die in entry.dice),
            "diceSource": entry.dice_source,
            "success": entry.success,
            "total": entry.total,
            "targetNumber": entry.target_number,
            "chance": entry.chance and round(entry.chance.probability, 4),
            "refersTo": entry.refers_to,
            "voided": entry.voided if entry.data else None,
            "summary": entry.summary,
            "encounter": self._encounter_names.get(entry.encounter_id, entry.encounter_id),
            "lifeChanges": ", ".join(changes),
            "concerns": self._member_names.get(entry.data.id)
            if isinstance(entry.data, MemberDetail)
            else None,
        }
        return _row(cells[column] for column in COLUMNS)
