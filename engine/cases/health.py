"""What in a case base needs a look, each finding with its remedies."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from engine.cases import editing, naming
from engine.cases.casebase import NO_EFFORT, CaseBase
from engine.cases.cells import as_numbers
from engine.cases.exports import point_columns
from engine.cases.leaks import rank_correlation
from engine.cases.reasons import CHOSEN_BY_USER, Reason
from engine.cases.roles import leaks_among_features
from engine.cases.rows import repeats
from engine.cases.schema import Column, Role
from engine.errors import counted, listed, quoted
from engine.runtime.arrays import Floats
from engine.runtime.progress import SILENT, Progress
from engine.tables.labels import match_key
from engine.tables.options import Kind

_COMFORTABLE_CASES = 12
_OUTLIER_DEVIATIONS = 4.0
_MOST_SLIPS = 10
_SAMPLE = 5_000


@dataclass(frozen=True)
class Remedy:
    label: str
    apply: Callable[[CaseBase], CaseBase]


@dataclass(frozen=True)
class Finding:
    key: str
    message: str
    remedy: Remedy | None = None
    keep: str = "Keep"  # the label for leaving things as they are
    rows: tuple[int, ...] = ()
    is_serious: bool = False
    columns: tuple[str, ...] = ()  # if it asks the same of each, so that each is dismissed by itself

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(f"{self.key}:{name}" for name in self.columns) or (self.key,)


def _role_remedy(label: str, names: list[str], role: Role, reason: str) -> Remedy:
    return Remedy(label, partial(editing.set_role, names=names, role=role, reason=reason))


def _about_rows(key: str, message: str, rows: np.ndarray, reason: str) -> Finding:
    places = tuple(rows.tolist())
    return Finding(
        key,
        message,
        Remedy("Exclude", partial(editing.exclude_rows, rows=places, reason=reason)),
        rows=places,
    )


def _size(cases: CaseBase) -> Iterator[Finding]:
    if cases.obstacle:
        yield Finding("obstacle", cases.obstacle, keep="", is_serious=True)
    elif (usable := int(cases.usable.sum())) < _COMFORTABLE_CASES:
        message = (
            f"With {usable} past projects, estimates are rough. They steady from about {_COMFORTABLE_CASES}."
        )
        yield Finding("few", message, Remedy("Add rows", partial(editing.add_rows, count=5)), "OK")
    lacking = np.flatnonzero((cases.set_aside == NO_EFFORT) & cases.frame.notna().any(axis=1).to_numpy())
    if len(lacking) and cases.target_column:
        message = f"No effort above zero in {counted(len(lacking), 'row')}, which estimates leave out."
        remedy = Remedy("Delete", partial(editing.delete_rows, rows=lacking.tolist()))
        yield Finding(f"no effort:{len(lacking)}", message, remedy, rows=tuple(lacking.tolist()))


def _leaks(cases: CaseBase) -> Iterator[Finding]:
    leaks = leaks_among_features(cases)
    for column in cases.features:
        reason = leaks.reasons.get(column.name) or naming.hindsight(column.name, column.kind is Kind.NUMBER)
        if reason and (column.name in leaks.reasons or column.name not in point_columns(cases)):
            remedy = _role_remedy("Leave out", [column.name], Role.AFTERWARDS, reason)
            yield Finding(
                f"leak:{column.name}",
                f"{quoted(column.name)} may leak the answer. {reason}",
                remedy,
                is_serious=True,
            )
    if leaks.calculated_from:
        yield Finding(
            "calculated",
            f"Effort follows almost exactly from {listed(list(map(quoted, leaks.calculated_from)))}. If it was "
            "calculated and not recorded, estimates will only repeat that formula.",
            keep="OK",
            is_serious=True,
        )


def influence(cases: CaseBase) -> dict[str, float]:
    """How strongly each feature goes with effort by itself, from 0 to 1, strongest first."""
    training = cases.training
    step = -(-len(training.effort) // _SAMPLE)
    log_effort = np.log(training.effort[::step])
    strengths = {}
    for column in (column for column in cases.features if column.kind is not Kind.TEXT):
        values = as_numbers(training.features[column.name])[::step]
        if column.kind in (Kind.CATEGORY, Kind.SEVERAL):
            strengths[column.name] = _group_strength(
                np.nan_to_num(values, nan=-1).astype(int) + 1, log_effort
            )
        else:
            strengths[column.name] = abs(rank_correlation(values, log_effort)) * float(
                np.mean(~np.isnan(values))
            )
    return dict(sorted(strengths.items(), key=lambda item: -item[1]))


def _group_strength(codes: np.ndarray, target: Floats) -> float:
    """The root of the share of variance that the categories explain, less what chance would."""
    sizes = np.bincount(codes)
    spare = len(codes) - np.count_nonzero(sizes)
    if spare < 1 or not np.ptp(target):
        return 0.0
    within = np.sum((target - (np.bincount(codes, target) / np.maximum(sizes, 1))[codes]) ** 2) / spare
    return float(np.sqrt(max(1 - within / np.var(target, ddof=1), 0)))


def _hindsight(cases: CaseBase) -> Iterator[Finding]:
    """No rule catches everything, so the user is asked about the columns that matter most."""
    for name, strength in list(influence(cases).items())[:3]:
        is_known = (
            naming.is_size(name) or naming.is_forecast(name) or cases.column(name).reason == CHOSEN_BY_USER
        )
        is_known |= cases.fields.are_of_items and name in cases.fields.all(
            "type", "priority", "points", "scrum_effort"
        )
        if strength > 0.3 and not is_known and not cases.is_synthetic:
            remedy = _role_remedy("No", [name], Role.AFTERWARDS, Reason("answered-afterwards"))
            yield Finding(
                f"known:{name}",
                f"{quoted(name)} goes closely with effort. Would you know it before starting?",
                remedy,
                "Yes",
            )


def _duplicates(cases: CaseBase) -> Iterator[Finding]:
    rows: np.ndarray
    if cases.with_role(Role.NAME):
        rows, what = np.flatnonzero(repeats(cases, cases.usable)), "name and effort"
    else:
        rows, what = cases.training.rows[cases.frame[cases.usable].duplicated().to_numpy()], "values"
    if len(rows):
        message = f"The {what} of another row are repeated in {counted(len(rows), 'row')}."
        yield _about_rows(f"duplicates:{len(rows)}", message, rows, Reason("duplicate"))


def _outliers(cases: CaseBase) -> Iterator[Finding]:
    """Effort far from what the most telling number suggests, which is often a slip of unit or a typo."""
    training = cases.training
    residuals, basis = np.log(training.effort), ""
    for name in influence(cases):
        if (
            cases.column(name).kind is Kind.NUMBER
            and (values := training.features[name]).gt(0).all()
            and values.nunique() > 2
        ):
            logs = np.log(values.to_numpy())
            residuals, basis = (
                residuals - np.polyfit(logs, residuals, 1)[0] * logs,
                f" for the {quoted(name)}",
            )
            break
    deviations = np.abs(residuals - np.median(residuals))
    far = deviations > max(_OUTLIER_DEVIATIONS * 1.4826 * np.median(deviations), np.log(4))
    # Many far cases are the nature of the work, not slips.
    if 0 < far.sum() <= _MOST_SLIPS and len(far) >= _COMFORTABLE_CASES:
        rows = training.rows[far]
        names = listed([quoted(cases.name_of(row), 30) for row in rows], 3)
        message = f"Very unusual effort{basis}: {names}. Check for a slip."
        yield _about_rows(f"outliers:{len(rows)}", message, rows, Reason("unusual"))


def _gaps(cases: CaseBase) -> Iterator[Finding]:
    features = cases.training.features
    # A tracker's bugs have no points, and that is no fault.
    sizes = [*point_columns(cases), *cases.fields.all("estimate")] if cases.fields.are_of_items else []
    for key, names, what in (
        (
            "gaps",
            features.columns[features.isna().mean() > 0.5].difference(sizes, sort=False),
            "More than half empty",
        ),
        (
            "constant",
            features.columns[(features.nunique(dropna=False) == 1) & features.notna().all()],
            "Always the same",
        ),
    ):
        if len(names):
            remedy = _role_remedy(
                "Ignore", list(names), Role.IGNORED, Reason("half-empty" if key == "gaps" else key)
            )
            yield Finding(f"{key}:{len(names)}", f"{what}: {listed(list(map(quoted, names)))}.", remedy)


def _codes(cases: CaseBase) -> Iterator[Finding]:
    def may_be_codes(column: Column) -> bool:
        values = np.unique(cases.training.features[column.name].dropna())
        is_amount = column.unit or naming.is_amount(column.name) or column.name in point_columns(cases)
        return (
            3 <= len(values) <= 8
            and bool((values % 1 == 0).all())
            and 0 <= values[0] <= 1
            and values[-1] <= 9
            and not is_amount
        )

    suspects = [column for column in cases.features if column.kind is Kind.NUMBER and may_be_codes(column)]
    # Three or more numbered columns, such as T01 to T15, are a questionnaire's ratings.
    stems = Counter(column.name.rstrip("0123456789") for column in suspects)
    names = [
        column.name
        for column in suspects
        if stems[column.name.rstrip("0123456789")] < 3 and f"codes:{column.name}" not in cases.dismissed
    ]
    if names:
        remedy = Remedy("Categories", partial(editing.set_kind, names=names, kind=Kind.CATEGORY))
        holds = "holds" if len(names) == 1 else "hold"
        which = listed(list(map(quoted, names)), 3)
        message = f"{which} {holds} a few whole numbers. Are they amounts, or codes for categories?"
        yield Finding("codes", message, remedy, "Amounts", columns=tuple(names))


def _are_alike(one: str, other: str) -> bool:
    first, second = match_key(one), match_key(other)
    if [c for c in first if c.isdigit() or c in "#+"] != [c for c in second if c.isdigit() or c in "#+"]:
        return False  # "Team 1" and "Team 2", or C and C#
    if "".join(filter(str.isalnum, first)) == "".join(filter(str.isalnum, second)):
        return True
    is_swap = sorted(first) == sorted(second) and sum(a != b for a, b in zip(first, second, strict=True)) == 2
    matcher = SequenceMatcher(None, first, second)
    is_close = len(first) > 4 and matcher.quick_ratio() >= 0.88 and matcher.ratio() >= 0.88
    is_lettered = any(
        len(one.replace("-", " ").split()[-1]) <= 2 for one in (one, other)
    )  # "Process-A", "Site B"
    return (is_close or (is_swap and len(first) > 3)) and not is_lettered


def _spellings(cases: CaseBase) -> Iterator[Finding]:
    for column in cases.features:
        if column.kind is Kind.CATEGORY:
            counts: pd.Series = cases.frame[column.name].value_counts()
            levels = [str(level) for level in counts[counts > 0].index[:120] if not str(level).isdigit()]
            for usual, rare in [pair for pair in combinations(levels, 2) if _are_alike(*pair)][:5]:
                remedy = Remedy(
                    "Merge", partial(editing.merge_levels, name=column.name, merged={rare: usual})
                )
                message = f"In {quoted(column.name)}, is {quoted(rare)} the same as {quoted(usual)}?"
                yield Finding(f"spelling:{column.name}:{rare}", message, remedy, "No")


def check_health(cases: CaseBase, progress: Progress = SILENT) -> list[Finding]:
    """Serious findings first, without those that the user has answered."""
    found = list(_size(cases))
    for check in (
        () if cases.obstacle else (_leaks, _duplicates, _outliers, _hindsight, _spellings, _gaps, _codes)
    ):
        progress.check()
        found += check(cases)
    return sorted(
        (one for one in found if one.key not in cases.dismissed), key=lambda one: not one.is_serious
    )
