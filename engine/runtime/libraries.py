"""Heavy libraries load when they are first needed."""

import threading
import warnings
from contextlib import nullcontext
from functools import cache
from importlib import import_module
from typing import Any

# Two threads that enter one package through different modules can each get half of it.
_ONE_AT_A_TIME = threading.RLock()


@cache
def lazy_import(module: str, *, quietly: bool = False) -> Any:
    """Safe from any thread. Call it inside a function, with the name written out: the freeze looks for it."""
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore") if quietly else nullcontext():
        return import_module(module)
