"""The rule of three: effort is one size, or the team's own estimate, times its usual rate.

Where that rule explains about as much as all the features together, it is the safer guide to large projects.
"""

from dataclasses import dataclass

import numpy as np

from engine.runtime.arrays import Floats

_FEWEST_CASES = 3
_SHARES = np.linspace(0, 1, 11)
_EVIDENCE = 0.6  # of one case, as it counts between two models that were both fitted to it
# From where a gain starts to count, to where it counts in full: in standard errors, and as a share of the error.
_CONVINCING, _LARGE_GAIN = (2.0, 4.0), (0.2, 0.35)


@dataclass(frozen=True)
class Proportion:
    feature: int
    rate: float  # log effort less the log of the size
    share: float  # in the linear trend, for a project that has this size


def held_out_rates(rates: Floats) -> Floats:
    """For each case, the median of the others."""
    order, count = np.sort(rates), len(rates)
    ranks = rates.argsort().argsort()
    middles = [order[middle + (ranks <= middle)] for middle in ((count - 2) // 2, (count - 1) // 2)]
    return np.asarray((middles[0] + middles[1]) / 2)


def _score(gains: Floats) -> float:
    return float(gains.mean() * np.sqrt(len(gains) - 1) / (gains.std() + 1e-12))


def evidence_against(simple: Floats, richer: Floats, target: Floats) -> float:
    """From 0 to 1: how surely the richer model's held-out residuals are better.

    Misses in effort itself are what counts, but a few giants can hide any gain in them. So a large gain in ratios
    will also do.
    """
    misses = np.exp(target - target.max()) * np.abs(np.expm1(-np.array([simple, richer]).clip(-9, 9)))
    gains = np.abs(simple) - np.abs(richer)
    is_large = np.interp(gains.mean() / (np.abs(simple).mean() + 1e-12), _LARGE_GAIN, [0, 1])
    in_effort, in_ratios = np.interp([_score(misses[0] - misses[1]), _score(gains)], _CONVINCING, [0, 1])
    return float(max(in_effort, is_large * in_ratios))


def _share(own: Floats, linear: Floats, target: Floats) -> float:
    """Each share counts by how well it would have done. Misses are in roots of effort, so large projects count more."""
    blends = np.outer(own, _SHARES) + np.outer(linear, 1 - _SHARES)
    misses = np.exp((target - target.max()) / 2) @ np.abs(np.expm1(-blends.clip(-9, 9) / 2)) + 1e-12
    chances = np.exp(-_EVIDENCE * len(target) * (misses / misses.min() - 1))
    return float(chances @ _SHARES / chances.sum())


def fit_proportion(
    logs: Floats, target: Floats, linear: Floats, candidates: list[int], own_estimate: int | None
) -> Proportion | None:
    """`logs` have their gaps, and `linear` are the linear model's held-out residuals."""
    found = []
    for feature in candidates if own_estimate is None else [own_estimate]:
        known = ~np.isnan(logs[:, feature])
        if known.sum() >= _FEWEST_CASES:
            rates = target[known] - logs[known, feature]
            residuals = rates - held_out_rates(rates)
            gain = np.abs(linear[known]).sum() - np.abs(residuals).sum()
            found.append((gain / known.sum(), feature, known, rates, residuals))
    if not found:
        return None
    _, feature, known, rates, residuals = max(found, key=lambda one: one[0])
    share = _share(residuals, linear[known], target[known])
    if (
        own_estimate is not None
    ):  # the team knew more than the table does, so the burden of proof is on the model
        blend = share * residuals + (1 - share) * linear[known]
        share = 1 - (1 - share) * evidence_against(residuals, blend, target[known])
    return Proportion(feature, float(np.median(rates)), share)
