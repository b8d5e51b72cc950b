"""A history read as the import would read it if nobody changed a thing."""

from pathlib import Path

from engine.cases.casebase import CaseBase
from engine.cases.importing import why_no_effort
from engine.errors import InputError
from engine.importing.draft import Decisions, Origin, make_draft
from engine.tables.reader import naming

_REMEDY = "Import it and save it as a project first, and then use that."


def cases_in_table(path: Path) -> CaseBase:
    """Whatever the import would have asked about is an error."""
    origin = Origin.read(path)
    with naming(path):
        draft = make_draft(origin, Decisions(), None)
        for question in draft.table.questions[:1]:
            raise InputError(f"{question.message} {_REMEDY}")
        if draft.project.cases.target_column is None:
            raise InputError(f"{why_no_effort(draft.project.cases)} {_REMEDY}")
    return draft.project.cases
