"""The last steps of the case-based cycle: commit to an estimate, and learn from the outcome."""

from dataclasses import replace
from datetime import date

from msgspec.structs import replace as changed

from engine import __version__
from engine.cases import editing
from engine.cases.naming import is_ending
from engine.cases.schema import Role
from engine.errors import InputError, quoted
from engine.project.ledger import Commitment
from engine.project.project import Project
from engine.recipe import checked, title_of
from engine.tables.options import Kind


def commit(project: Project, place: int, day: date) -> Project:
    planned = project.planned[place]
    estimate = project.current_estimate(planned)
    if estimate is None or estimate.range is None:
        raise InputError("The estimate and its range are not ready yet.")
    entry = Commitment(
        day=day,
        planned=changed(planned, commitments=()),
        estimate=estimate,
        unit=project.cases.unit,
        recipe=project.recipe,
        recipe_name=title_of(project.recipe_name),
        seed=project.seed,
        fingerprint=project.cases.fingerprint,
        version=__version__,
    )
    linked = changed(planned, commitments=(*planned.commitments, len(project.ledger)))
    return replace(project.with_planned(place, linked), ledger=(*project.ledger, checked(entry)))


def day_of_case(project: Project, place: int, today: date) -> date:
    """For the date column. Unless that says when work ended, the first commitment is nearer the truth than today."""
    when, commitments = project.cases.with_role(Role.DATE), project.planned[place].commitments
    if when and commitments and not is_ending(when.name):
        return project.ledger[commitments[0]].day
    return today


def record_actual(project: Project, place: int, actual: float, today: date) -> Project:
    """The planned project becomes a case, and its commitments learn how it turned out."""
    planned, cases = project.planned[place], project.cases
    effort = cases.with_role(Role.EFFORT)
    if effort is None or not 0 < actual < 1e100:
        raise InputError("The actual effort must be a number above zero.")
    cells: dict[str, list[object]] = {name: [value] for name, value in planned.likely_inputs.items()}
    cells[effort.name] = [actual]
    if name := cases.with_role(Role.NAME):
        if name.kind is not Kind.TEXT:  # numbered projects, which the new one joins under its own name
            cases = editing.set_kind(cases, [name.name], Kind.TEXT)
        cells[name.name] = [planned.name]
    if when := cases.with_role(Role.DATE):
        day = day_of_case(project, place, today)
        cells.setdefault(when.name, [day.isoformat() if when.kind is Kind.DATE else float(day.year)])
    try:
        cases = editing.set_cells(cases, [len(cases)], cells)
    except InputError as error:
        raise InputError(f"{quoted(planned.name)} cannot become a case: {error}") from error
    # An estimate that was committed in hours cannot be judged by an actual in money.
    ledger = tuple(
        changed(entry, actual=actual)
        if n in planned.commitments and (entry.unit == cases.unit or not (entry.unit and cases.unit))
        else entry
        for n, entry in enumerate(project.ledger)
    )
    return replace(project.without_planned(place).with_cases(cases), ledger=ledger)
