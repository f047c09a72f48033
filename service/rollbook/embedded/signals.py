"""Being told to stop must not leave a program of ours running."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


def _stopping_signals() -> tuple[signal.Signals, ...]:
    """Only the main thread is interrupted by them, and only it may change their handlers."""
    main = threading.current_thread() is threading.main_thread()
    return (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if main else ()


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Left to themselves, SIGTERM and SIGHUP end Python on the spot, with Postgres still running."""
    with ExitStack() as stack:
        for number in _stopping_signals():
            if signal.getsignal(number) is signal.SIG_DFL:
                signal.signal(number, lambda received, _frame: sys.exit(128 + received))
                stack.callback(signal.signal, number, signal.SIG_DFL)
        yield


@contextmanager
def signals_postponed() -> Iterator[None]:
    """For the moment between starting a program and arranging to stop it.

    A signal mask would not do: the program would inherit it.
    """
    received: list[int] = []
    try:
        with ExitStack() as stack:
            for number in _stopping_signals():
                if callable(usual := signal.getsignal(number)):
                    stack.callback(signal.signal, number, usual)
                    signal.signal(number, lambda each, _frame: received.append(each))
            yield
    finally:
        if received:
            signal.raise_signal(received[0])
