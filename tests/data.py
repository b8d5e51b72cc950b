"""Data for tests and benchmarks: the public sets, where they are present, and generated ones."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from engine import read_table

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("PRECEDENT_DATA", ROOT.parent / "shared" / "data"))

needs_data = pytest.mark.skipif(
    not (DATA / "suite.json").exists() and not os.environ.get("CI"),
    reason="the public data sets are not in PRECEDENT_DATA; docs/data-sets.md says where to get them",
)


@cache
def suite():
    return json.loads((DATA / "suite.json").read_text(encoding="utf-8"))


@cache
def suite_set(name):
    """Features and effort of one of the ten benchmark sets."""
    spec = suite()[name]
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


def full_of_ties(count, width, seed):
    """Few distinct values in every column, so that many distances are equal."""
    random = np.random.default_rng(seed)
    features = pd.DataFrame(
        {f"f{n:02}": random.integers(0, 2 + n % 3, count).astype(float) for n in range(width)}
    )
    for name in features.columns[2::3]:
        features[name] = features[name].astype("category")
    return features, random.integers(1, 40, count).astype(float)
