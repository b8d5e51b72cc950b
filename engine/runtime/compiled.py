"""The settings of every compiled function: cached on disk, and free of the GIL so that threads use every core."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from engine.runtime.precompiled import use_precompiled

use_precompiled()


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    from numba import njit  # only now, since it reads its settings when it is imported

    from engine.runtime.compiled_cache import SelfRepairingCache

    dispatcher: Any = njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written to, so it is compiled at every start
        dispatcher._cache = SelfRepairingCache(function)  # where `cache=True` puts numba's own
    return cast(Function, dispatcher)
