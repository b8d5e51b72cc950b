"""The accuracy of a set of estimates."""

import numpy as np
from msgspec import Struct

from engine.runtime.arrays import Floats

METRIC_NAMES = {
    "mae": "MAE",
    "mse": "MSE",
    "mmre": "MMRE",
    "mdmre": "MdMRE",
    "pred25": "Pred(25)",
    "sa": "SA",
    "total_ratio": "Total",
}


class Metrics(Struct, frozen=True, forbid_unknown_fields=True):
    mae: float
    mse: float
    mmre: float
    mdmre: float
    pred25: float  # a fraction
    sa: float
    total_ratio: float  # total estimated over total actual


def relative_errors(actual: Floats, estimated: Floats) -> Floats:
    return np.asarray(np.abs(actual - estimated) / np.maximum(np.abs(actual), 1e-300))


def log_errors(actual: Floats, estimated: Floats) -> Floats:
    """Half and double the actual effort are equally wrong."""
    return np.asarray(np.abs(np.log(np.maximum(estimated, 1e-300) / actual)))


def guessing_error(actual: Floats) -> float:
    """MARP0: the mean error of guessing another case's effort, summed over the sorted efforts."""
    count = len(actual)
    return float(2 * np.sort(actual) @ (2 * np.arange(count) - count + 1) / count**2)


def score(actual: Floats, estimated: Floats) -> Metrics:
    misses, relative = np.abs(actual - estimated), relative_errors(actual, estimated)
    return Metrics(
        mae=float(misses.mean()),
        mse=float(np.mean(misses**2)),
        mmre=float(relative.mean()),
        mdmre=float(np.median(relative)),
        pred25=float(np.mean(relative <= 0.25 + 1e-12)),
        sa=float(1 - misses.mean() / guessing_error(actual)) if np.ptp(actual) else 0.0,
        total_ratio=float(estimated.sum() / actual.sum()) if actual.sum() else 0.0,
    )


def mean_metrics(scores: list[Metrics]) -> Metrics:
    return Metrics(
        *(float(np.mean([getattr(one, name) for one in scores])) for name in Metrics.__struct_fields__)
    )
