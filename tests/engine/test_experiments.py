import zipfile
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from engine import Recipe, make_estimator, read_table
from engine.cli import run_command
from engine.evaluation.evaluation import evaluate
from engine.evaluation.experiments import ExperimentName
from engine.evaluation.experiments.experiment import DataSet, Study, Variant
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.evaluation.plans import SHAP_MIXUP_PAPER, find_arms
from engine.evaluation.splits import make_splits
from engine.features.history import History
from engine.features.space import Space
from engine.recipe import RECIPES, SIMILARITIES, Weighting
from tests.data import ablation_arms, as_cases, projects

TABLES = [projects(15, seed) for seed in (0, 1)]
STUDY = Study(
    [DataSet("a", as_cases(*TABLES[0]), 2), DataSet("b", as_cases(*TABLES[1]), 1)],
    Variant(families=("lightgbm", "xgboost"), is_standardised=False),
)


def table(name, label, study=STUDY, place=0):
    return [one.table for one in EXPERIMENTS[name].run(study) if label in one.caption][place]


def misses(recipe, place=0):
    """By the public estimator."""
    (features, effort), found = TABLES[place], np.empty(15)
    for split in make_splits(STUDY.data_sets[place].cases, SHAP_MIXUP_PAPER.protocol, 0):
        model = make_estimator(recipe).fit(features.iloc[split.train], effort[split.train])
        found[split.test] = np.abs(model.predict(features.iloc[split.test]) - effort[split.test])
    return found


@pytest.fixture
def files(tmp_path):
    for name, (features, effort) in zip("ab", TABLES, strict=True):
        features[["size", "team", "noise"]].assign(Effort=effort).to_csv(
            tmp_path / f"{name}.csv", index=False
        )
    return tmp_path / "a.csv", tmp_path / "b.csv"


def test_the_command_line_lists_every_experiment():
    assert get_args(ExperimentName) == tuple(EXPERIMENTS)


def test_six_similarities_take_the_weighted_mean_of_nine():
    found = table("similarities", "Tables 2 to 4").set_index("Measure")
    assert list(found.index) == ["Euc", "Man", "Gre", "SHAP-Euc", "SHAP-Man", "SHAP-Gre"]
    recipe = Recipe(
        k=9, adaptation="similarity-weighted", similarity="grey", weighting=Weighting(kind="stability")
    )
    assert found["MAE"]["SHAP-Gre"] == pytest.approx(misses(recipe).mean())


def test_gains_are_averaged_over_data_sets_in_standard_deviations():
    def gains(place, multiple):
        baseline, shap, mixup, both = (
            misses(one, place).mean() for one in ablation_arms("xgboost", multiple).values()
        )
        return np.array([baseline - both, shap + mixup - baseline - both]) / TABLES[place][1].std()

    study = Study(STUDY.data_sets, Variant(("xgboost",), is_standardised=False), done=STUDY.done)
    found = table("ablation", "Table 13", study).set_index("Metric").loc["MAE", ["Joint", "Synergy"]]
    assert found.tolist() == pytest.approx((gains(0, 2) + gains(1, 1)) / 2)


def test_wilcoxon_pairs_by_data_set_and_by_case():
    found = table("ablation", "Table 14")
    assert found["Pairs"].tolist() == [2, 2, 15, 15, 15, 15]
    assert set(found["Metric"]) == {"MAE", "MSE"}
    assert found["p"][0] >= 0.5  # the least that two pairs can give


def test_experiments_share_their_trials_and_agree():
    both = table("strategies", "Tables 10 to 12").set_index("Model")
    trials = dict(STUDY.done)
    mixup = table("augmentation", "Tables 7 to 9", place=1).set_index("Data set")
    bars, scores = (table("weighting", "Figure 7", place=place).set_index("Model") for place in (0, 1))
    assert STUDY.done == trials
    assert list(mixup.index) == ["a", "b"]  # no mean of errors in different units
    assert (
        both["Baseline: MAE"]["XGBoost"] == mixup["Baseline: MAE"]["a"] != both["Baseline: MAE"]["LightGBM"]
    )
    assert both["Both: MSE"]["Mean"] == pytest.approx(both["Both: MSE"][:2].mean())
    assert bars["MAE"].tolist() == pytest.approx(
        (100 * (1 - scores["SHAP: MAE"] / scores["Baseline: MAE"])).tolist()
    )


def test_standardised_errors_do_not_depend_on_the_unit():
    features, effort = TABLES[0]
    study = Study([DataSet(str(scale), as_cases(features, effort * scale + 9)) for scale in (1, 64)])
    small, large = (table("similarities", "Tables 2 to 4", study, place)["MAE"][:3] for place in (0, 1))
    assert small.tolist() == pytest.approx(large.tolist())
    assert small.max() < 2


def test_importances_add_up_under_each_model():
    study = Study([DataSet("a", as_cases(*projects(40)), 1)], STUDY.variant)
    found = table("importance", "Figure 6", study).set_index("Feature")
    assert (found.sum().tolist(), found.index[0]) == (pytest.approx([1, 1]), "size")


def test_the_literal_equation_8_divides_by_the_number_of_known_features():
    space = Space.around(History.of(pd.DataFrame({"a": [0, 1, 2], "b": [0, 2, 4]}), [1, 2, 3]), "range")
    apart = SIMILARITIES["manhattan-literal"].distances(
        space, np.array([[0, 0], [0, np.nan]]), np.full(2, 0.5)
    )
    assert apart.tolist() == [[0, 0.25, 0.5], [0, 0.5, 1]]


def test_evaluation_reports_retrieval_and_fallbacks_and_finds_an_ablation_by_any_names():
    arms = dict(zip("wxyz", ablation_arms("xgboost", 2).values(), strict=True))
    assert find_arms({"other": RECIPES["shap-mixup"], **dict(reversed(arms.items()))}) == tuple("wxyz")
    assert find_arms({**arms, "z": ablation_arms("xgboost", 3)["shap-mixup"]}) == ()
    methods = {**arms, "two": Recipe(k=2, adaptation="local-model"), "mean": Recipe(k=4), "median": "median"}
    found = evaluate(STUDY.data_sets[0].cases, methods, SHAP_MIXUP_PAPER, 0)
    scores = {one.name: one for one in found.scores}
    assert [(scores[name].retrieved, scores[name].fell_back) for name in ("w", "two", "mean", "median")] == [
        (pytest.approx(3, abs=0.3), 0),
        (2, 1),
        (4, None),
        (None, None),
    ]
    assert found.gains[1].joint == pytest.approx(scores["w"].metrics.mae - scores["z"].metrics.mae)


def test_mase_gives_each_split_with_its_features_and_time(precedent, files, capsys):
    tables = {
        one["label"]: one["rows"] for one in precedent("evaluate", files[0], "--experiment", "mase")["tables"]
    }
    results = {one["recipe"]: one for one in precedent("evaluate", files[0], "--paper", "mase")["results"]}
    splits = results["mase-10"]["splits"]
    assert [row["MMRE"] for row in tables["Tables 4, 5, 9, 10"] if row["Method"] == "MASE"] == [
        one["mmre"] for one in splits
    ]
    assert [(row["NOFS"], row["MASE"]) for row in tables["Tables 6, 7"]] == [
        (3, one["features"]) for one in splits
    ]
    assert np.mean([one["mmre"] for one in splits]) == pytest.approx(results["mase-10"]["mmre"])
    assert set(tables["Table 8"][0]) == {"Data set", "NOFS", "SOFS", "BSFS", "FSFS", "MASE"}
    run_command(["evaluate", str(files[0]), "--paper", "mase", "--recipes", "fsfs"])
    assert {"Split", "Features", "Seconds"} <= set(capsys.readouterr().out.split())


def test_an_experiment_over_several_files_exports_its_tables_and_figures(precedent, files, tmp_path):
    options = ["--experiment", "strategies", "--family", "xgboost", "--multiple", "1,2"]
    tables = precedent("evaluate", *files, *options, "--export", tmp_path / "out.xlsx")["tables"]
    assert [(row["Multiple"], row["Effort in"]) for row in tables[-1]["rows"]] == [
        (n, "standard deviations") for n in (1, 2)
    ]
    contents = read_table(tmp_path / "out.xlsx", sheet="Contents")
    exported = read_table(tmp_path / "out.xlsx", sheet=contents["Table"][1])
    assert exported["Both: MAE"].tolist() == pytest.approx([row["Both: MAE"] for row in tables[1]["rows"]])
    assert b"radarChart" in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/charts/chart2.xml")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--family svr", "need --experiment"),
        ("--experiment mase --no-standardise", "takes no --standardise"),
        ("--experiment similarities --family svr", "takes no --family"),
        ("--experiment importance --folds 3", "takes no --folds"),
        ("--experiment ablation --recipes analogy", "takes no --recipes"),
        ("--paper shap-mixup --multiple 1,2,3", "one for each of the 2"),
        ("--experiment ablation --multiple 0", "from 1 to 10"),
        ("--experiment ablation --family ridge", "choose from"),
    ],
)
def test_an_option_that_would_do_nothing_is_refused(precedent, files, options, message):
    assert message in precedent("evaluate", *files, *options.split())
