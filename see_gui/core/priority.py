"""Lets the window go first.

A repaint takes the GIL once for every cell and chart item, and each time would wait for a worker to let go of it.
So while the window is at work, workers pause at their next progress check. They also rest there now and then.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from engine.runtime.progress import Progress

_LONGEST_PAUSE = 0.3  # seconds; the window may be waiting in a dialog, or for the worker itself
# A thread that lets go of the GIL only for moments always wins it back, and the window never gets as far as its work.
_REST, _LONGEST_TURN = 0.0003, 0.02  # seconds


class _Turns:
    def __init__(self) -> None:
        self._is_free = threading.Event()
        self._is_free.set()
        self._depth, self._since, self._rested = 0, 0.0, 0.0

    @contextmanager
    def foreground(self) -> Iterator[None]:
        """Only for the window's own thread."""
        if not self._depth:
            self._since = time.monotonic()
            self._is_free.clear()
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                self._is_free.set()

    def give_way(self) -> None:
        if not self._is_free.is_set():
            self._is_free.wait(self._since + _LONGEST_PAUSE - time.monotonic())
        elif time.monotonic() - self._rested > _LONGEST_TURN:
            time.sleep(_REST)
            self._rested = time.monotonic()


_TURNS = _Turns()
foreground, give_way = _TURNS.foreground, _TURNS.give_way


def unhurried(progress: Progress) -> Progress:
    """For work that nobody waits for: it rests at every check."""

    def is_cancelled() -> bool:
        time.sleep(_REST)
        return progress.is_cancelled()

    return replace(progress, is_cancelled=is_cancelled)
