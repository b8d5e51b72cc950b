"""The SHAP-Mixup paper's experiments with local models: with SHAP weights, with Mixup, with both and with neither."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from engine.evaluation.experiments.experiment import DataSet, Exhibit, Experiment, Study, Trials
from engine.evaluation.plans import ARMS, SHAP_MIXUP_PAPER, ablation_arm
from engine.evaluation.scores import RADAR_METRICS, ablation_gains, radar_shares
from engine.evaluation.significance import ALPHA, signed_rank_test
from engine.learners.families import FAMILIES
from engine.metrics import METRIC_NAMES, Metrics, mean_metrics
from engine.recipe import Family, Scaling
from engine.runtime.arrays import Floats
from engine.runtime.progress import Progress

PAPER, PROTOCOL = "SHAP-Mixup", SHAP_MIXUP_PAPER.protocol
_TITLES = dict(zip(ARMS, ("Baseline", "SHAP only", "Mixup only", "SHAP + Mixup"), strict=True))
_SHORT = {"shap": "SHAP", "mixup": "Mixup", "shap-mixup": "Both"}
_SETTINGS = frozenset({"families", "multiple", "similarity", "is_standardised"})
_POWERS = {"mae": 1, "mse": 2}
ByFamily = dict[Family, Trials]


def scaling_of(study: Study) -> Scaling:
    return "zscore" if study.variant.is_standardised else "range"


def metric_cells(metrics: Metrics, prefix: str = "") -> dict[str, float]:
    return {prefix + METRIC_NAMES[key]: getattr(metrics, key) for key in RADAR_METRICS}


def _run(study: Study, arms: Sequence[str], progress: Progress) -> Iterator[tuple[DataSet, ByFamily]]:
    families = study.variant.families
    shared = {"similarity": study.variant.similarity, "scaling": scaling_of(study)}
    for data_set, part in study.each(progress):
        found = {}
        for done, family in enumerate(families):
            recipes = {arm: ablation_arm(arm, family, data_set.multiple, **shared) for arm in arms}
            own = part.part(done / len(families), (done + 1) / len(families)).about(FAMILIES[family].title)
            found[family] = study.trials(data_set, recipes, PROTOCOL, own)
        yield data_set, found


def _over_families(found: ByFamily, arm: str) -> Metrics:
    return mean_metrics([trials[arm].metrics() for trials in found.values()])


def _before_and_after(heading: str, trials: Mapping[str, Trials], arm: str, *, mean: bool) -> pd.DataFrame:
    rows = [
        {heading: name}
        | metric_cells(own["baseline"].metrics(), "Baseline: ")
        | metric_cells(own[arm].metrics(), f"{_SHORT[arm]}: ")
        for name, own in trials.items()
    ]
    table = pd.DataFrame(rows)
    if mean and len(rows) > 1:
        table.loc[len(rows)] = ["Mean", *table.iloc[:, 1:].mean()]
    return table


def _by_model(found: ByFamily, arm: str) -> pd.DataFrame:
    titled = {FAMILIES[family].title: trials for family, trials in found.items()}
    return _before_and_after("Model", titled, arm, mean=True)


def _impact(label: str, name: str, found: ByFamily, arm: str) -> Iterator[Exhibit]:
    table, count = _by_model(found, arm), len(RADAR_METRICS)
    before, after = (table.iloc[:, start : start + count].to_numpy() for start in (1, 1 + count))
    signs = np.where(np.array(RADAR_METRICS) == "pred25", 100, -100)
    gains = pd.DataFrame(
        signs * (after - before) / np.where(before > 0, before, np.nan),
        columns=[METRIC_NAMES[key] for key in RADAR_METRICS],
    )
    gains.insert(0, "Model", table["Model"])
    yield Exhibit(label, f"Gain from {_SHORT[arm]} in percent, {name}", gains, "bars")
    yield Exhibit(label, f"Scores with and without {_SHORT[arm]}, {name}", table)


def _retrieval(results: Mapping[str, ByFamily]) -> Exhibit:
    rows = [
        {
            "Data set": name,
            "Strategy": _TITLES[arm],
            "Retrieved": np.mean([trials[arm].retrieved or 0 for trials in found.values()]),
            "Fell back": np.mean([trials[arm].fell_back or 0 for trials in found.values()]),
        }
        for name, found in results.items()
        for arm in next(iter(found.values()))
    ]
    return Exhibit(
        "", "Cases retrieved, and the share of estimates without a local model", pd.DataFrame(rows)
    )


def _weighting(study: Study, progress: Progress) -> Iterator[Exhibit]:
    results = {}
    for data_set, found in _run(study, ("baseline", "shap"), progress):
        results[data_set.name] = found
        yield from _impact("Figure 7", data_set.name, found, "shap")
    yield _retrieval(results)


def _augmentation(study: Study, progress: Progress) -> Iterator[Exhibit]:
    results = {}
    for data_set, found in _run(study, ("baseline", "mixup"), progress):
        results[data_set.name] = found
        yield from _impact("Figure 8", data_set.name, found, "mixup")
    for family in study.variant.families:
        trials = {name: found[family] for name, found in results.items()}
        # Errors in the data sets' own units have no mean.
        table = _before_and_after("Data set", trials, "mixup", mean=study.variant.is_standardised)
        yield Exhibit("Tables 7 to 9", f"Before and after Mixup, {FAMILIES[family].title}", table)
    yield _retrieval(results)


def _strategies(study: Study, progress: Progress) -> Iterator[Exhibit]:
    results = {}
    for data_set, found in _run(study, ARMS, progress):
        results[name := data_set.name] = found
        shares = pd.DataFrame(
            radar_shares([_over_families(found, arm) for arm in ARMS]).T, columns=list(_TITLES.values())
        )
        shares.insert(0, "Metric", [METRIC_NAMES[key] for key in RADAR_METRICS])
        yield Exhibit("Figure 9", f"Four strategies, each as a share of the best, {name}", shares, "radar")
        yield Exhibit("Tables 10 to 12", f"Both against the baseline, {name}", _by_model(found, "shap-mixup"))
    yield _retrieval(results)


def _gains(study: Study, data_set: DataSet, found: ByFamily) -> Iterator[dict[str, object]]:
    """In standard deviations of effort, so that data sets in different units can be averaged."""
    spread = study.history(data_set).effort.std() or 1
    for family, trials in found.items():
        for one in ablation_gains({arm: trial.metrics() for arm, trial in trials.items()}):
            if one.metric in _POWERS:
                baseline = getattr(trials["baseline"].metrics(), one.metric)
                values = np.array([baseline, one.shap, one.mixup, one.joint, one.synergy])
                yield {
                    "Data set": data_set.name,
                    "Model": FAMILIES[family].title,
                    "Metric": METRIC_NAMES[one.metric],
                } | dict(
                    zip(
                        ("Baseline", "SHAP", "Mixup", "Joint", "Synergy"),
                        values / spread ** _POWERS[one.metric],
                        strict=True,
                    )
                )


def _case_errors(found: ByFamily, arm: str, power: int) -> Floats:
    trials = [own[arm] for own in found.values()]
    errors = [
        np.nanmean(np.abs(one.estimates - one.actual)[:, one.tested] ** power, axis=0) for one in trials
    ]
    return np.asarray(np.mean(errors, axis=0))


def _test(pairs: str, metric: str, ours: Floats, baseline: Floats) -> dict[str, object]:
    p_value, effect = signed_rank_test(ours, baseline)
    return {
        "Paired by": pairs,
        "Metric": metric,
        "Pairs": len(ours),
        "Better in": int(np.count_nonzero((ours < baseline) & ~np.isclose(ours, baseline, 1e-9, 0))),
        "p": p_value,
        "Significant": "no" if p_value >= ALPHA else "better" if effect > 0 else "worse",
    }


def _ablation(study: Study, progress: Progress) -> Iterator[Exhibit]:
    results, rows = {}, list[dict[str, object]]()
    for data_set, found in _run(study, ARMS, progress):
        results[data_set.name] = found
        rows += _gains(study, data_set, found)

    def averaged(*by: str) -> pd.DataFrame:
        return pd.DataFrame(rows).groupby(list(by), sort=False).mean(numeric_only=True).reset_index()

    by_set = averaged("Data set", "Metric")
    yield Exhibit("Table 13", "Mean gains, in standard deviations of effort", averaged("Metric"))
    across = [
        _test(
            "Data set", str(metric), (own["Baseline"] - own["Joint"]).to_numpy(), own["Baseline"].to_numpy()
        )
        for metric, own in by_set.groupby("Metric")
        if len(own) > 1
    ]
    within = [
        _test(
            f"Case, in {name}",
            METRIC_NAMES[metric],
            *(_case_errors(found, arm, power) for arm in ("shap-mixup", "baseline")),
        )
        for name, found in results.items()
        for metric, power in _POWERS.items()
    ]
    yield Exhibit("Table 14", "Wilcoxon's test of both against the baseline", pd.DataFrame(across + within))
    yield Exhibit("", "Gains by data set", by_set)
    yield Exhibit("", "Gains by model", averaged("Model", "Metric"))
    yield _retrieval(results)


WEIGHTING = Experiment(
    PAPER,
    "SHAP weights under five models",
    "Each model family adapts the retrieved cases, with and without SHAP weights (Figure 7).",
    PROTOCOL,
    _weighting,
    _SETTINGS - {"multiple"},
)
AUGMENTATION = Experiment(
    PAPER,
    "Mixup under five models",
    "Each model family adapts the retrieved cases, before and after Mixup (Tables 7 to 9, Figure 8).",
    PROTOCOL,
    _augmentation,
    _SETTINGS,
)
STRATEGIES = Experiment(
    PAPER,
    "Four strategies",
    "The baseline, SHAP weights, Mixup and both, under each model family (Tables 10 to 12, Figure 9).",
    PROTOCOL,
    _strategies,
    _SETTINGS,
)
ABLATION = Experiment(
    PAPER,
    "Synergy and significance",
    "What SHAP weights and Mixup gain alone and together, averaged over the data sets, and whether both beat "
    "the baseline by more than chance (Tables 13 and 14).",
    PROTOCOL,
    _ablation,
    _SETTINGS,
)
