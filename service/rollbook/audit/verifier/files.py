"""Reading an export or a receipt as people really save them."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any

from rollbook.audit.canonical import NotCanonical, read_json
from rollbook.audit.export_lines import FORMATS
from rollbook.audit.receipts import Receipt, read_receipt
from rollbook.audit.verifier.faults import Fault, Unreadable
from rollbook.base.encodings import text_of

LONGEST_LINE = 64 * 1024**2
CUT_OFF = "The file is cut off: {}. The download may have been interrupted, so export it again."
NOT_UNICODE = (
    "The file is not UTF-8, and does not hold as it is: it was saved in another encoding, or is damaged. "
    "Use the export as it was downloaded, or name its encoding with --charset."
)

_SAMPLE = 8 * 1024**2
_ASK_FOR_JSONL = "Export the log again in the format jsonl."
_MISTAKEN_FILES = (
    (r"\s*$", "The file is empty."),
    (r'"?index"?[,;\t]', f"This is a CSV export, which holds no proofs. {_ASK_FOR_JSONL}"),
    (r"# ", f"This is a Markdown chronicle, which holds no proofs. {_ASK_FOR_JSONL}"),
    (r'rollbook/|\{\s*"receipt"', "This is a receipt, not an export. Give it with --receipt."),
    (r"PGDMP", "This is a backup of a database, not an export. It is for `rollbook restore`."),
    (r"PK\x03\x04|\x1f", "This is a compressed file or a spreadsheet, not an export. Unpack it first."),
    (r"\s*[{\[]\s*$", "This JSON has been spread over many lines. An export has one object on each line."),
    (r'\s*\{\s*"format"[^\n]*\Z', CUT_OFF.format("it ends in its first line")),
    (r'\s*\{.*"(UNAUTHENTICATED|FORBIDDEN|NOT_FOUND)"', "This is the server's refusal, not an export."),
)


def first_lines(file: IO[bytes]) -> bytes:
    """Returns enough of a file to tell its encoding by, ending between two characters in any of them."""
    file.seek(0)
    start = file.read(_SAMPLE)
    return start[: (start.rfind(b"\n") + 4) // 4 * 4] or start


def export_records(
    file: IO[bytes], encoding: str, parse: Callable[[str], Any]
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields the header, and then what `parse` makes of each further line, each with its line's length."""
    text = io.TextIOWrapper(file, encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace")
    try:
        lines = enumerate(iter(partial(text.readline, LONGEST_LINE), ""), start=1)
        filled = ((number, rest) for number, line in lines if (rest := line.removeprefix("\ufeff")).lstrip())
        _, line = next(filled, (1, ""))
        yield len(line), _header(line)
        for number, line in filled:
            yield len(line), _record(number, line, filled, parse)
    finally:
        if not file.closed:
            text.detach()


def _header(line: str) -> dict[str, Any]:
    header = None
    with suppress(ValueError):
        header = read_json(line)
    if not isinstance(header, dict) or not str(header.get("format")).startswith("rollbook-log/"):
        known = (reason for pattern, reason in _MISTAKEN_FILES if re.match(pattern, line))
        raise Unreadable(next(known, f'This is no export: its first line has no "format": "{FORMATS[-1]}".'))
    if header["format"] not in FORMATS:
        raise Unreadable(
            f"This export is in the format {header['format']}, which is too new. Upgrade Rollbook."
        )
    _require_decoded(line)
    return header


def _record(number: int, line: str, rest: Iterator[object], parse: Callable[[str], Any]) -> dict[str, Any]:
    try:
        record = parse(line)
    except NotCanonical as error:
        raise Fault(f"Line {number} holds {error}. The format forbids that.", _index_in(line)) from None
    except ValueError:
        if len(line) >= LONGEST_LINE:
            raise Fault(f"Line {number} is longer than any entry.") from None
        if not line.endswith("}\n") and next(rest, None) is None:
            raise Fault(CUT_OFF.format(f"it ends in the middle of line {number}")) from None
        raise Fault(f"Line {number} is damaged: it is not JSON.") from None
    if not isinstance(record, dict) or not ("entry" in record or "receipt" in record):
        raise Fault(f"Line {number} is neither an entry nor a receipt.")
    if not line.isascii():
        _require_decoded(line)
    return record


def _index_in(line: str) -> int | None:
    with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return int(json.loads(line)["entry"]["index"])
    return None


def _require_decoded(line: str) -> None:
    try:
        line.encode()
    except UnicodeEncodeError:
        raise Unreadable(NOT_UNICODE) from None


def read_kept_receipt(file: IO[bytes], name: str) -> Receipt:
    """Takes the text itself, the same with its line ends escaped, or any JSON answer that holds it."""
    text = text_of(file.read(LONGEST_LINE)).strip()
    candidates = [text, *re.findall(r'"receipt"\s*:\s*"((?:[^"\\]|\\.)*)"', text)[::-1], text.strip('"')]
    for candidate in candidates:
        with suppress(ValueError):
            candidate = json.loads(f'"{candidate}"', strict=False)
        if not candidate.startswith('"') and (receipt := read_receipt(candidate)):
            return receipt
    raise Unreadable(
        f"{name} holds no receipt. One has an origin, a size and a root, each on a line, and a signature."
    )
