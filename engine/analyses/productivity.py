"""Effort or cost for each unit of size, by year and by category."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.cases.casebase import CaseBase
from engine.cases.descriptions import size_columns
from engine.cases.leaks import rank_correlation
from engine.cases.schema import Column
from engine.errors import InputError, quoted
from engine.tables.labels import as_text, split_labels
from engine.tables.options import Kind

FEWEST_FOR_MEDIAN = 3
_NOTICEABLE = 0.2  # in logs
_FLAG_VALUES = 6  # a number with so few values, such as 0 and 1, can serve as a category


@dataclass(frozen=True)
class Rate:
    """Of the projects of one year, one category, or both."""

    year: int | None
    category: str | None
    projects: int
    low: float  # the quartiles
    median: float
    high: float


@dataclass(frozen=True, eq=False)
class Productivity:
    size: Column
    by: Column | None
    projects: pd.DataFrame  # row, year, rate
    overall: Rate
    years: list[Rate]
    categories: list[Rate]  # the commonest first
    category_years: list[Rate]
    is_clear: bool  # whether the change over the years is more than chance
    ends: tuple[Rate, Rate] | None  # the first and the last year that have enough projects

    @property
    def turn(self) -> Rate | None:
        """An early year from which the change really began, if the first years still went the other way."""
        if not self.ends or not self.is_clear:
            return None
        first, last = self.ends
        solid = [one for one in self.years if one.projects >= max(first.projects, FEWEST_FOR_MEDIAN)]
        pick = max if last.median < first.median else min
        turn = pick(solid[: -(-len(solid) // 3)], key=lambda one: one.median)
        return turn if abs(np.log(turn.median / first.median)) > _NOTICEABLE else None

    @property
    def extremes(self) -> tuple[Rate, Rate] | None:
        """The cheapest and the dearest category."""
        rates = sorted(
            (one for one in self.categories if one.projects >= FEWEST_FOR_MEDIAN), key=lambda one: one.median
        )
        return (rates[0], rates[-1]) if len(rates) > 1 else None


def _flags(numbers: pd.DataFrame) -> list[str]:
    """The columns with few different values."""
    steps = np.diff(np.sort(numbers.to_numpy(float), axis=0), axis=0)
    return list(numbers.columns[(steps > 0).sum(axis=0) < _FLAG_VALUES])


def groupings(cases: CaseBase) -> list[Column]:
    numbers = [one.name for one in cases.features if one.kind is Kind.NUMBER]
    likely = _flags(cases.frame.head(50)[numbers])  # the first few rows rule most columns out
    flags = set(_flags(cases.frame[likely]))
    return [one for one in cases.columns if one.kind.has_levels or one.name in flags]


def _rates(projects: pd.DataFrame, *keys: str) -> list[Rate]:
    rates = []
    for values, group in projects.groupby(list(keys)) if keys else [((), projects)]:
        named = dict(zip(keys, values, strict=True))
        year, category = named.get("year"), named.get("category")
        low, median, high = np.quantile(group["rate"], [0.25, 0.5, 0.75]).tolist()
        rates.append(
            Rate(
                None if year is None else int(str(year)),
                None if category is None else str(category),
                len(group),
                low,
                median,
                high,
            )
        )
    return rates


def _categorised(cases: CaseBase, projects: pd.DataFrame, by: Column) -> pd.DataFrame:
    """A project with several labels counts under each."""
    cells = cases.frame[by.name].iloc[projects["row"]].astype(object).map(as_text, na_action="ignore")
    if by.kind is Kind.SEVERAL:
        cells = cells.map(split_labels, na_action="ignore")
    labelled = projects.assign(category=cells.to_numpy()).explode("category").dropna(subset="category")
    return labelled.assign(category=labelled["category"].map(by.label))


def productivity(cases: CaseBase, size: Column | None = None, by: Column | None = None) -> Productivity:
    size = size or next(iter(size_columns(cases)), None)
    if size is None or size.kind is not Kind.NUMBER:
        raise InputError(
            "A trend needs a measure of size, such as function points or story points, in numbers."
        )
    sizes = cases.frame[size.name].to_numpy(dtype=float)
    if not len(rows := np.flatnonzero(cases.usable & (sizes > 0))):
        raise InputError(f"No past project has both an effort and {quoted(size.name)} above zero.")
    years, rates = np.floor(cases.years[rows]), cases.effort[rows] / sizes[rows]
    projects = pd.DataFrame(
        {"row": rows, "year": pd.array(np.where(years < 1e4, years, np.nan), "Int64"), "rate": rates}
    )
    labelled = _categorised(cases, projects, by) if by else projects.assign(category=None)
    yearly = _rates(projects, "year")
    solid = [one for one in yearly if one.projects >= FEWEST_FOR_MEDIAN]
    ends = (solid[0], solid[-1]) if len(solid) > 1 else None
    # Spearman's test, at about the 5% level, which must point the same way as the ends.
    score = rank_correlation(years, rates) * np.sqrt(max(int(np.isfinite(years).sum()) - 1, 0))
    return Productivity(
        size,
        by,
        projects,
        _rates(projects)[0],
        yearly,
        sorted(_rates(labelled, "category"), key=lambda one: -one.projects),
        _rates(labelled, "category", "year"),
        bool(ends and score * np.sign(ends[1].median - ends[0].median) > 1.96),
        ends,
    )
