"""The MASE paper's comparison of five methods, under its protocols, with NSGA-II really run."""

import numpy as np
from msgspec.structs import replace

from engine import read_table
from engine.cases.filters import RowFilter
from engine.evaluation.evaluation import evaluate
from engine.evaluation.plans import CATALOGUE, MASE_PAPER
from engine.evaluation.splits import Protocol
from tests.benchmarks.harness import heading, line
from tests.data import DATA, as_cases, maxwell_as_in_paper, suite_set

NAMES = {"analogy": "NOFS", "sofs": "SOFS", "bsfs": "BSFS", "fsfs": "FSFS", "mase-10": "MASE"}


def data_sets():
    desharnais, effort = suite_set("desharnais")
    length = read_table(DATA / "desharnais.arff").dropna()["Length"].to_numpy()
    yield (
        "Desharnais",
        as_cases(desharnais.drop(columns="Language").assign(Length=length), effort),
        MASE_PAPER,
    )
    cases = as_cases(*maxwell_as_in_paper()[:2], Syear=read_table(DATA / "maxwell.arff")["Syear"])
    before_1992 = Protocol(scheme="condition", train_on=RowFilter("Syear", "below", ("92",)))
    yield "Maxwell", cases, replace(MASE_PAPER, protocol=before_1992)
    yield "NASA93", as_cases(*suite_set("nasa93")), MASE_PAPER
    usp05 = read_table(DATA / "usp05.arff").query("Effort > 0")
    yield "usp05", as_cases(usp05.drop(columns=["ID", "Effort"]), usp05["Effort"]), MASE_PAPER


def report():
    yield heading("Data set", "Method", "MMRE", "MdMRE", "Pred(0.25)", "SA", "Features", "Seconds")
    for title, cases, plan in data_sets():
        found = evaluate(cases, {name: CATALOGUE[name] for name in plan.methods}, plan, seed=0)
        scores = {one.name: one for one in found.scores}
        for name, method in NAMES.items():
            metrics, features, seconds = scores[name].metrics, scores[name].features, scores[name].seconds
            yield line(
                title,
                method,
                metrics.mmre,
                metrics.mdmre,
                metrics.pred25,
                metrics.sa,
                np.format_float_positional(features, 1, trim="-"),
                f"{seconds:.2f}",
            )
