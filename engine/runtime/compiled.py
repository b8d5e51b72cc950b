"""The settings of every compiled function: cached on disk, and free of the GIL so that threads use every core."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from engine.runtime.precompiled import use_precompiled

Function = TypeVar("Function", bound=Callable[..., Any])

use_precompiled()


def compiled(function: Function) -> Function:
    from numba import njit  # only now, since it reads its settings when it is imported

    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
