"""SHAP values of a learner, from the shap library, for the user's own columns and in the unit of effort."""

import threading
import time
from typing import Any

import numpy as np

from engine.learners.families import FAMILIES, Learner
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import SILENT, Progress

_CHUNK_SECONDS = 0.004  # shap holds the GIL throughout a call, so calls are kept this short
_EXTRA_COALITIONS = 64
_GLOBAL_RANDOM = threading.Lock()


class Explainer:
    """Interventional SHAP values against a background of cases without gaps."""

    def __init__(self, learner: Learner, background: Floats) -> None:
        shap = self._shap = lazy_import(
            "shap", quietly=True
        )  # it warns about its plotting, which is not used
        self._learner, self._background = learner, background
        self.base = float(learner.predict(background).mean())
        self._trees: Any = None
        if FAMILIES[learner.family].is_trees:
            masker = shap.maskers.Independent(
                learner.design.coarse_matrix(background), max_samples=len(background)
            )
            self._trees = shap.TreeExplainer(learner.model, masker, feature_perturbation="interventional")

    def values(self, cases: Floats, progress: Progress = SILENT) -> Floats:
        """Cases x features. A row adds up to the learner's prediction minus `base`."""
        found, start, size = np.empty(cases.shape), 0, 1
        while start < len(cases):
            progress.report(start / len(cases), "Working out SHAP values")
            began, chunk = time.perf_counter(), slice(start, start + size)
            found[chunk] = (
                self._of_trees(cases[chunk])
                if self._trees
                else [self._of_any(one, progress) for one in cases[chunk]]
            )
            start += size
            size = int(np.clip(size * _CHUNK_SECONDS / (time.perf_counter() - began + 1e-6), 1, 2 * size))
        return found

    def _of_trees(self, cases: Floats) -> Floats:
        design = self._learner.design
        columns = self._trees.shap_values(design.coarse_matrix(cases), check_additivity=False)
        return design.by_feature(columns) * self._learner.spread

    def _of_any(self, case: Floats, progress: Progress) -> Floats:
        """Kernel SHAP over which features come from the case and which from the background."""

        def mean_prediction(coalitions: Floats) -> Floats:
            means = np.empty(len(coalitions))
            step = max(100_000 // self._background.size, 1)
            for start in range(0, len(coalitions), step):
                if len(coalitions) > 1:  # not in shap's first trial call, where it prints about any exception
                    progress.check()
                mixed = np.where(coalitions[start : start + step, None, :] > 0, case, self._background)
                means[start : start + step] = (
                    self._learner.predict(mixed.reshape(-1, len(case))).reshape(len(mixed), -1).mean(axis=1)
                )
            return means

        explainer = self._shap.KernelExplainer(mean_prediction, np.zeros((1, len(case))))
        # It draws from numpy's global generator, which must be seeded for it and left as it was for others.
        with _GLOBAL_RANDOM:
            state = np.random.get_state()  # noqa: NPY002
            np.random.seed(0)  # noqa: NPY002
            try:
                return np.asarray(
                    explainer.shap_values(
                        np.ones(len(case)),
                        nsamples=4 * len(case) + _EXTRA_COALITIONS,
                        l1_reg=False,
                        silent=True,
                    )
                )
            finally:
                np.random.set_state(state)  # noqa: NPY002
