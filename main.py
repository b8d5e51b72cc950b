"""Precedent's entry point: a subcommand goes to the command line, anything else opens the window."""

import os
import sys
from argparse import Namespace

from engine.cli import is_command_line, run_command


def _report(arguments: Namespace) -> str:
    from see_gui.report.command_line import run

    return run(arguments)


def main() -> int:
    # Before numpy loads. Folds already fill the cores, and its own threads would compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if arguments[:1] == ["self-test"]:
        from see_gui.shell.self_test import run_self_test

        return run_self_test(arguments[1:])
    if is_command_line(arguments):
        return run_command(arguments, {"report": _report})
    from see_gui.shell.app import run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
