import gc
import sys
import threading
import time
import weakref
from contextlib import suppress

import numpy as np
import pytest

from engine.runtime.memo import Memo
from engine.runtime.parallel import parallel_map, processor_time, switch_threads_sooner
from engine.runtime.progress import Cancelled


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("PRECEDENT_THREADS", "2")


def test_nested_work_keeps_its_order_and_starts_no_more_threads():
    threads = set()

    def product(row, column):
        threads.add(threading.current_thread())
        return row * column

    table = list(
        parallel_map(lambda row: list(parallel_map(lambda column: product(row, column), range(30))), range(7))
    )
    assert table == [[row * column for column in range(30)] for row in range(7)]
    assert len(threads) <= 2
    assert not any(thread.is_alive() for thread in threads)


def test_an_idle_thread_helps_with_nested_work():
    both = threading.Barrier(2, timeout=30)
    arrivals = list(
        parallel_map(lambda count: sorted(parallel_map(lambda _: both.wait(), range(count))), [0, 2])
    )
    assert arrivals == [[], [0, 1]]


def test_a_nested_error_reaches_the_caller_after_the_results_before_it():
    results = parallel_map(lambda top: list(parallel_map(lambda bottom: 6 // bottom, [3, top, 1])), [2, 0, 1])
    assert next(results) == [2, 3, 6]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_processor_time_counts_what_other_threads_did():
    def spin(_):
        began = time.thread_time()
        while time.thread_time() < began + 0.02:
            pass

    began = processor_time()
    list(parallel_map(lambda _: list(parallel_map(spin, range(2))), range(2)))
    assert round(processor_time() - began, 6) >= 0.08  # a clock of coarse ticks can hit the sum exactly


def test_on_windows_a_waiting_thread_sleeps_a_whole_millisecond(monkeypatch):
    usual = sys.getswitchinterval()
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        switch_threads_sooner()
    chosen = sys.getswitchinterval()
    sys.setswitchinterval(usual)
    assert round(chosen * 1e6) // 1000 == 1  # as CPython turns it into a wait


def test_threads_that_want_the_same_result_work_it_out_once():
    memo, both, calls = Memo(), threading.Barrier(2, timeout=30), []

    def work():
        calls.append(time.sleep(0.05))
        return object()

    def ask(_):
        both.wait()
        return memo.get("same", work)

    first, second = parallel_map(ask, range(2))
    assert first is second
    assert len(calls) == 1


def test_work_that_fails_frees_its_data_without_the_collector():
    both, held = threading.Barrier(2, timeout=30), []

    def fail(_):
        data = np.zeros(3)
        held.append(weakref.ref(data))
        both.wait()
        raise Cancelled

    gc.disable()
    try:
        with suppress(Cancelled):
            list(parallel_map(lambda count: list(parallel_map(fail, range(count))), [0, 2]))
        assert [data() for data in held] == [None, None]
    finally:
        gc.enable()
