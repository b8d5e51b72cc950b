"""Keep planned projects meaning the same when the case base under them is edited."""

from functools import cache, partial

import numpy as np
from msgspec.structs import replace

from engine.cases.casebase import CaseBase
from engine.cases.cells import levels_of, plain_value
from engine.cases.targets import DURATION, EFFORT, Target
from engine.errors import InputError, quoted
from engine.project.inputs import read_typed
from engine.project.planned import Envelope, FormerInput, Input, PlannedProject, Uncertain
from engine.tables.labels import as_text


def _is_redefined(old: CaseBase, new: CaseBase, name: str) -> bool:
    """Whether the column is gone, or has another kind or other levels. Most edits change only its cells."""
    if name not in new.frame:
        return True
    return name in old.frame and (
        old.column(name).kind is not new.column(name).kind or old.frame[name].dtype != new.frame[name].dtype
    )


def _input(old: CaseBase, new: CaseBase, name: str, value: Input) -> Input | None:
    if name not in new.frame:
        return None
    if old.column(name).kind is not new.column(name).kind:
        try:
            return read_typed(new, name, value.likely if isinstance(value, Uncertain) else value)
        except InputError as error:
            raise InputError(f"A planned project's {quoted(name)} stands in the way: {error}") from error
    if new.column(name).kind.has_levels and len(old) == len(new) and value not in levels_of(new.frame[name]):
        # A spelling that was merged into another: a row that had it shows what it became.
        rows = np.flatnonzero(old.frame[name] == value)
        return plain_value(new.frame[name].iloc[rows[0]]) if len(rows) else value
    return value


def _has_changed(target: Target, old: CaseBase, new: CaseBase) -> bool:
    before, after = (cases.with_role(target.role) for cases in (old, new))
    return before is not None and (after is None or before.name != after.name)


def _noted(planned: PlannedProject, old: CaseBase, figures: dict[str, object]) -> PlannedProject:
    notes = [
        f"Before the {old.target.name} column changed, {what.format(f'{as_text(figure)} {old.unit}'.strip())}"
        for what, figure in figures.items()
        if figure is not None
    ]
    return replace(planned, notes="\n".join([planned.notes, *notes]).strip())


def _without_efforts(planned: PlannedProject, old: CaseBase) -> PlannedProject:
    """They are figures for another column, so they move into the notes."""
    if override := planned.override:
        planned = _noted(planned, old, {"the estimate was overridden to {}": override.effort})
        planned = replace(planned, notes=f"{planned.notes}: {override.reason}.")
    judged = planned.judgement and planned.judgement.effort
    planned = _noted(
        planned, old, {"the budget was {}.": planned.terms.budget, "it was judged at {}.": judged}
    )
    return replace(planned, override=None, judgement=None, terms=replace(planned.terms, budget=None))


def _without_durations(planned: PlannedProject, old: CaseBase) -> PlannedProject:
    judgement = planned.judgement
    figures = {
        "the deadline was {}.": planned.terms.deadline,
        "it was judged at {}.": judgement and judgement.duration,
    }
    return replace(
        _noted(planned, old.for_target(DURATION), dict(figures)),
        judgement=judgement and replace(judgement, duration=None),
        terms=replace(planned.terms, deadline=None),
    )


def reconcile_envelope(envelope: Envelope, old: CaseBase, new: CaseBase) -> Envelope:
    return replace(envelope, budget=None, capacity=None) if _has_changed(EFFORT, old, new) else envelope


def reconcile_inputs(
    projects: tuple[PlannedProject, ...], old: CaseBase, new: CaseBase
) -> tuple[PlannedProject, ...]:
    if _has_changed(DURATION, old, new):
        projects = tuple(_without_durations(planned, old) for planned in projects)
    if _has_changed(EFFORT, old, new):
        projects = tuple(_without_efforts(planned, old) for planned in projects)
    known = {name for planned in projects for name in planned.inputs}
    redefined = {name for name in known if _is_redefined(old, new, name)}
    kinds = {
        name: new.column(name).kind
        for name in redefined
        if name in new.frame and old.column(name).kind is not new.column(name).kind
    }
    carried = cache(partial(_input, old, new))

    def carry(inputs: dict[str, Input], restored: dict[str, Input]) -> dict[str, Input]:
        found = {
            name: restored[name] if name in restored else carried(name, value) if name in redefined else value
            for name, value in inputs.items()
        }
        return {name: value for name, value in found.items() if value is not None}

    def reconciled(planned: PlannedProject) -> PlannedProject:
        """An input is put by when its column changes kind, since a span, say, is no category."""
        restored = {one.column: one.value for one in planned.former if kinds.get(one.column) is one.kind}
        former = [
            one for one in planned.former if kinds.get(one.column) is not one.kind and one.column in new.frame
        ]
        former += [
            FormerInput(name, old.column(name).kind, planned.inputs[name])
            for name in kinds
            if name in planned.inputs
        ]
        inputs, imported = carry(planned.inputs, restored), planned.imported
        if imported:  # what the user has edited is only compared with, so it stays as it is
            imported = {
                name: inputs.get(name, value) if planned.inputs.get(name) == value else value
                for name, value in imported.items()
                if name in new.frame
            }
        return replace(
            planned,
            inputs=inputs,
            imported=imported,
            former=tuple(former),
            left_out=tuple(one for one in planned.left_out if new.rows_of([one.case])[0] >= 0),
        )

    return tuple(map(reconciled, projects))
