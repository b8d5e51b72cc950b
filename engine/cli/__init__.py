"""The command line: a thin shell over the engine. A command's module loads only when it runs."""

import gc
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping
from importlib import import_module
from keyword import iskeyword

from engine.cli.arguments import COMMANDS, build_parser
from engine.errors import InputError
from engine.runtime.parallel import switch_threads_sooner


def is_command_line(arguments: list[str]) -> bool:
    """Anything else is a file for the window. A bare word that is no file is a mistyped command."""
    if not arguments:
        return False
    first = arguments[0]
    return first in COMMANDS or first.startswith("-") or not ("." in first or os.path.exists(first))  # noqa: PTH110


def prepare_streams() -> None:
    """A terminal that lacks a character shows its code. Windows would write files and pipes in a legacy code page."""
    to_utf8 = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if to_utf8 else None, errors="backslashreplace")


def run_command(arguments: list[str], served: Mapping[str, Callable[[Namespace], str]] | None = None) -> int:
    """`served` has the commands that need more than the engine."""
    prepare_streams()
    # By default, a quarter of a short command goes on collecting while libraries load.
    gc.set_threshold(100_000)
    switch_threads_sooner()
    try:
        chosen = build_parser().parse_args(arguments)
        module = f"engine.cli.{chosen.command}{'_' * iskeyword(chosen.command)}"
        print(((served or {}).get(chosen.command) or import_module(module).run)(chosen), flush=True)
    except InputError as error:
        print("precedent:", *str(error).split(), file=sys.stderr)
        return 2
    except BrokenPipeError:  # as with `| head`; without this, Python complains again at exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0
