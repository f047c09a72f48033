"""How a server takes being told to stop."""

import signal
import sys

_STOPPING = (signal.SIGINT, signal.SIGTERM)


def exit_when_told() -> None:
    """Ctrl-C, SIGTERM and a closed terminal unwind the stack and exit with 0.

    While uvicorn serves it holds the first two back, and raises them again once its requests are done.
    """
    for number in _STOPPING:
        signal.signal(number, _leave)
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def _leave(*_: object) -> None:
    # A second Ctrl-C would otherwise cut the unwinding short, and leave Postgres running.
    for number in _STOPPING:
        signal.signal(number, lambda *_: None)
    sys.exit(0)
