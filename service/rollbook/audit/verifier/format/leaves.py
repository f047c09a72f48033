"""Each entry by itself: its bytes, its seal, and the form of its dice."""

from dataclasses import replace
from typing import Any

from rollbook.audit.canonical import NotCanonical, canonical
from rollbook.audit.seals import Written, seal
from rollbook.audit.verifier.faults import EntryFault
from rollbook.audit.verifier.format.envelopes import Body, Leaf, Opening, Placeholder, shaped
from rollbook.campaign.entry import Lane
from rollbook.campaign.kinds import ALWAYS_PUBLIC, EntryKind


def read_leaf(record: dict[str, Any], index: int) -> tuple[Written, Leaf]:
    """Of the line that should hold that entry. The leaf is a `Body` unless it is sealed and left shut."""
    entry, opening = record["entry"], record.get("opening")
    sealed = isinstance(entry, dict) and entry.get("kind") == EntryKind.SEALED
    leaf = shaped(Placeholder, entry, index) if sealed else shaped(Body, entry, index)
    if leaf.index != index:
        raise EntryFault(index, f"is missing or out of order: entry {leaf.index} stands in its place")
    written = Written(_bytes_of(entry, index))
    if opening is not None:
        return open_seal(written, leaf, shaped(Opening, opening, index, "opening"), index)
    if isinstance(leaf, Body):
        if leaf.audience is not None:
            raise EntryFault(index, "has an audience, but is not sealed")
        if leaf.kind == EntryKind.HIDDEN_SEED:
            raise EntryFault(index, "is a hidden seed, but is not sealed")
        _check_dice(leaf, Lane.PUBLIC)
    return written, leaf


def open_seal(written: Written, leaf: Leaf, opening: Opening, opener: int) -> tuple[Written, Body]:
    """`opener` is the entry that is to blame for a false opening."""
    false = "has a false opening" if opener == leaf.index else f"gives a false opening of entry {leaf.index}"
    if not isinstance(leaf, Placeholder):
        raise EntryFault(opener, f"{false}, which is not sealed")
    salt, body_bytes = bytes.fromhex(opening.salt), _bytes_of(opening.body, opener)
    if (found := seal(salt, body_bytes)) != leaf.seal:
        raise EntryFault(opener, f"{false}: its salt and body give the seal {found}, not {leaf.seal}")
    body = shaped(Body, opening.body, leaf.index)
    if (body.index, body.time) != (leaf.index, leaf.time):
        raise EntryFault(
            opener, f"{false}: the body is of entry {body.index} at {body.time}, not of this at {leaf.time}"
        )
    if body.kind in ALWAYS_PUBLIC or body.kind == EntryKind.SEALED:
        raise EntryFault(leaf.index, f"is sealed, which a {body.kind} entry never is")
    _check_dice(body, Lane.HIDDEN)
    return Written(written.leaf, salt, body_bytes), replace(body, audience=body.audience or ())


def _bytes_of(value: Any, index: int) -> bytes:
    try:
        return canonical(value)
    except NotCanonical as error:
        raise EntryFault(index, f"holds {error}, which the format forbids") from None


def _check_dice(body: Body, lane: Lane) -> None:
    for sides, face in body.dice:
        if not 1 <= face <= sides:
            raise EntryFault(body.index, f"has a d{sides} that shows {face}")
    drawn = len(body.dice) - body.physical
    if drawn < 0:
        raise EntryFault(body.index, f"marks {body.physical} dice as physical, but has {len(body.dice)}")
    if drawn and body.draw is None:
        raise EntryFault(body.index, "has dice that are neither physical nor drawn from a seed")
    if body.draw and not drawn:
        raise EntryFault(body.index, "uses up a draw, but shows no dice from it")
    if body.draw and body.draw.lane is not lane:
        what = "public" if lane is Lane.PUBLIC else "sealed"
        raise EntryFault(body.index, f"is {what}, so its lane should be {lane}, not {body.draw.lane}")
