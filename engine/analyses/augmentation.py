"""Everything behind the Augmentation tab. Synthetic cases are made for looking at, and never stored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.analogy.stages import Stages
from engine.augmentation.mixup import Synthetic
from engine.cases.profile import suits_log_axis
from engine.errors import InputError
from engine.features.design import Design
from engine.features.feature import Feature
from engine.features.history import History
from engine.features.kinds.number import Number
from engine.project.project import Project
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress

_MOST_SHOWN, _BINS = 1_500, 14


@dataclass(frozen=True, eq=False)
class Distribution:
    edges: Floats
    real: Floats  # the share of the cases in each bin
    augmented: Floats
    names: list[str] | None  # of the bins, if they are categories
    is_log: bool


@dataclass(frozen=True, eq=False)
class Augmented:
    real: History
    synthetic: Synthetic
    names: list[str]  # of the real cases
    effort_name: str
    table: pd.DataFrame
    shown: Ints  # the synthetic cases that are plotted
    shown_real: Ints  # their parents, and others up to as many
    plane: tuple[
        Floats, Floats
    ]  # the first two principal components of the real and the synthetic cases shown

    def feature(self, name: str) -> Feature:
        return self.real.features[self.real.names.index(name)] if name in self.real.names else Number(name)

    def values(self, name: str) -> tuple[Floats, Floats]:
        """Of the real and the synthetic cases, for a feature or the effort."""
        if name not in self.real.names:
            return self.real.effort, self.synthetic.effort
        column = self.real.names.index(name)
        return self.real.values[:, column], self.synthetic.values[:, column]

    def distribution(self, name: str) -> Distribution:
        feature, (real, synthetic) = self.feature(name), self.values(name)
        both = np.concatenate([real, synthetic])
        if feature.is_continuous:
            is_log = suits_log_axis(both)
            edges = (
                np.exp(np.histogram_bin_edges(np.log(both), _BINS))
                if is_log
                else np.histogram_bin_edges(both, _BINS)
            )
            before, after = (
                np.histogram(values.clip(edges[0], edges[-1]), edges)[0] / len(values)
                for values in (real, both)
            )
            return Distribution(edges, before, after, None, is_log)
        levels, counts = np.unique(real, return_counts=True)
        levels = (
            np.unique(both) if feature.is_ordered else np.sort(levels[np.argsort(-counts, kind="stable")[:8]])
        )
        before, after = ((values[:, None] == levels).mean(axis=0) for values in (real, both))
        return Distribution(
            np.arange(len(levels) + 1) - 0.5,
            before,
            after,
            [str(feature.decode(one) or "gap") for one in levels],
            False,
        )


def augment(project: Project, memo: Memo, progress: Progress = SILENT) -> Augmented:
    cases = project.cases
    stages = Stages(project.recipe, cases.history, project.seed, progress, memo)
    real, synthetic, effort = stages.real, stages.synthetic, cases.target_column
    if synthetic is None or effort is None:
        raise InputError("The recipe makes no synthetic cases.")
    names = [cases.name_of(row) for row in cases.training.rows[real.rows].tolist()]
    parents = np.array(names, dtype=object)[synthetic.parents]
    columns = {
        feature.name: feature.decode_all(values)
        for feature, values in zip(real.features, synthetic.values.T, strict=True)
    }
    origin = {
        "First parent": parents[:, 0],
        "Second parent": parents[:, 1],
        "Share of the first": synthetic.mix,
    }
    table = pd.DataFrame(
        origin
        | {effort.name: synthetic.effort}
        | {c.name: columns[c.name] for c in cases.features if c.name in columns}
    )
    shown = np.arange(min(len(synthetic), _MOST_SHOWN if len(real) <= _MOST_SHOWN else _MOST_SHOWN // 3))
    shown_real = np.union1d(synthetic.parents[shown], np.arange(0, len(real), -(-len(real) // _MOST_SHOWN)))
    design = Design.of(real)
    matrix = design.matrix(real.values[shown_real])
    axes = np.zeros((2, matrix.shape[1]))
    components = np.linalg.svd(matrix - matrix.mean(axis=0), full_matrices=False)[2][:2]
    axes[: len(components)] = components
    first, second = (
        (points - matrix.mean(axis=0)) @ axes.T for points in (matrix, design.matrix(synthetic.values[shown]))
    )
    return Augmented(real, synthetic, names, effort.name, table, shown, shown_real, (first, second))
