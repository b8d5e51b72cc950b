"""The examples that ship with the app. Their projects are invented."""

from dataclasses import replace

from engine.cases.importing import import_cases
from engine.importing.draft import Decisions, Origin, make_draft
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.tables.options import ReadOptions
from engine.tables.reader import load_table
from resources import BACKLOG_EXAMPLE, EXAMPLE

_PLANNED = (
    PlannedProject(
        "CRM rewrite",
        {
            "Function points": 420.0,
            "Type": "New build",
            "Language": "C#",
            "Complexity": "High",
            "Team experience (years)": 4.0,
            "Integrations": 5.0,
            "Platforms": "Web",
        },
    ),
    PlannedProject(
        "Field service app", {"Function points": 150.0, "Language": "Python", "Platforms": "Mobile; Web"}
    ),
)


def example_project() -> Project:
    cases = import_cases(load_table(EXAMPLE, ReadOptions()), "Synthetic example")
    return Project(replace(cases, is_synthetic=True), planned=_PLANNED)


def backlog_example() -> Project:
    project = make_draft(Origin.read(BACKLOG_EXAMPLE), Decisions(), None).project
    cases = replace(project.cases, source="Synthetic tracker export", is_synthetic=True)
    return replace(project, cases=cases, sources=())
