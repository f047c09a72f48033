"""`rollbook verify`, which loads no web or database code."""

import gc
import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rollbook.base.errors import InvalidInput
from rollbook.base.shapes import lighten_shapes
from rollbook.process.cli.wiring import Charset, print_text

if TYPE_CHECKING:
    from rollbook.audit.verifier import Findings

_LONG_FILE = 1024**2
_COUNTS = {
    "verified": ("verified", "the dice are those that the seed gives"),
    "awaiting_seed": ("awaiting their seed", "to be checked once it is revealed"),
    "abandoned": ("abandoned", "never to be proved, since the campaign was moved without their seed"),
    "sealed": ("sealed", "entries that this export does not open"),
    "seeded": ("seeded", "the GM chose the seed, and could foresee them"),
    "physical": ("physical", "somebody typed in faces, which nothing can check"),
    "external": ("external", "rolled elsewhere and only recorded, which proves nothing"),
    "voided": ("voided", "struck out by a GM"),
    "not_replayed": ("not replayed", "played by another version of the rules"),
}


def verify(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="An export in JSON Lines; - for standard input.")
    ],
    receipt: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A receipt that you kept. May be repeated.")
    ] = None,
    trust_key: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY", help="The public key of a campaign that you moved it to."),
    ] = None,
    charset: Charset = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict as JSON.")] = False,
) -> None:
    """Check an exported log, offline. Exits 0 if it holds, 1 if it does not, and 2 if that is unknown."""
    lighten_shapes()
    from rollbook.audit.verifier import Fault, Unreadable

    try:
        findings = _check(file, receipt or (), [each.lower() for each in trust_key or ()], charset)
    except (Fault, Unreadable) as error:
        failed = isinstance(error, Fault)
        verdict = {"ok": False, "reason": str(error), "index": getattr(error, "index", None)}
        print_text(json.dumps(verdict) if as_json else f"{'FAILED' if failed else 'NOT CHECKED'}. {error}")
        raise typer.Exit(1 if failed else 2) from None
    verdict = {"ok": False, "reason": " ".join(findings.warnings)} if findings.warnings else {"ok": True}
    print_text(json.dumps(verdict | findings.model_dump()) if as_json else "\n".join(_in_words(findings)))
    raise typer.Exit(2 if findings.warnings else 0)


def _check(
    path: Path, receipts: Sequence[Path], trusted_keys: Sequence[str], charset: str | None
) -> "Findings":
    from rollbook.audit.verifier import Unreadable, read_kept_receipt
    from rollbook.process.two_cores import VerificationOnTwoCores, scratch_file

    try:
        with ExitStack() as stack:
            kept = [read_kept_receipt(stack.enter_context(each.open("rb")), str(each)) for each in receipts]
            file = sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb"))
            if not file.seekable():
                piped, file = file, stack.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(piped, file)
            verification = VerificationOnTwoCores(stack.enter_context(scratch_file()), kept, trusted_keys)
            # Or the collector would walk through all that has been imported, again and again.
            gc.freeze()
            size = file.seek(0, os.SEEK_END)
            steps = stack.enter_context(closing(verification.steps(file, charset)))
            with _progress_bar(size) as show:
                for _ in steps:
                    show(verification.checked)
            return verification.findings()
    except OSError as error:
        raise Unreadable(f"Cannot use {error.filename or 'a scratch file'}: {error.strerror}.") from None
    except InvalidInput as error:
        raise Unreadable(str(error)) from None


@contextmanager
def _progress_bar(size: int) -> Iterator[Callable[[int], None]]:
    """Gives a function that is told how many bytes are checked. Only a terminal shows it, for a long file."""
    if size < _LONG_FILE or not (sys.stderr and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    # It is drawn by hand, since a process with threads cannot safely fork.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, due = bar.add_task("Checking", total=size), 0.0

        def show(checked: int) -> None:
            nonlocal due
            if time.monotonic() > due:
                bar.update(task, completed=checked, refresh=True)
                due = time.monotonic() + 0.2

        yield show


def _in_words(findings: "Findings") -> Iterator[str]:
    sessions = f"{findings.play_sessions:,} play session{'' if findings.play_sessions == 1 else 's'}"
    gaps = " ".join(findings.warnings)
    opening = f"NOT CHECKED. {gaps}\nThe rest of the" if gaps else "OK. The"
    yield f"{opening} log of {findings.origin} holds: {findings.entries:,} entries in {sessions}."
    yield "Rolls:"
    for name, (words, meaning) in _COUNTS.items():
        if (count := getattr(findings.rolls, name)) or name == "verified":
            yield f"{count:>9,} {words}: {meaning}"
    for change in findings.key_changes:
        yield f"Entry {change.index} imports the campaign as {change.origin}, with a new key."
    if findings.kept_receipts:
        yield f"It agrees with the {'receipt' if findings.kept_receipts == 1 else 'receipts'} that you kept."
    else:
        yield "To show that nothing was removed or rewritten, add a receipt that you kept: --receipt FILE."
