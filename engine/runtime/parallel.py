"""Spread independent pieces of work over the cores, on threads."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

# Any worker may come to compile, and LLVM recurses deeply. macOS gives a thread 512 KiB unless it asks for more.
STACK_BYTES = 16 * 2**20
threading.stack_size(STACK_BYTES)


class _Thread(threading.local):
    pool: ThreadPoolExecutor | None = None  # the one that this thread belongs to
    borrowed = 0.0  # seconds that other threads have worked for it


_thread = _Thread()


def switch_threads_sooner() -> None:
    """By default the window, or a thread that returns from compiled code, waits 5 ms for one that runs Python."""
    # Windows waits in whole milliseconds, rounded down: with less than one, every waiting thread would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0005)


def core_count() -> int:
    if chosen := os.environ.get("PRECEDENT_THREADS"):
        return max(1, int(chosen))
    return os.process_cpu_count() or 1


def processor_time() -> float:
    """Like `time.thread_time`, but with the work that this thread has handed to others through `parallel_map`."""
    return time.thread_time() + _thread.borrowed


def parallel_map[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Results in the order of `items`, each as soon as it is ready.

    Nested calls share the outermost call's threads: the caller does the work, and any thread that is idle helps.
    """
    cores = core_count()
    if min(cores, len(items)) <= 1:
        yield from map(work, items)
        return
    outcomes: deque[Future[tuple[Result, float]]] = deque(Future() for _ in items)
    waiting = deque((outcome, partial(work, item)) for outcome, item in zip(outcomes, items, strict=True))
    is_nested, pool = _thread.pool is not None, _thread.pool or ThreadPoolExecutor(cores)
    try:
        for _ in range(min(cores, len(items)) - is_nested):
            pool.submit(_help, pool, waiting)
        if is_nested:
            _work_through(waiting, clock=lambda: 0.0)  # its own clock counts this already
        while outcomes:
            result, seconds = outcomes.popleft().result()
            _thread.borrowed += seconds
            yield result
    finally:
        waiting.clear()
        outcomes.clear()
        if not is_nested:
            pool.shutdown(cancel_futures=True)


_Waiting = deque[tuple[Future[Any], partial[Any]]]


def _help(pool: ThreadPoolExecutor, waiting: _Waiting) -> None:
    _thread.pool = pool
    _work_through(waiting, processor_time)


def _work_through(waiting: _Waiting, clock: Callable[[], float]) -> None:
    while True:
        try:
            outcome, task = waiting.popleft()
        except IndexError:
            return
        began = clock()
        try:
            outcome.set_result((task(), clock() - began))
        except BaseException as error:
            waiting.clear()  # the caller meets this error before any later result
            outcome.set_exception(error)
            del outcome  # or the error's traceback, with all its arrays, would be part of a cycle


def blocks(count: int, size: int) -> list[slice]:
    size = max(1, size)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
