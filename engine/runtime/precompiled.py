"""The installed app ships its compiled loops, so that its first estimate does not wait for the compiler.

numba's cache is tied to one exact processor and to each source file's time stamp. Here it is tied to a level of
the instruction set and to the build instead, and kept in the user's own cache folder.
"""

import os
import platform
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from engine.runtime.folders import compiled_folder
from resources import PRECOMPILED

_X86_LEVELS = {
    "x86-64": (),
    "x86-64-v3": ("avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe"),
    "x86-64-v4": ("avx2", "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"),
}


def levels_of_this_processor() -> list[str]:
    """The best one last."""
    from llvmlite.binding import get_host_cpu_features

    if platform.machine().lower() not in ("x86_64", "amd64"):
        return ["generic"]
    features = get_host_cpu_features()
    return [level for level, needed in _X86_LEVELS.items() if all(features.get(name) for name in needed)]


def compile_into(folder: Path, level: str) -> None:
    """Must be called before numba is imported."""
    os.environ.update(
        NUMBA_CPU_NAME=level,
        NUMBA_CPU_FEATURES="",
        NUMBA_CACHE_DIR=str(folder),
        NUMBA_CACHE_LOCATOR_CLASSES=f"{__name__}.Locator",
    )


def use_precompiled() -> None:
    """Does nothing in a checkout or a pip installation, where numba compiles for this very processor."""
    for build in PRECOMPILED.glob("*"):
        level = [level for level in levels_of_this_processor() if (build / level).is_dir()][-1]
        folder = compiled_folder() / f"{build.name}-{level}"
        with suppress(OSError):  # without a folder of their own, the shipped files are read where they are
            draft = (
                shutil.copytree(build / level, f"{folder}.{os.getpid()}", copy_function=shutil.copyfile)
                if not folder.is_dir()
                else folder
            )
            Path(draft).rename(folder)
        compile_into(folder if folder.is_dir() else build / level, level)


class Locator:
    """What numba asks of a cache locator."""

    def __init__(self, line: int) -> None:
        self._line = line

    @classmethod
    def from_function(cls, function: Any, _: str) -> Locator:
        return cls(function.__code__.co_firstlineno)

    def get_cache_path(self) -> str:
        return os.environ["NUMBA_CACHE_DIR"]

    def ensure_cache_path(self) -> None:
        Path(self.get_cache_path()).mkdir(parents=True, exist_ok=True)

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return str(self._line)
