"""precedent self-test: open the window and run each kind of job on the example."""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from engine.cli import prepare_streams
from see_gui.core.headless import quiet_harmless_warnings
from see_gui.shell.app import has_screen, prepare
from see_gui.shell.driver import Driver, keep_settings_in


def _run(checks: dict[str, Callable[[Driver], None]], driver: Driver) -> dict[str, str]:
    """What went wrong in each check; "" if nothing did."""
    problems: list[str] = []
    sys.excepthook = lambda _, error, __: problems.append(repr(error))  # errors inside Qt's slots
    driver.window.jobs.failed.connect(problems.append)
    outcomes = {}
    for name, check in checks.items():
        try:
            check(driver)
        except Exception as error:
            problems.append(repr(error))
        outcomes[name] = "; ".join(problems)
        problems.clear()
    return outcomes


def run_self_test(arguments: list[str]) -> int:
    prepare_streams()
    parser = argparse.ArgumentParser(prog="precedent self-test", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    as_json = parser.parse_args(arguments).json
    if not has_screen():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    quiet_harmless_warnings()
    from see_gui.shell.self_test_checks import CHECKS

    with tempfile.TemporaryDirectory() as folder:
        keep_settings_in(folder)
        app = QApplication(sys.argv[:1])
        prepare(app)
        driver = Driver(Path(folder))
        outcomes = _run(CHECKS, driver)
        driver.window.close_without_asking()
        QSettings().sync()
    ok = not any(outcomes.values())
    if as_json:
        checks = [{"name": name, "ok": not problem, "problem": problem} for name, problem in outcomes.items()]
        print(json.dumps({"ok": ok, "checks": checks}, indent=2))
    else:
        print(
            *(
                f"{'FAILED' if problem else 'ok':6}  {name}  {problem}".rstrip()
                for name, problem in outcomes.items()
            ),
            sep="\n",
        )
    return 0 if ok else 1
