"""The SHAP-Mixup paper's experiments: its own way, under the literal eq. 8, and in real units without leaks."""

import pandas as pd

from engine import read_table
from engine.evaluation.experiments.experiment import DataSet, Study, Variant
from engine.evaluation.experiments.presets import EXPERIMENTS
from tests.benchmarks.harness import markdown
from tests.data import DATA, as_cases, suite, suite_set

MULTIPLES = {"cocomo81": 3, "desharnais": 3, "miyazaki94": 5, "nasa93": 3, "china": 3}  # its Table 6


def as_in_paper(name):
    features, effort = suite_set(name)
    if name == "china":  # its Table 5
        features = read_table(DATA / "china.arff").drop(columns=["ID", "N_effort", "Effort"])
    return DataSet(name, as_cases(features, effort), MULTIPLES.get(name, 3))


def runs():
    five, ten = list(map(as_in_paper, MULTIPLES)), list(map(as_in_paper, suite()))
    fair = [DataSet(name, as_cases(*suite_set(name))) for name in suite()]
    literal, one = "manhattan-literal", ("lightgbm",)
    return {
        "A": (five, Variant()),
        "B": (five, Variant(("lightgbm", "xgboost", "forest", "svr"), literal)),
        "C": (ten, Variant(one)),
        "D": (ten, Variant(one, literal)),
        "E": (fair, Variant(one, is_standardised=False)),
    }


def tables_of(exhibits):
    return {one.label or one.title.split(",")[0]: one.table for one in exhibits}


def by_data_set(tables):
    gains = tables["Gains by data set"].query("Metric == 'MAE'").drop(columns="Metric")
    tests = tables["Table 14"].query("Metric == 'MAE'").tail(len(gains))
    retrieval = tables["Cases retrieved"].groupby("Data set", sort=False)
    return gains.assign(
        **{
            "Both, case by case": tests["Significant"].replace("no", "no difference").to_numpy(),
            "Retrieved": [f"{own.iloc[0]:,.1f}, {own.iloc[-1]:,.1f}" for _, own in retrieval["Retrieved"]],
            "Fell back, at most": [f"{share:.1%}" for share in retrieval["Fell back"].max()],
        }
    )


def report(done=None):
    done = {} if done is None else done
    studies = {name: Study(*run, done=done) for name, run in runs().items()}
    found = {name: tables_of(EXPERIMENTS["ablation"].run(study)) for name, study in studies.items()}

    def stacked(title, table_of, names="AB"):
        yield f"\n{title}"
        yield from markdown(
            pd.concat({name: table_of(found[name]) for name in names}, names=["Run"]).reset_index(0)
        )

    def with_test(tables):
        across = tables["Table 14"].head(2).drop(columns=["Paired by", "Significant"])
        return tables["Table 13"].merge(across, on="Metric")

    yield from stacked(
        "Tables 13 and 14: mean gains, and both against the baseline by data set.", with_test, found
    )
    yield from stacked(
        "Gains in MAE by model family.",
        lambda tables: tables["Gains by model"].query("Metric == 'MAE'").drop(columns="Metric"),
    )
    yield from stacked("Gains in MAE by data set. Retrieved is without Mixup, and with both.", by_data_set)
    *exhibits, _ = EXPERIMENTS["similarities"].run(studies["A"])
    maes = {
        name: one.table.set_index("Measure")["MAE"] for name, one in zip(MULTIPLES, exhibits, strict=True)
    }
    yield "\nTables 2 to 4: MAE by similarity."
    yield from markdown(pd.DataFrame(maes).T.reset_index(names="Data set"))
