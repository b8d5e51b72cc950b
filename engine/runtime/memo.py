"""Remembers the results of slow steps."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, cast
from weakref import WeakValueDictionary


class Memo:
    def __init__(self, most: int = 8) -> None:
        self._most, self._lock = most, threading.Lock()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()
        self._turns: WeakValueDictionary[Hashable, threading.Lock] = WeakValueDictionary()

    def __reduce__(self) -> tuple[type[Memo], tuple[int]]:
        """A copy starts empty."""
        return Memo, (self._most,)

    def get[Result](self, inputs: Hashable, work: Callable[[], Result]) -> Result:
        """If another thread is at the same work, waits for its result."""
        with self._lock:
            turn = self._turns.setdefault(inputs, threading.Lock())
        with turn:
            return self._recall_or_work(inputs, work)

    def _recall_or_work[Result](self, inputs: Hashable, work: Callable[[], Result]) -> Result:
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
