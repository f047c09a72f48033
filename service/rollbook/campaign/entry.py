"""One entry, as the log's format has it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, NamedTuple

import orjson

from rollbook.campaign.access import Audience
from rollbook.campaign.details import read_detail
from rollbook.campaign.details.base import Detail
from rollbook.campaign.kinds import EntryKind

ENTROPY_PATTERN = r"^[A-Za-z0-9_-]{0,64}$"

REFEREE_VERSION = 4
"""The version of the rules of conduct that new entries are written by. `log-format.md` lists them."""


class Lane(StrEnum):
    """Public entries draw from one seed and all others from another, so that neither tells of the other."""

    PUBLIC = "public"
    HIDDEN = "hidden"

    @classmethod
    def of(cls, audience: Audience) -> "Lane":
        return cls.PUBLIC if audience is None else cls.HIDDEN


class Draw(NamedTuple):
    """Which dice of a seed an entry took."""

    lane: Lane
    entropy: str
    n: int


def log_time(moment: datetime) -> str:
    """Returns a moment in UTC, to the millisecond. orjson writes it in a third of `isoformat`'s time."""
    seconds = orjson.dumps(moment.astimezone(UTC))[1:20].decode()
    return f"{seconds}.{moment.microsecond // 1000:03}Z"


@dataclass(slots=True)
class LogEntry:
    """Never changed once it is made. It is not frozen, since that takes five times as long to make."""

    index: int
    time: str
    member: str | None
    data: Detail
    dice: tuple[tuple[int, int], ...] = ()
    physical: int = 0
    draw: Draw | None = None
    audience: Audience = None
    referee: int = REFEREE_VERSION
    via: str | None = None
    """The delegate that wrote it for `member`."""

    @property
    def kind(self) -> EntryKind:
        return self.data.kind

    @property
    def typed_faces(self) -> list[int]:
        return [face for _, face in self.dice[: self.physical]] if self.physical else []

    def as_json(self) -> dict[str, Any]:
        body = {
            "index": self.index,
            "time": self.time,
            "kind": self.kind,
            "member": self.member,
            "referee": self.referee,
            "data": self.data.model_dump(exclude_computed_fields=True),
        }
        if self.via:
            body["via"] = self.via
        if self.dice:
            body["dice"] = self.dice
        if self.physical:
            body["physical"] = self.physical
        if self.draw:
            body["draw"] = self.draw._asdict()
        if self.audience is not None:
            body["audience"] = self.audience
        return body

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> "LogEntry":
        """Trusts the members around `data` to be well formed, and the kind to be one of ours."""
        draw, audience = body.get("draw"), body.get("audience")
        return cls(
            index=body["index"],
            time=body["time"],
            member=body["member"],
            data=read_detail(EntryKind(body["kind"]), body["data"]),
            dice=tuple((sides, face) for sides, face in body.get("dice", ())),
            physical=body.get("physical", 0),
            draw=Draw(Lane(draw["lane"]), draw["entropy"], draw["n"]) if draw else None,
            audience=None if audience is None else tuple(audience),
            referee=body.get("referee", 1),
            via=body.get("via"),
        )
