"""Remembers the results of slow steps."""

from __future__ import annotations

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

Result = TypeVar("Result")


class cached_property(functools.cached_property[Result]):  # noqa: TID251
    """Without Python 3.11's lock, which all instances share: folds would take turns, and the window wait for jobs."""

    def __init__(self, work: Callable[[Any], Result]) -> None:
        super().__init__(work)
        self.lock = nullcontext()


class Memo:
    def __init__(self, most: int = 8) -> None:
        self._most, self._lock = most, threading.Lock()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    def __reduce__(self) -> tuple[type[Memo], tuple[int]]:
        """A copy starts empty."""
        return Memo, (self._most,)

    def get(self, inputs: Hashable, work: Callable[[], Result]) -> Result:
        """If another thread is at the same work, waits for its result."""
        with self._lock:
            turn = self._turns.setdefault(inputs, threading.Lock())
        with turn:
            return self._recall_or_work(inputs, work)

    def _recall_or_work(self, inputs: Hashable, work: Callable[[], Result]) -> Result:
        with self._lock:
            if inputs in self._results:
                self._results.move_to_end(inputs)
                return cast(Result, self._results[inputs])
        result = work()
        with self._lock:
            self._results[inputs] = result
            while len(self._results) > self._most:
                self._results.popitem(last=False)
        return result
