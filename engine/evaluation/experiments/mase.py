"""The MASE paper's one experiment: five ways to select features, by accuracy, size and time."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from engine.evaluation.experiments.experiment import Exhibit, Experiment, Study, Trials
from engine.evaluation.plans import CATALOGUE, MASE_PAPER
from engine.evaluation.scores import BOX_PERCENTILES, error_box, split_scores
from engine.metrics import METRIC_NAMES, Metrics
from engine.recipe import Recipe
from engine.runtime.progress import Progress

_METRICS = ("mmre", "mdmre", "pred25", "sa")
_RECIPES = {
    title: recipe
    for title, name in zip(("NOFS", "SOFS", "BSFS", "FSFS", "MASE"), MASE_PAPER.methods, strict=True)
    if isinstance(recipe := CATALOGUE[name], Recipe)
}


def _cells(metrics: Metrics) -> dict[str, float]:
    return {METRIC_NAMES[key]: getattr(metrics, key) for key in _METRICS}


def _by_split(name: str, trials: Trials) -> Iterator[Exhibit]:
    scores = {method: split_scores(trial) for method, trial in trials.items()}
    splits = range(len(scores["MASE"]))
    accuracy = [
        {"Split": split + 1, "Method": method, **_cells(scores[method][split].metrics)}
        for split in splits
        for method in scores
    ]
    yield Exhibit("Tables 4, 5, 9, 10", f"Accuracy in each split, {name}", pd.DataFrame(accuracy))
    boxes = [(method, *error_box(trial)) for method, trial in trials.items()]
    columns = ["Method", *(f"{percentile}%" for percentile in BOX_PERCENTILES)]
    yield Exhibit("Figures 1, 2", f"Relative errors, {name}", pd.DataFrame(boxes, columns=columns), "boxes")
    sizes = [
        {"Split": split + 1} | {method: own[split].features for method, own in scores.items()}
        for split in splits
    ]
    yield Exhibit("Tables 6, 7", f"Number of features selected, {name}", pd.DataFrame(sizes))
    counts = {
        method: Counter(feature for one in trial.outcomes for feature in one.features)
        for method, trial in trials.items()
    }
    chosen = pd.DataFrame(counts).fillna(0).astype(int).drop(columns="NOFS")
    chosen = chosen.sort_values("MASE", ascending=False, kind="stable").reset_index(names="Feature")
    yield Exhibit("Section 5.2", f"Splits in which each feature was selected, {name}", chosen)


def _exhibits(study: Study, progress: Progress) -> Iterator[Exhibit]:
    found = {}
    for data_set, part in study.each(progress):
        found[data_set.name] = study.trials(data_set, _RECIPES, MASE_PAPER.protocol, part)
        yield from _by_split(data_set.name, found[data_set.name])
    times = [
        {"Data set": name} | {method: 1000 * (trial.seconds or 0) for method, trial in trials.items()}
        for name, trials in found.items()
    ]
    yield Exhibit("Table 8", "Milliseconds to select the features", pd.DataFrame(times))
    means = [
        {"Data set": name, "Method": method, **_cells(trial.metrics()), "Features": trial.features}
        for name, trials in found.items()
        for method, trial in trials.items()
    ]
    yield Exhibit("Section 5.1", "Means over the splits", pd.DataFrame(means))


MASE = Experiment(
    "MASE",
    "Five ways to select features",
    "All features, and genetic, backward, forward and multi-objective search: their accuracy in each split, how "
    "many features they keep, and how long they take (Tables 4 to 10, Figures 1 and 2).",
    MASE_PAPER.protocol,
    _exhibits,
    frozenset({"fixed_split"}),
)
