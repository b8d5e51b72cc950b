"""From the user's columns to one matrix of floats, with a column for each feature."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, listed, quoted
from engine.features.feature import FEATURE_KINDS, Feature
from engine.runtime.arrays import Floats

_LARGEST = 1e100  # squares of anything larger could overflow
_MOST_DENSIFIED = 50_000_000  # cells of a sparse matrix


def learn_feature(name: str, values: pd.Series) -> Feature:
    if values.dtype == object:
        values = values.infer_objects()
    return next(filter(None, (kind.learn(name, values) for kind in FEATURE_KINDS.values())))


def _as_cells(table: Any) -> Any:
    """Anything but a DataFrame, in a form that pandas takes."""
    if hasattr(table, "toarray"):  # before Mapping, since scipy's dok_array is a dict
        if np.prod(table.shape, dtype=float) > _MOST_DENSIFIED:
            raise InputError(f"A sparse matrix of more than {_MOST_DENSIFIED:,} cells is not supported.")
        table = table.toarray()
    if isinstance(table, Mapping):
        return table
    # As objects, so that the numbers in a list of rows do not become text beside a category.
    cells = np.asarray(table, dtype=None if hasattr(table, "__array__") else object)
    if cells.ndim != 2:
        raise InputError(
            "The features must be a table, with a row for each project. Reshape your data: "
            "X.reshape(-1, 1) for a single feature, or X.reshape(1, -1) for a single project."
        )
    return table if isinstance(table, Sequence) or hasattr(table, "columns") else cells


def as_frame(table: Any) -> pd.DataFrame:
    """Any table, with distinct text for column names."""
    if not isinstance(table, pd.DataFrame):
        table = pd.DataFrame(_as_cells(table)).infer_objects()
    frame: pd.DataFrame = table.set_axis([str(name) for name in table.columns], axis=1)
    if frame.columns.has_duplicates:
        raise InputError(
            f"More than one column is named {quoted(frame.columns[frame.columns.duplicated()][0])}."
        )
    for name, dtype in frame.dtypes.items():
        if dtype.kind == "c":
            raise InputError(f"Complex data not supported, as in column {quoted(name)}.")
    return frame


def as_times(dates: Any) -> Floats:
    """Dates as years with a fraction. Numbers, such as years or sprints, stay as they are."""
    try:
        values = pd.Series(dates).infer_objects()
        if values.dtype.kind in "iuf":
            return np.asarray(values.replace([np.inf, -np.inf], np.nan).to_numpy(float, na_value=np.nan))
        moments = pd.to_datetime(values, format="ISO8601", utc=True).dt
    except (ValueError, TypeError) as error:
        raise InputError(
            "The dates must be one date, or one number such as a year, for each project."
        ) from error
    return np.asarray(moments.year + (moments.day_of_year - 1) / 366, dtype=float)


def encode_frame(features: Sequence[Feature], frame: pd.DataFrame) -> Floats:
    if absent := [quoted(feature.name) for feature in features if feature.name not in frame]:
        raise InputError(f"The new projects lack the column {listed(absent)}. Use NaN for what is unknown.")
    values = np.empty((len(frame), len(features)))
    for column, feature in enumerate(features):
        values[:, column] = feature.encode(frame[feature.name])
    return _bounded(features, values)


def encode_inputs(features: Sequence[Feature], inputs: Mapping[str, object]) -> Floats:
    """For one project, given as name: value. What is left out is unknown."""
    return _bounded(
        features, np.array([[feature.encode_value(inputs.get(feature.name)) for feature in features]])
    ).ravel()


def _bounded(features: Sequence[Feature], values: Floats) -> Floats:
    if len(huge := np.argwhere(np.abs(values) > _LARGEST)):
        row, column = huge[0]
        raise InputError(f"Row {row + 1:,}, column {quoted(features[column].name)}: the number is too large.")
    return values
