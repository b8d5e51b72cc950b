"""Data for tests and benchmarks: the public sets, where they are present, and generated ones."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import read_table
from engine.cases.casebase import CaseBase, included
from engine.cases.importing import import_cases
from engine.cases.schema import Column, Role
from engine.evaluation.plans import ARMS, ablation_arm
from engine.importing.draft import Decisions, Destination, Origin, make_draft
from engine.tables.labels import as_text
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import load_table

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("PRECEDENT_DATA", ROOT.parent / "shared" / "data"))

needs_data = pytest.mark.skipif(
    not (DATA / "suite.json").exists() and not os.environ.get("CI"),
    reason="the public data sets are not in PRECEDENT_DATA; docs/data-sets.md says where to get them",
)


@cache
def suite(name="suite"):
    return json.loads((DATA / f"{name}.json").read_text(encoding="utf-8"))


def both_suites():
    return suite() | suite("suite-more")


@cache
def suite_set(name):
    """Features and effort of one of the benchmark sets."""
    spec = both_suites()[name]
    frame = read_table(DATA / spec["file"])
    if spec.get("complete_rows_only"):
        frame = frame.dropna().reset_index(drop=True)
    features = frame[spec["numeric"]].astype(float)
    for column in spec["nominal"]:
        features[column] = frame[column].astype("category")
    for column in spec.get("ordinal", []):
        features[column] = pd.Categorical(frame[column].astype(str), spec["levels"], ordered=True)
    return features, frame[spec["effort"]].to_numpy()


def maxwell_as_in_paper():
    frame = read_table(DATA / "maxwell.arff")
    features = suite_set("maxwell")[0].assign(Duration=frame["Duration"], Time=frame["Time"])
    return features, frame["Effort"].to_numpy(), (frame["Syear"] < 92).to_numpy()


def projects(count=60, seed=0, noise=0.3, gaps=0.0):
    """Effort grows with size, differs by language and complexity, and ignores `noise`."""
    random = np.random.default_rng(seed)
    size = np.round(random.lognormal(5.5, 0.9, count)) + 5
    language, complexity = random.integers(0, 3, count), random.integers(0, 4, count)
    features = pd.DataFrame(
        {
            "size": size,
            "language": pd.Categorical.from_codes(language, ["C", "Go", "Java"]),
            "complexity": pd.Categorical.from_codes(
                complexity, ["low", "medium", "high", "very high"], ordered=True
            ),
            "team": random.integers(1, 8, count).astype(float),
            "noise": random.normal(size=count).round(2),
        }
    )
    effort = (
        9 * size * np.array([1.5, 0.7, 1.0])[language] * 1.3**complexity * random.lognormal(0, noise, count)
    )
    return features.mask(random.random(features.shape) < gaps), effort.round()


def timed_projects(count, seed=0, correlation=0.7):
    """A table in which duration goes by the cube root of the usual effort, and both go wrong together."""
    random = np.random.default_rng(seed)
    size, kind = random.lognormal(5.7, 0.7, count).round(), random.choice(["Web", "Batch"], count)
    usual = 10 * size * np.where(kind == "Web", 1, 1.5)
    luck = random.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], count).T
    return pd.DataFrame(
        {
            "Project": [f"Project {seed}.{number}" for number in range(count)],
            "Function points": size,
            "Kind": kind,
            "Duration (months)": (0.6 * usual ** (1 / 3) * np.exp(0.25 * luck[1])).round(1),
            "Effort (hours)": (usual * np.exp(0.4 * luck[0])).round(),
        }
    )


def full_of_ties(count, width, seed):
    """Few distinct values in every column, so that many distances are equal."""
    random = np.random.default_rng(seed)
    features = pd.DataFrame(
        {f"f{n:02}": random.integers(0, 2 + n % 3, count).astype(float) for n in range(width)}
    )
    for name in features.columns[2::3]:
        features[name] = features[name].astype("category")
    return features, random.integers(1, 40, count).astype(float)


def ablation_arms(*settings):
    return {name: ablation_arm(name, *settings) for name in ARMS}


def as_cases(features, effort, **ignored):
    """A case base in which every column of `features` is a feature."""

    def kind(values):
        if not hasattr(values, "cat"):
            return Kind.NUMBER
        return Kind.ORDERED if values.cat.ordered else Kind.CATEGORY

    columns = [Column(name, kind(values)) for name, values in features.items()]
    columns += [
        Column("Effort", Kind.NUMBER, Role.EFFORT),
        *(Column(name, Kind.NUMBER, Role.IGNORED) for name in ignored),
    ]
    frame = features.reset_index(drop=True).assign(Effort=np.asarray(effort, dtype=float), **ignored)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.rename_categories(
            lambda level: level if isinstance(level, str) else as_text(level)
        )
    return CaseBase(tuple(columns), frame, included(len(frame)), np.arange(len(frame)))


@cache
def imported(name, effort=None):
    """One of the public files, with the roles that the app gives it."""
    return import_cases(load_table(DATA / name, ReadOptions()), name, effort)


def isbsg_like(rows=11_848, columns=233):
    """A table with the shape and the filter columns of the ISBSG release, and mostly empty like it."""
    random = np.random.default_rng(0)
    choices = {
        "Data Quality Rating": list("ABCD"),
        "UFP rating": ["A", "B", None],
        "Resource Level": [1.0, 2.0, 4.0],
        "Development Type": ["New Development", "Enhancement", "Re-development"],
        "Count Approach": ["IFPUG 4+", "NESMA", "COSMIC"],
        "Application Type": ["Billing;", "Billing;Reporting;", "Reporting;Stock;", "Stock;"],
    }
    table = {
        name: np.array(values, dtype=object)[random.integers(len(values), size=rows)]
        for name, values in choices.items()
    }
    table["Functional Size"] = random.lognormal(5, 1, rows).round() + 1
    table["Summary Work Effort"] = (table["Functional Size"] * random.lognormal(2.3, 0.7, rows)).round() + 1
    table["Normalised Work Effort"] = (
        table["Summary Work Effort"] * random.choice([1, 1.1, 1.5], rows)
    ).round()
    for number in range(columns - len(table)):
        table[f"Field {number}"] = np.where(random.random(rows) < 0.03, random.integers(0, 99, rows), np.nan)
    return pd.DataFrame(table)


FIXTURES = ROOT / "tests" / "fixtures"


def drafted(origin, project=None, destination=None, **decisions):
    """A path or pasted text, imported as the window and the command line do it."""
    destination = Destination(destination or ("history" if project else "new"))
    return make_draft(Origin.read(origin), Decisions(destination=destination, **decisions), project)


def project_from(origin, project=None, destination=None, **decisions):
    draft = drafted(origin, project, destination, **decisions)
    assert not draft.table.questions
    return draft.project


def spring_backlog(path, count):
    """The Jira export of Spring, with its first items open again and without their time."""
    table = pd.read_csv(DATA / "tasks/jira-spring-1.csv", dtype=str, header=None, keep_default_na=False)
    for place, name in table.iloc[0].items():
        if name in ("Status", "Resolution", "Resolved", "Log Work") or name.endswith("Time Spent"):
            table.loc[1:count, place] = "Open" if name == "Status" else ""
    table.to_csv(path, header=False, index=False)
    return path
