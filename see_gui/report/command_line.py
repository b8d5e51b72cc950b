"""precedent report. It is served from here because a PDF needs Qt's fonts, though no screen."""

import os
import sys
from argparse import Namespace

from PySide6.QtGui import QGuiApplication

from engine.cli.limits import under_limits
from engine.cli.loading import load_history, require_usable
from engine.cli.output import as_json
from engine.errors import InputError, listed, quoted
from engine.estimation.plan import fit_for
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT
from see_gui.core.headless import quiet_harmless_warnings
from see_gui.report.portfolio_report import portfolio_report
from see_gui.report.project_report import project_report
from see_gui.report.writing import write_report


def _named(project: Project, name: str) -> PlannedProject:
    for same in (str, str.casefold):
        for planned in project.planned:
            if same(planned.name) == same(name.strip()):
                return planned
    names = listed([quoted(one.name) for one in project.planned], 8)
    raise InputError(f"There is no planned project {quoted(name)}; the project has {names}.")


def run(arguments: Namespace) -> str:
    project, notes = load_history(arguments.history, arguments)
    if project.planned == Project.planned:
        raise InputError(
            f"{arguments.history.name} has no planned work. Add some with `precedent import --planned`."
        )
    if not any(one.judgement for one in project.planned):
        require_usable(project, arguments.history)
    project.refuse_to_overwrite(arguments.out, arguments.history)
    project, limit_notes = under_limits(project, arguments)
    planned = None if arguments.project is None else _named(project, arguments.project)
    if sys.platform == "linux":  # elsewhere Qt finds its fonts only through the system's own platform
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    quiet_harmless_warnings()
    _application = QGuiApplication.instance() or QGuiApplication(sys.argv[:1])
    fitted = fit_for(project, [planned] if planned else project.planned)
    report = (
        project_report(project, planned, *fitted, Memo(), SILENT)
        if planned
        else portfolio_report(project, *fitted, SILENT)
    )
    write_report([arguments.out], report)
    if arguments.json:
        return as_json({"files": [arguments.out], "notes": [*notes, *limit_notes]})
    return "\n".join([*notes, *limit_notes, f"Wrote {arguments.out}."])
