import ctypes
import sys
import threading
import time

import pytest

from engine import InputError
from engine.runtime.parallel import parallel_map


def endless(progress):
    progress.partial("so far")
    while True:
        progress.report(0.5, "Half way")
        time.sleep(0.002)


def test_a_superseded_job_is_never_shown_even_if_it_finishes(user):
    jobs, shown, release = user.window.jobs, [], threading.Event()
    jobs.start(
        "view",
        "Old",
        lambda progress: (release.wait(), progress.partial("old"), "old"),
        shown.append,
        partial=shown.append,
    )
    jobs.start("view", "New", lambda _: "new", shown.append)
    release.set()
    user.settle()
    assert shown == ["new"]


def test_progress_partial_results_and_cancel(user, qtbot):
    bar, heard = user.window.job_bar, []
    user.window.jobs.start(
        "view",
        "Working",
        endless,
        heard.append,
        partial=heard.append,
        cancelled=lambda: heard.append("cancelled"),
    )
    qtbot.waitUntil(lambda: bar.message.text() == "Half way", timeout=20_000)
    bar.cancel.click()
    user.settle()
    assert heard == ["so far", "cancelled"]
    assert not bar.cancel.isVisible()


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (InputError("Row 3 is odd."), "Row 3 is odd."),
        (KeyError("x"), "Adding up failed unexpectedly ('x'). Your project is unchanged."),
    ],
)
def test_a_failed_job_gives_a_plain_message(user, error, message):
    def fail(_):
        raise error

    user.window.jobs.start("view", "Adding up", fail, pytest.fail)
    user.settle()
    assert user.window.banner.text == message


def test_closing_the_window_during_a_job_is_clean(example):
    example.window.jobs.start("view", "Working", endless, pytest.fail)
    job = example.window.jobs.current["view"]
    assert example.window.close()
    assert job.isFinished()


@pytest.mark.skipif(sys.platform != "linux", reason="it asks glibc")
def test_every_worker_has_room_for_the_compiler_where_threads_get_little_stack(user, monkeypatch):
    monkeypatch.setenv("PRECEDENT_THREADS", "2")
    libc, sizes = ctypes.CDLL(None), []

    def stack_size(_):
        attributes, size = ctypes.create_string_buffer(128), ctypes.c_size_t()
        libc.pthread_getattr_np(ctypes.c_ulong(threading.get_ident()), attributes)
        libc.pthread_attr_getstacksize(attributes, ctypes.byref(size))
        return size.value

    usual, like_macos = ctypes.create_string_buffer(128), ctypes.create_string_buffer(128)
    libc.pthread_getattr_default_np(usual)
    libc.pthread_attr_init(like_macos)
    libc.pthread_attr_setstacksize(like_macos, ctypes.c_size_t(512 * 1024))
    assert libc.pthread_setattr_default_np(like_macos) == 0
    try:
        user.window.jobs.start(
            "view", "", lambda _: [stack_size(0), *parallel_map(stack_size, [1, 2])], sizes.extend
        )
        user.settle()
    finally:
        libc.pthread_setattr_default_np(usual)
    assert len(sizes) == 3
    assert min(sizes) >= 8 * 2**20
