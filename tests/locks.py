"""Holds a file open as programs on Windows do."""

import sys
from contextlib import contextmanager

import pytest

only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks open files")


@contextmanager
def held_open(path, *, others_may_read=True):
    """Excel lets others read a workbook that it has open, but neither write nor replace it."""
    import _winapi as windows

    access = windows.GENERIC_READ | windows.GENERIC_WRITE
    handle = windows.CreateFile(str(path), access, int(others_may_read), 0, windows.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        windows.CloseHandle(handle)
